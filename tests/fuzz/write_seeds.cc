// Usage: write_seeds FOLDER. Writes FOLDER/TARGET/seed-N.

#include <filesystem>
#include <fstream>

#include "tests/fuzz/seeds.h"

int main(int argc, char** argv) {
  LK_CHECK(argc == 2);
  for (const auto& [target, seeds] : leafkeep::fuzz::Seeds()) {
    const std::filesystem::path folder = std::filesystem::path(argv[1]) / target;
    std::filesystem::create_directories(folder);
    for (size_t i = 0; i < seeds.size(); ++i) {
      std::ofstream file(folder / absl::StrCat("seed-", i), std::ios::binary);
      LK_CHECK(file << leafkeep::AsText(seeds[i]) << std::flush);
    }
  }
}
