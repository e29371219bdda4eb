// Winternitz one-time signatures, for every scheme. Chains advance side by side, a step at a time,
// so that vector lanes fill.

#ifndef LEAFKEEP_CORE_WOTS_H_
#define LEAFKEEP_CORE_WOTS_H_

#include <cstddef>
#include <cstdint>
#include <span>

#include "absl/functional/function_ref.h"
#include "core/bytes.h"
#include "core/encoding.h"
#include "core/hash/hash.h"
#include "core/merkle.h"

namespace leafkeep::wots {

// A stretch of chain number `index` in the one-time key of `leaf`.
struct Chain {
  uint32_t leaf;
  uint16_t index;
  uint8_t from;
  uint8_t steps;
};
using Chains = std::span<const Chain>;

// A scheme's public hashes of chains, with its addresses and masks, bound to one tree. Thread-safe.
class ChainHasher {
 public:
  virtual ~ChainHasher() = default;
  // Advances values[i] along chains[i]. The longest come first; see ForEachStep.
  virtual void Walk(Chains chains, OutRows values) const = 0;
  // out[i] is the tree leaf leaves[i], given ends[i]: the last values of all its chains, joined.
  virtual void Compress(merkle::Indices leaves, Rows ends, OutRows out) const = 0;
};

// Writes the secret first value of each chain.
using Starts = absl::FunctionRef<void(Chains chains, OutRows values)>;

// These two wipe what they held of the chains, and declassify their results.
void Leaves(const Encoding& encoding, const ChainHasher& hasher, Starts starts,
            merkle::Indices leaves, OutRows out);
void Sign(const Encoding& encoding, const ChainHasher& hasher, Starts starts, uint32_t leaf,
          View digest, OutRows signature);

// The value that the leaf has if the signature is valid. `out` may be `digest`.
void RecoverLeaf(const Encoding& encoding, const ChainHasher& hasher, uint32_t leaf, View digest,
                 Rows signature, Out out);

// The loop of a Walk. Calls step(done, active) for done = 0, 1, ...: the first `active` chains
// have a step left, which starts at their position (from + done). A step should capture by value,
// since after each store of a byte the compiler must read again whatever a reference leads to.
template <typename Step>
void ForEachStep(Chains chains, Step step) {
  size_t active = chains.size();
  for (int done = 0;; ++done) {
    while (active > 0 && chains[active - 1].steps <= done) --active;
    if (active == 0) return;
    step(done, active);
  }
}

// The Walk of LMS and SPHINCS. Row i of `batch` holds the address of chains[i], and then room for
// a value. The address ends in a byte that this sets to the position before each step.
void WalkUnmasked(HashBatch& batch, Chains chains, OutRows values);

}  // namespace leafkeep::wots

#endif  // LEAFKEEP_CORE_WOTS_H_
