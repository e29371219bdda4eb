// Files whose changes take effect without a restart.

#ifndef LEAFKEEP_SERVICE_WATCHED_FILES_H_
#define LEAFKEEP_SERVICE_WATCHED_FILES_H_

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/status.h"

namespace leafkeep {

inline constexpr size_t kMaxWatchedFileSize = size_t{4} << 20;

// Compares contents, not times or inodes, so it sees an edit, a rename and a swapped symbolic link
// alike. Not thread-safe.
class WatchedFiles {
 public:
  using Contents = std::vector<std::string>;  // In the order of the paths.
  // Puts the contents in force, or fails and changes nothing.
  using Apply = std::function<absl::Status(const Contents&)>;

  WatchedFiles(std::vector<std::string> paths, Apply apply);

  // Nothing if the files are as the last call found them; else the outcome of loading them.
  std::optional<absl::Status> Poll();

 private:
  std::vector<std::string> paths_;
  Apply apply_;
  absl::StatusOr<Contents> seen_;
};

}  // namespace leafkeep

#endif  // LEAFKEEP_SERVICE_WATCHED_FILES_H_
