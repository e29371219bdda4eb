// Checks of a scheme's parts. Each family adds its own, from a file of its own in this folder:
//
//   absl::Status CheckStream(const Case& c, const Target& target) {
//     return c.Expect("output", Stream(target.cpu, c.Hex("input")));
//   }
//   const Checks kChecks("some-primitives", {{"stream", CheckStream}});

#ifndef LEAFKEEP_TESTS_CONFORMANCE_CHECKS_H_
#define LEAFKEEP_TESTS_CONFORMANCE_CHECKS_H_

#include <initializer_list>
#include <string_view>
#include <utility>

#include "core/merkle.h"
#include "core/schemes/registry.h"
#include "tests/conformance/case.h"

namespace leafkeep::conformance {

// Generating a stateful key of this height or more takes minutes, and so needs --tall.
inline constexpr int kTallHeight = 16;

// What a case is run on.
struct Target {
  std::string_view mask;
  Cpu cpu;
  const Registry& registry;
  bool tall;
  bool verify_only;
};

// What a check returns in place of generating a tall key.
inline absl::Status Skipped() { return absl::CancelledError("needs --tall"); }

// Runs once for each distinct CPU mask, on any thread.
using Check = absl::Status (*)(const Case&, const Target&);

// Not a file: checks under this name take a whole-signature case that has the field which they are
// named for, "spki" or "pkcs8". They run once.
inline constexpr std::string_view kKeyEncodings = "key encodings";

// Constructing one, at namespace scope, assigns checks to values of `function` in one file.
class Checks {
 public:
  Checks(std::string_view file, std::initializer_list<std::pair<std::string_view, Check>> checks);

  // Fails on a function that has no check.
  static absl::Status Run(std::string_view file, std::string_view function, const Case& c,
                          const Target& target);
};

// Node `index` of `level`, from the leaves under it.
Bytes SubtreeRoot(const merkle::TreeHasher& hasher, size_t node_size, int level, uint32_t index);

}  // namespace leafkeep::conformance

#endif  // LEAFKEEP_TESTS_CONFORMANCE_CHECKS_H_
