// Temporary folders and whole files. Like all of the harness, these abort if the machine fails
// them, so that a test handles only the errors that it is about.

#ifndef LEAFKEEP_TESTS_HARNESS_FILES_H_
#define LEAFKEEP_TESTS_HARNESS_FILES_H_

#include <string>
#include <string_view>
#include <utility>

#include "core/status.h"

namespace leafkeep::harness {

// Prints the message, removes the temporary folders and aborts.
[[noreturn]] void Fail(std::string_view message);

inline void Must(const absl::Status& status) {
  if (!status.ok()) Fail(status.ToString());
}
template <typename T>
T Must(absl::StatusOr<T> result) {
  Must(result.status());
  return *std::move(result);
}

// A private folder whose path is short enough for a Unix socket. It goes with the object.
class TempDir {
 public:
  TempDir();
  TempDir(const TempDir&) = delete;
  TempDir& operator=(const TempDir&) = delete;
  ~TempDir();

  const std::string& path() const { return path_; }
  std::string operator/(std::string_view name) const { return absl::StrCat(path_, "/", name); }

 private:
  std::string path_;
};

std::string ReadFile(const std::string& path);
// A new file gets mode 0600. Returns `path`.
std::string WriteFile(const std::string& path, std::string_view content);
// Makes `to` a copy of the folder `from`, and removes whatever else it held.
void CopyFolder(const std::string& from, const std::string& to);

// Where the file witness in `folder` keeps the shadows of its marks. Empty if it names none.
std::string ShadowsOf(const std::string& folder);
// Does to them what a reboot does, or a move of the folder to another machine.
void ClearShadows(const std::string& folder);

}  // namespace leafkeep::harness

#endif  // LEAFKEEP_TESTS_HARNESS_FILES_H_
