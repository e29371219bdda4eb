#include "core/constant_sum.h"

#include "tests/conformance/checks.h"

namespace leafkeep::conformance {
namespace {

absl::Status CheckDigits(const Case& c, const Target& /*target*/) {
  const ConstantSumEncoding encoding(16, 2 * c.Integer("n") + 2);
  Bytes digits(encoding.chains());
  encoding.Encode(c.Hex("input"), digits);
  return c.Expect("output", digits);
}

const Checks kChecks("xmss-i-primitives", {{"digits", CheckDigits}});

}  // namespace
}  // namespace leafkeep::conformance
