// Files named on the command line. The path "-" is standard input or standard output.

#ifndef LEAFKEEP_CLI_SHELL_FILES_H_
#define LEAFKEEP_CLI_SHELL_FILES_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "base/file.h"
#include "core/bytes.h"
#include "core/secret.h"

namespace leafkeep::cli {

inline constexpr size_t kMaxSmallFileSize = size_t{16} << 20;
// For a CRL, or a signature with its message in it.
inline constexpr size_t kMaxLargeFileSize = size_t{256} << 20;

// Reads a key, a signature or a certificate. `what`, such as "the signature", goes into errors.
inline absl::StatusOr<Bytes> ReadFile(const std::string& path, std::string_view what,
                                      size_t limit = kMaxSmallFileSize) {
  return ReadInput<Bytes>(path, what, limit, Dash::kStandardInput);
}

// A message of any size, which can be read many times in constant memory.
class InputFile {
 public:
  // Copies a pipe first: into memory if it is short, else to a nameless file in $TMPDIR.
  static absl::StatusOr<InputFile> Open(const std::string& path);

  static InputFile Holding(std::string name, Bytes contents);

  const std::string& name() const { return name_; }  // For messages.
  uint64_t size() const { return size_; }

  // Passes on each piece in turn, under a progress bar if that takes a while. Fails if the file's
  // size has changed.
  absl::Status Read(std::string_view activity, absl::FunctionRef<absl::Status(View)> consume) const;
  absl::StatusOr<Bytes> ReadAll() const;
  // `hash` is a name that FindPrehash knows, such as "sha256".
  absl::StatusOr<Bytes> Digest(std::string_view hash) const;

 private:
  InputFile() = default;
  absl::Status Spool(const Descriptor& source);

  std::string name_;
  Descriptor file_;  // Not valid if the message is in `held_`.
  Bytes held_;
  uint64_t start_ = 0;
  uint64_t size_ = 0;
};

// A result that appears whole or not at all. An older file stays until the new one is on disk.
class OutputFile {
 public:
  // Proves that `size` bytes can be written, and leaves nothing behind. Call it before spending a
  // leaf.
  static absl::StatusOr<OutputFile> Prepare(const std::string& path, size_t size = 0);
  // Proves the same of many prepared files, once all of them are written.
  static absl::Status CheckRoomForAll(std::span<const OutputFile* const> outputs);

  const std::string& name() const { return name_; }  // For messages.
  bool is_stdout() const { return is_stdout_; }
  bool is_terminal() const;
  // The file's canonical path; empty for a pipe or a device.
  const std::string& target() const { return target_; }
  // Whether writing would destroy the input at `path`.
  bool Replaces(const std::string& path) const;

  // Writes all of the contents at once.
  absl::Status Write(View contents) const;

  // The same, for contents that `produce` passes to its argument piece by piece.
  using Sink = absl::FunctionRef<absl::Status(View)>;
  absl::Status WritePieces(absl::FunctionRef<absl::Status(Sink)> produce) const;

 private:
  OutputFile() = default;

  std::string name_;
  bool is_stdout_ = false;
  std::string target_;
  // Of a regular file: its file system, what it will take there, and what it will free.
  uint64_t device_ = 0;
  uint64_t footprint_ = 0;
  std::optional<uint64_t> replaced_footprint_;
  Descriptor stream_;  // Valid for a pipe or a device, which cannot be replaced.
};

}  // namespace leafkeep::cli

#endif  // LEAFKEEP_CLI_SHELL_FILES_H_
