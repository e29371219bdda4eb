// Known-answer tests, for a program to run before it signs anything.

#ifndef LEAFKEEP_CORE_SCHEMES_SELF_TEST_H_
#define LEAFKEEP_CORE_SCHEMES_SELF_TEST_H_

#include <cstdint>
#include <span>
#include <string_view>

#include "core/schemes/registry.h"

namespace leafkeep {

// Signs and verifies with every family and on every kernel that `registry` chose, on the calling
// thread. Fails with SELF_CHECK_FAILED at the first wrong answer.
absl::Status SelfTest(const Registry& registry);

// What another implementation made of a secret and a message. Bytes are in hexadecimal.
struct KnownAnswer {
  std::string_view algorithm;
  std::string_view secret;  // If empty, the bytes 0, 1, 2 and so on.
  uint64_t leaf;
  std::string_view message;  // Before framing, with no context.
  std::string_view digest;   // The first 16 bytes of SHA-256(public key || signature).
  // If given, the leaf's path and then the root. They stand in for a tree that is slow to build.
  std::string_view path;
};

absl::Status CheckKnownAnswer(const Registry& registry, const KnownAnswer& answer);

// Those that SelfTest checks.
std::span<const KnownAnswer> SelfTestAnswers();

}  // namespace leafkeep

#endif  // LEAFKEEP_CORE_SCHEMES_SELF_TEST_H_
