// The few file operations that storage needs, each with a message that names the file.

#ifndef LEAFKEEP_BASE_FILE_H_
#define LEAFKEEP_BASE_FILE_H_

#include <string>
#include <utility>
#include <vector>

#include "core/secret.h"

namespace leafkeep {

class File {
 public:
  // `flags` are open(2)'s. A new file gets mode 0600. A missing one is NOT_FOUND.
  static absl::StatusOr<File> Open(std::string path, int flags);

  File(File&& other) noexcept
      : path_(std::move(other.path_)), descriptor_(std::exchange(other.descriptor_, -1)) {}
  ~File();

  // Takes flock(2)'s LOCK_SH or LOCK_EX until the file is closed, if nobody is in the way.
  absl::StatusOr<bool> TryLock(int kind);

  // Reads until `buffer` is full or the file ends, and returns the part that was filled.
  absl::StatusOr<View> Read(Out buffer);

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
  int descriptor_;
};

// Makes the directory entry of `path` durable.
absl::Status SyncParent(const std::string& path);

// Makes `path` appear with all of `contents`, durably, unless it exists.
absl::Status CreateFileOnce(const std::string& path, View contents);

// The same, but it takes the place of any file that is there.
absl::Status ReplaceFile(const std::string& path, View contents);

// A file that holds no secret, of at most 1 MiB. A missing one is NOT_FOUND.
absl::StatusOr<Bytes> ReadWholeFile(const std::string& path);

// The names in a folder, in no order.
absl::StatusOr<std::vector<std::string>> ListFolder(const std::string& path);

// A small file, such as a KEK or PIN, read straight into wiped memory.
absl::StatusOr<Secret> ReadSecretFile(const std::string& path);

}  // namespace leafkeep

#endif  // LEAFKEEP_BASE_FILE_H_
