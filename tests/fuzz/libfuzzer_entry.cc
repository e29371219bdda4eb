// Runs the target that the program is named after. Only tests/fuzz/run builds this.

#include <algorithm>
#include <filesystem>

#include "tests/fuzz/targets.h"

namespace {

const leafkeep::fuzz::Target* target = nullptr;

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** argv) {
  using leafkeep::fuzz::kTargets;
  const std::string name = std::filesystem::path((*argv)[0]).filename();
  target = std::ranges::find(kTargets, name, &leafkeep::fuzz::Target::name);
  LK_CHECK(target != std::end(kTargets));
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  target->run({data, size});
  return 0;
}
