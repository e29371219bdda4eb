// The folder that `leafkeepd setup` fills.

#ifndef LEAFKEEP_SERVICE_COMMANDS_FOLDER_H_
#define LEAFKEEP_SERVICE_COMMANDS_FOLDER_H_

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "core/secret.h"

namespace leafkeep {

// Collects new files, and then writes them all or none.
class Folder {
 public:
  explicit Folder(const std::string& path);

  std::string PathOf(std::string_view name) const { return path_ / name; }  // Absolute.
  bool Has(std::string_view name) const;

  // Only its owner may read a private file.
  void AddPrivate(std::string name, View contents);
  void AddPublic(std::string name, std::string_view contents);
  // Returns a sentence that lists them.
  absl::StatusOr<std::string> Write() const;

 private:
  struct File {
    std::string name;
    Secret contents;
    bool is_public;
  };

  const std::filesystem::path path_;
  std::vector<File> files_;
};

}  // namespace leafkeep

#endif  // LEAFKEEP_SERVICE_COMMANDS_FOLDER_H_
