#include "cli/audit/signature_folder.h"

#include <filesystem>
#include <set>

#include "absl/strings/str_cat.h"

namespace leafkeep::cli {
namespace {

namespace fs = std::filesystem;

constexpr uintmax_t kMaxSignatureFileSize = uintmax_t{1} << 20;

}  // namespace

absl::StatusOr<std::vector<SignatureFile>> ListSignatureFiles(const std::string& folder) {
  std::set<fs::path> paths;
  std::error_code error;
  for (fs::recursive_directory_iterator file(folder, error), end; !error && file != end;
       file.increment(error)) {
    if (std::error_code dangling; file->is_regular_file(dangling)) paths.insert(file->path());
  }
  if (error) {
    return absl::InvalidArgumentError(
        absl::StrCat("cannot list ", folder, ": ", error.message(), "."));
  }
  std::vector<SignatureFile> files;
  for (const fs::path& path : paths) {
    const bool named_so = path.extension() == ".sig";
    if (!named_so && paths.contains(path.string() + ".sig")) continue;
    const fs::path message = fs::path(path).replace_extension();
    files.push_back({path, named_so && paths.contains(message) ? message : "", named_so,
                     fs::file_size(path, error) > kMaxSignatureFileSize});
  }
  return files;
}

}  // namespace leafkeep::cli
