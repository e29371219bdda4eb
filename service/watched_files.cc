#include "service/watched_files.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <cerrno>
#include <utility>

#include "base/file.h"

namespace leafkeep {
namespace {

absl::StatusOr<std::string> Read(const std::string& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct stat info{};
  if (!file.valid() || fstat(file.get(), &info) != 0)
    return absl::ErrnoToStatus(errno, "cannot read " + path);
  if (!S_ISREG(info.st_mode) || std::cmp_greater(info.st_size, kMaxWatchedFileSize)) {
    return absl::InvalidArgumentError(path + " must be a regular file of at most 4 MiB.");
  }
  ASSIGN_OR_RETURN(const Bytes content, ReadToEnd<Bytes>(file, path, kMaxWatchedFileSize));
  return std::string(AsText(content));
}

absl::StatusOr<WatchedFiles::Contents> ReadAll(const std::vector<std::string>& paths) {
  WatchedFiles::Contents contents;
  for (const std::string& path : paths) {
    ASSIGN_OR_RETURN(contents.emplace_back(), Read(path));
  }
  return contents;
}

}  // namespace

WatchedFiles::WatchedFiles(std::vector<std::string> paths, Apply apply)
    : paths_(std::move(paths)), apply_(std::move(apply)) {}

std::optional<absl::Status> WatchedFiles::Poll() {
  absl::StatusOr<Contents> contents = ReadAll(paths_);
  if (contents == seen_) return std::nullopt;
  // A swap between two of the reads would pair an old certificate with a new key.
  if (contents.ok()) contents = ReadAll(paths_);
  seen_ = std::move(contents);
  return seen_.ok() ? apply_(*seen_) : seen_.status();
}

}  // namespace leafkeep
