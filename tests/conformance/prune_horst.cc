#include "core/schemes/prune_horst/prune_horst.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/hash/sha2.h"
#include "tests/conformance/checks.h"

namespace leafkeep::conformance {
namespace {

using prune_horst::kN;

absl::Status CheckHaraka(const Case& c, const Target& target) {
  const simd::AesKernel& aes = simd::AesKernelFor(target.cpu);
  const Bytes input = c.Hex("input");
  Bytes output(kN);
  (input.size() == kN ? aes.haraka256 : aes.haraka512)(input.data(), output.data(), 1);
  return c.Expect("output", output);
}

absl::Status CheckStream(const Case& c, const Target& target) {
  const size_t skip = c.Integer("offset") % kN;
  const size_t length = c.Integer("length");
  std::vector<uint32_t> pieces((skip + length + kN - 1) / kN);
  std::iota(pieces.begin(), pieces.end(), c.Integer("offset") / kN);
  Bytes stream(pieces.size() * kN);
  prune_horst::SubkeyTree(simd::AesKernelFor(target.cpu), c.Hex("input"))
      .Subkeys(pieces, OutRows(stream, kN));
  return c.Expect("output", View(stream).subspan(skip, length));
}

absl::Status CheckSeed(const Case& c, const Target& target) {
  const Bytes input = c.Hex("input");
  Bytes digest(kN);
  Sha256(target.cpu).Digest({View(input).subspan(kN)}, digest);
  Bytes seed(kN);
  prune_horst::SignatureSeed(simd::AesKernelFor(target.cpu), View(input).first(kN), digest, seed);
  return c.Expect("output", seed);
}

absl::Status CheckSubset(const Case& c, const Target& target) {
  const auto* params =
      std::ranges::find(prune_horst::kParams, c.Text("algorithm"), &prune_horst::Params::name);
  if (params == std::end(prune_horst::kParams)) return absl::NotFoundError("unknown algorithm");
  const Bytes input = c.Hex("input");
  const std::vector<uint32_t> leaves = prune_horst::Subset(
      simd::AesKernelFor(target.cpu), *params, View(input).first(kN), View(input).last(kN));
  if (std::ranges::equal(leaves, c.Integers("output"))) return absl::OkStatus();
  return absl::DataLossError("the subset differs");
}

absl::Status CheckNode(const Case& c, const Target& target) {
  const int level = static_cast<int>(c.Integer("level"));
  const prune_horst::SubkeyTree hasher(simd::AesKernelFor(target.cpu), c.Hex("input"));
  return c.Expect("output", SubtreeRoot(hasher, kN, level, c.Integer("index")));
}

absl::Status CheckSecurity(const Case& c, const Target& target) {
  ASSIGN_OR_RETURN(const Algorithm* algorithm, target.registry.Find(c.Text("algorithm")));
  const Algorithm::SecurityBits bits = *algorithm->SecurityAfter(c.Integer("input"));
  if (std::abs(bits.classical - c.Real("output.classical")) < 1e-4 &&
      std::abs(bits.quantum - c.Real("output.quantum")) < 1e-4) {
    return absl::OkStatus();
  }
  return absl::DataLossError(absl::StrCat("got ", bits.classical, " and ", bits.quantum, " bits"));
}

const Checks kChecks("prune-horst-primitives", {{"haraka256-6", CheckHaraka},
                                                {"haraka512-6", CheckHaraka},
                                                {"aes256-ctr", CheckStream},
                                                {"signature-seed", CheckSeed},
                                                {"subset", CheckSubset},
                                                {"tree-node", CheckNode},
                                                {"security-bits", CheckSecurity}});

}  // namespace
}  // namespace leafkeep::conformance
