// File operations, each with a message that names the file.

#ifndef LEAFKEEP_BASE_FILE_H_
#define LEAFKEEP_BASE_FILE_H_

#include <cerrno>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/secret.h"

namespace leafkeep {

// Owns a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int fd = -1) : fd_(fd) {}
  Descriptor(Descriptor&& other) noexcept : fd_(std::exchange(other.fd_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }
  ~Descriptor();

  int get() const { return fd_; }
  bool valid() const { return fd_ >= 0; }

 private:
  int fd_;
};

// Reads until `buffer` is full or the file ends, and returns the part that was filled.
absl::StatusOr<View> ReadInto(const Descriptor& file, std::string_view name, Out buffer);

// The rest of a file or pipe, as Bytes or, leaving no copy behind, as a Secret. More than `limit`
// bytes are OUT_OF_RANGE.
template <typename Buffer>
absl::StatusOr<Buffer> ReadToEnd(const Descriptor& file, std::string_view name, size_t limit);

// A file that is rewritten in place, under a lock.
class File {
 public:
  // `flags` are open(2)'s. A new file gets mode 0600. A missing one is NOT_FOUND.
  static absl::StatusOr<File> Open(std::string path, int flags);

  // Takes flock(2)'s LOCK_SH or LOCK_EX until the file is closed, if nobody is in the way.
  absl::StatusOr<bool> TryLock(int kind);

  const Descriptor& descriptor() const { return descriptor_; }
  absl::StatusOr<View> Read(Out buffer) { return ReadInto(descriptor_, path_, buffer); }

  // Makes `contents` the whole file, in place. `old_size` saves a truncation.
  absl::Status Overwrite(View contents, size_t old_size);

  // Cuts the file, or adds zeros to it.
  absl::Status Resize(size_t size);

  // Ends the process if it fails: the kernel may then have dropped the write, yet show it to
  // readers and report success the next time.
  void Sync();

 private:
  File(std::string path, int descriptor) : path_(std::move(path)), descriptor_(descriptor) {}

  std::string path_;
  Descriptor descriptor_;
};

// Makes the directory entry of `path` durable.
absl::Status SyncParent(const std::string& path);

// Makes `path` appear with all of `contents`, durably, unless it exists.
absl::Status CreateFileOnce(const std::string& path, View contents);

// The same, but it takes the place of any file that is there.
absl::Status ReplaceFile(const std::string& path, View contents);

// Writes a block to a new file in `folder` and syncs it, and leaves nothing behind.
absl::Status ProveWritable(const std::string& folder);

// A file that holds no secret, of at most 1 MiB. A missing one is NOT_FOUND.
absl::StatusOr<Bytes> ReadWholeFile(const std::string& path);

// The names in a folder, in no order.
absl::StatusOr<std::vector<std::string>> ListFolder(const std::string& path);

// What the path "-" means. Only one input of a program may be standard input.
enum class Dash : uint8_t { kFile, kStandardInput };

// These are for files that a user names, and their errors are whole sentences.
absl::Status Cannot(std::string_view verb, std::string_view name, int error = errno);
absl::StatusOr<Descriptor> OpenInput(const std::string& path, std::string_view name, Dash dash);
// As Bytes or as a Secret. `what` is such as "the signature". Over `limit` bytes are OUT_OF_RANGE.
template <typename Buffer>
absl::StatusOr<Buffer> ReadInput(const std::string& path, std::string_view what, size_t limit,
                                 Dash dash);

// Straight into wiped memory.
inline absl::StatusOr<Secret> ReadSecretFile(const std::string& path, std::string_view what,
                                             size_t limit, Dash dash = Dash::kFile) {
  return ReadInput<Secret>(path, what, limit, dash);
}

}  // namespace leafkeep

#endif  // LEAFKEEP_BASE_FILE_H_
