#include "tests/harness/files.h"

#include <atomic>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <sstream>
#include <system_error>

namespace leafkeep::harness {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kWitnessLabel = "leafkeep-witness";

void Remove(const std::string& path) {
  std::error_code ignored;
  fs::remove_all(path, ignored);
}

// Not under TEST_TMPDIR, whose path alone may exceed the 107 bytes of a socket's name.
const std::string& Root();

// The copies of a witness share its shadows, so those go only with the root, which lists them.
void RemoveAndListShadows(const std::string& folder) {
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    if (entry->path().filename() != kWitnessLabel) continue;
    std::ofstream(Root() + "/shadows", std::ios::app)
        << ShadowsOf(entry->path().parent_path()) << '\n';
  }
  Remove(folder);
}

void RemoveRoot(const std::string& root) {
  std::ifstream listed(root + "/shadows");
  for (std::string shadows; std::getline(listed, shadows);) Remove(shadows);
  Remove(root);
}

const std::string& Root() {
  static const struct Folder {
    Folder() { LK_CHECK(mkdtemp(path.data()) != nullptr); }
    ~Folder() { RemoveRoot(path); }
    std::string path = "/tmp/leafkeep-XXXXXX";
  } root;
  return root.path;
}

}  // namespace

void Fail(std::string_view message) {
  std::cerr << "The test cannot go on: " << message << '\n';
  RemoveRoot(Root());
  std::abort();
}

TempDir::TempDir() {
  static std::atomic<int> count = 0;
  path_ = absl::StrCat(Root(), "/", ++count);
  fs::create_directory(path_);
  fs::permissions(path_, fs::perms::owner_all);
}

TempDir::~TempDir() { RemoveAndListShadows(path_); }

std::string ReadFile(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) Fail(absl::StrCat("cannot read ", path));
  std::ostringstream content;
  content << file.rdbuf();
  return std::move(content).str();
}

std::string WriteFile(const std::string& path, std::string_view content) {
  const bool is_new = !fs::exists(path);
  if (!(std::ofstream(path, std::ios::binary) << content << std::flush)) {
    Fail(absl::StrCat("cannot write ", path));
  }
  if (is_new) fs::permissions(path, fs::perms::owner_read | fs::perms::owner_write);
  return path;
}

void CopyFolder(const std::string& from, const std::string& to) {
  if (fs::exists(to)) {
    for (const auto& entry : fs::directory_iterator(to)) Remove(entry.path());
  }
  fs::copy(from, to, fs::copy_options::recursive);
}

// The label's second line is their path. One of format 2 has the id there, which will name them.
std::string ShadowsOf(const std::string& folder) {
  std::ifstream label(fs::path(folder) / kWitnessLabel, std::ios::binary);
  std::string line;
  std::getline(label, line);
  if (line.starts_with("Leafkeep witness, format 2.")) {
    std::string path = "/dev/shm/leafkeep-";
    for (int i = 0; i < 8; ++i) absl::StrAppend(&path, absl::Hex(label.get(), absl::kZeroPad2));
    return path;
  }
  std::getline(label, line);
  return fs::path(line).filename().string().starts_with("leafkeep-") ? line : "";
}

void ClearShadows(const std::string& folder) { Remove(ShadowsOf(folder)); }

}  // namespace leafkeep::harness
