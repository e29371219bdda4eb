// PRUNE-HORST (Aumasson and Endignoux, 2017), a few-time signature: each message reveals k of the
// secret subkeys at the leaves of one Merkle tree. See docs/formats/prune-horst.md.

#ifndef LEAFKEEP_CORE_SCHEMES_PRUNE_HORST_PRUNE_HORST_H_
#define LEAFKEEP_CORE_SCHEMES_PRUNE_HORST_PRUNE_HORST_H_

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "core/algorithm.h"
#include "core/merkle.h"
#include "core/simd/aes.h"
#include "core/simd/cpu.h"

namespace leafkeep {

std::vector<std::unique_ptr<const Algorithm>> PruneHorstSets(Cpu cpu);

// The parts, for known-answer tests.
namespace prune_horst {

inline constexpr size_t kN = 32;  // The size of a subkey, node, seed or digest.

struct Params {
  std::string_view name;
  int log_t;       // There are 2^log_t subkeys,
  size_t k;        // and a signature reveals k of them.
  int log_c;       // The public key is the 2^log_c nodes at which the tree is cut off.
  uint64_t limit;  // Of distinct messages.

  int height() const { return log_t - log_c; }
  // Paths that run all the way to one root share many nodes, so they are sent as an Octopus.
  bool octopus() const { return log_c == 0; }
};

inline constexpr Params kParams[] = {
    {"PRUNE-HORST-S", 17, 54, 6, 100},         {"PRUNE-HORST-M", 18, 62, 7, 300},
    {"PRUNE-HORST-L", 19, 64, 7, 600},         {"PRUNE-HORST-S-OCTOPUS", 17, 54, 0, 100},
    {"PRUNE-HORST-M-OCTOPUS", 18, 62, 0, 300}, {"PRUNE-HORST-L-OCTOPUS", 19, 64, 0, 600},
};

// The seed that opens a signature. It is secret until the message has been signed.
void SignatureSeed(const simd::AesKernel& aes, View sk2, View digest, Out seed);

// The k distinct leaves that a signature reveals, in the order in which they are drawn.
std::vector<uint32_t> Subset(const simd::AesKernel& aes, const Params& params, View seed,
                             View digest);

// The tree over the subkeys that `sk1` expands to.
class SubkeyTree final : public merkle::TreeHasher {
 public:
  SubkeyTree(const simd::AesKernel& aes, View sk1);

  void Subkeys(merkle::Indices indices, OutRows out) const;
  void Leaves(merkle::Indices indices, OutRows out) const override;
  void Parents(int level, merkle::Indices indices, Rows pairs, OutRows out) const override;

 private:
  const simd::AesKernel& aes_;
  Secret schedule_;  // A simd::AesSchedule.
};

}  // namespace prune_horst
}  // namespace leafkeep

#endif  // LEAFKEEP_CORE_SCHEMES_PRUNE_HORST_PRUNE_HORST_H_
