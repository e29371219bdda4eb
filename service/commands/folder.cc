#include "service/commands/folder.h"

#include <system_error>
#include <utility>

#include "absl/strings/str_join.h"
#include "base/file.h"

namespace leafkeep {

namespace fs = std::filesystem;

Folder::Folder(const std::string& path) : path_(fs::absolute(path)) {}

bool Folder::Has(std::string_view name) const {
  std::error_code ignored;
  return fs::exists(fs::symlink_status(PathOf(name), ignored));
}

void Folder::AddPrivate(std::string name, View contents) {
  files_.push_back({std::move(name), Secret(contents), false});
}

void Folder::AddPublic(std::string name, std::string_view contents) {
  files_.push_back({std::move(name), Secret(AsView(contents)), true});
}

absl::StatusOr<std::string> Folder::Write() const {
  for (const File& file : files_) {
    if (!Has(file.name)) continue;
    return absl::AlreadyExistsError(absl::StrCat(
        PathOf(file.name), " exists, and setup never overwrites. Nothing was written. Move that ",
        "file away, or choose another name or --dir."));
  }
  std::error_code error;
  fs::create_directories(path_, error);
  if (error)
    return absl::InvalidArgumentError(
        absl::StrCat("cannot make ", path_.string(), ": ", error.message()));

  std::vector<std::string> written;
  for (const File& file : files_) {
    const std::string path = PathOf(file.name);
    absl::Status status = CreateFileOnce(path, file.contents.view());
    const absl::StatusOr<Secret> found =
        ReadSecretFile(path, "what was written", 2 * file.contents.size());
    if (status.ok() && found.ok() && !Equal(found->view(), file.contents.view())) {
      status =
          absl::AlreadyExistsError(absl::StrCat("another program has just written ", path, "."));
    }
    if (!status.ok()) {
      for (const std::string& name : written) fs::remove(PathOf(name), error);
      return status;
    }
    written.push_back(file.name);
    if (file.is_public)
      fs::permissions(path, fs::perms::group_read | fs::perms::others_read, fs::perm_options::add,
                      error);
  }
  return absl::StrCat("Wrote in ", path_.string(), ": ", absl::StrJoin(written, ", "), ".\n");
}

}  // namespace leafkeep
