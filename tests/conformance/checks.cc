#include "tests/conformance/checks.h"

#include <map>

namespace leafkeep::conformance {
namespace {

auto& ByFileAndFunction() {
  static auto& checks = *new std::map<std::pair<std::string_view, std::string_view>, Check>;
  return checks;
}

}  // namespace

Checks::Checks(std::string_view file,
               std::initializer_list<std::pair<std::string_view, Check>> checks) {
  for (const auto& [function, check] : checks) {
    LK_CHECK(ByFileAndFunction().emplace(std::pair(file, function), check).second);
  }
}

absl::Status Checks::Run(std::string_view file, std::string_view function, const Case& c,
                         const Target& target) {
  const auto found = ByFileAndFunction().find({file, function});
  if (found == ByFileAndFunction().end()) {
    return absl::UnimplementedError(absl::StrCat("unknown function ", function));
  }
  return found->second(c, target);
}

Bytes SubtreeRoot(const merkle::TreeHasher& hasher, size_t node_size, int level, uint32_t index) {
  Bytes node(node_size);
  if (level == 0) {
    hasher.Leaves({&index, 1}, {node, node_size});
    return node;
  }
  const Bytes pair = Concat({SubtreeRoot(hasher, node_size, level - 1, 2 * index),
                             SubtreeRoot(hasher, node_size, level - 1, 2 * index + 1)});
  hasher.Parents(level, {&index, 1}, {pair, pair.size()}, {node, node_size});
  return node;
}

}  // namespace leafkeep::conformance
