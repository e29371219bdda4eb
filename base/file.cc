#include "base/file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <filesystem>

#include "absl/cleanup/cleanup.h"
#include "base/crypto.h"

namespace leafkeep {
namespace {

constexpr size_t kMaxFileSize = size_t{1} << 20;

absl::Status LastError(std::string_view action, std::string_view path) {
  const int error = errno;
  return absl::ErrnoToStatus(error, absl::StrCat("cannot ", action, " ", path));
}

std::string WithRandomSuffix(const std::string& path) {
  Bytes suffix(8);
  FillRandom(suffix);
  return absl::StrCat(path, ".", ToHex(suffix));
}

// Writes a draft beside `path`, and has `move` give it that name.
absl::Status Publish(const std::string& path, View contents,
                     int (*move)(const char*, const char*)) {
  const std::string draft = WithRandomSuffix(path);
  ASSIGN_OR_RETURN(File file, File::Open(draft, O_WRONLY | O_CREAT | O_EXCL));
  const absl::Cleanup remove_draft = [&] { unlink(draft.c_str()); };
  RETURN_IF_ERROR(file.Overwrite(contents, 0));
  file.Sync();
  if (move(draft.c_str(), path.c_str()) != 0 && errno != EEXIST) return LastError("create", path);
  return SyncParent(path);
}

Out Writable(Bytes& bytes) { return bytes; }
Out Writable(Secret& secret) { return secret.out(); }

}  // namespace

Descriptor::~Descriptor() {
  if (valid()) close(fd_);
}

absl::StatusOr<View> ReadInto(const Descriptor& file, std::string_view name, Out buffer) {
  size_t filled = 0;
  while (filled < buffer.size()) {
    const ssize_t count = read(file.get(), buffer.data() + filled, buffer.size() - filled);
    if (count == 0) break;
    if (count < 0 && errno != EINTR) return LastError("read", name);
    if (count > 0) filled += count;
  }
  return buffer.first(filled);
}

template <typename Buffer>
absl::StatusOr<Buffer> ReadToEnd(const Descriptor& file, std::string_view name, size_t limit) {
  Buffer buffer;
  size_t filled = 0;
  const auto resize = [&](size_t size) {
    Buffer resized(size);
    Copy(Writable(buffer).first(filled), Writable(resized).first(filled));
    buffer = std::move(resized);
  };
  while (filled == buffer.size()) {
    if (filled > limit) return absl::OutOfRangeError(absl::StrCat(name, " is too large"));
    resize(std::min(std::max<size_t>(4 * filled, 4096), limit + 1));
    ASSIGN_OR_RETURN(const View piece, ReadInto(file, name, Writable(buffer).subspan(filled)));
    filled += piece.size();
  }
  resize(filled);
  return buffer;
}
template absl::StatusOr<Bytes> ReadToEnd(const Descriptor&, std::string_view, size_t);
template absl::StatusOr<Secret> ReadToEnd(const Descriptor&, std::string_view, size_t);

absl::StatusOr<File> File::Open(std::string path, int flags) {
  const int descriptor = open(path.c_str(), flags | O_CLOEXEC, 0600);
  if (descriptor < 0) return LastError("open", path);
  return File(std::move(path), descriptor);
}

absl::StatusOr<bool> File::TryLock(int kind) {
  if (flock(descriptor_.get(), kind | LOCK_NB) == 0) return true;
  if (errno == EWOULDBLOCK) return false;
  return LastError("lock", path_);
}

absl::Status File::Overwrite(View contents, size_t old_size) {
  errno = ENOSPC;  // A short write sets none.
  if (pwrite(descriptor_.get(), contents.data(), contents.size(), 0) != std::ssize(contents)) {
    return LastError("write", path_);
  }
  return old_size > contents.size() ? Resize(contents.size()) : absl::OkStatus();
}

absl::Status File::Resize(size_t size) {
  if (ftruncate(descriptor_.get(), static_cast<off_t>(size)) != 0) return LastError("write", path_);
  return absl::OkStatus();
}

void File::Sync() {
  if (fdatasync(descriptor_.get()) == 0) return;
  internal::CheckFailed(std::string(LastError("sync", path_).message()).c_str(), __FILE__,
                        __LINE__);
}

absl::Status SyncParent(const std::string& path) {
  const std::filesystem::path parent = std::filesystem::path(path).parent_path();
  ASSIGN_OR_RETURN(File folder, File::Open(parent.empty() ? "." : parent, O_RDONLY | O_DIRECTORY));
  folder.Sync();
  return absl::OkStatus();
}

absl::Status CreateFileOnce(const std::string& path, View contents) {
  if (access(path.c_str(), F_OK) == 0) return absl::OkStatus();
  // Unlike rename, link never replaces what another process made meanwhile.
  return Publish(path, contents, link);
}

absl::Status ReplaceFile(const std::string& path, View contents) {
  return Publish(path, contents, std::rename);
}

absl::Status ProveWritable(const std::string& folder) {
  const std::string path = WithRandomSuffix(folder + "/.probe");
  ASSIGN_OR_RETURN(File file, File::Open(path, O_WRONLY | O_CREAT | O_EXCL));
  unlink(path.c_str());
  RETURN_IF_ERROR(file.Overwrite(Bytes(4096, 1), 0));
  // Nobody will read this file, so a failure need not end the process as it does in Sync.
  return fdatasync(file.descriptor().get()) == 0 ? absl::OkStatus() : LastError("sync", path);
}

absl::StatusOr<Bytes> ReadWholeFile(const std::string& path) {
  ASSIGN_OR_RETURN(const File file, File::Open(path, O_RDONLY));
  absl::StatusOr<Bytes> contents = ReadToEnd<Bytes>(file.descriptor(), path, kMaxFileSize);
  if (!absl::IsOutOfRange(contents.status())) return contents;
  return absl::OutOfRangeError(
      path + " is too large: the limit is 1 MiB. Check that it is the right file.");
}

absl::StatusOr<std::vector<std::string>> ListFolder(const std::string& path) {
  std::vector<std::string> names;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(path, error), end; !error && entry != end;
       entry.increment(error)) {
    names.push_back(entry->path().filename());
  }
  if (error) return absl::ErrnoToStatus(error.value(), absl::StrCat("cannot list ", path));
  return names;
}

absl::Status Cannot(std::string_view verb, std::string_view name, int error) {
  return {
      absl::ErrnoToStatusCode(error),
      absl::StrCat("cannot ", verb, " ", name, ": ", std::generic_category().message(error), ".")};
}

absl::StatusOr<Descriptor> OpenInput(const std::string& path, std::string_view name, Dash dash) {
  static bool stdin_taken = false;
  const bool is_stdin = path == "-" && dash == Dash::kStandardInput;
  if (is_stdin && std::exchange(stdin_taken, true)) {
    return absl::InvalidArgumentError("only one input can be standard input. Name a file.");
  }
  Descriptor file(is_stdin ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file.valid()) return Cannot("read", name);
  return file;
}

template <typename Buffer>
absl::StatusOr<Buffer> ReadInput(const std::string& path, std::string_view what, size_t limit,
                                 Dash dash) {
  const std::string source = path == "-" && dash == Dash::kStandardInput ? "standard input" : path;
  const std::string name = absl::StrCat(what, " from ", source);
  ASSIGN_OR_RETURN(const Descriptor file, OpenInput(path, name, dash));
  absl::StatusOr<Buffer> contents = ReadToEnd<Buffer>(file, name, limit);
  if (contents.ok()) return contents;
  const absl::Status& error = contents.status();
  if (!absl::IsOutOfRange(error))
    return absl::Status(error.code(), absl::StrCat(error.message(), "."));
  return absl::OutOfRangeError(absl::StrCat(source, " is too large to be ", what,
                                            ", which has at most ", limit,
                                            " bytes. Check the order of the arguments."));
}
template absl::StatusOr<Bytes> ReadInput(const std::string&, std::string_view, size_t, Dash);
template absl::StatusOr<Secret> ReadInput(const std::string&, std::string_view, size_t, Dash);

}  // namespace leafkeep
