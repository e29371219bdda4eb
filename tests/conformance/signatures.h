// Whole-signature cases, which go through the registry.

#ifndef LEAFKEEP_TESTS_CONFORMANCE_SIGNATURES_H_
#define LEAFKEEP_TESTS_CONFORMANCE_SIGNATURES_H_

#include <optional>

#include "core/schemes/throwaway_key.h"
#include "tests/conformance/checks.h"

namespace leafkeep::conformance {

// Verifies the case and, if it has a secret, makes its key and signature again. Cases of one
// algorithm, secret and target share `key`, and so its trees. A tall key's case is verified before
// it counts as skipped.
absl::Status CheckSignature(const Case& c, const Target& target, std::optional<ThrowawayKey>& key);

}  // namespace leafkeep::conformance

#endif  // LEAFKEEP_TESTS_CONFORMANCE_SIGNATURES_H_
