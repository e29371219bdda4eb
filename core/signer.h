// What every parameter set offers to the holder of a secret.

#ifndef LEAFKEEP_CORE_SIGNER_H_
#define LEAFKEEP_CORE_SIGNER_H_

#include <compare>
#include <cstdint>
#include <memory>
#include <span>

#include "core/algorithm.h"
#include "core/bytes.h"
#include "core/tree.h"

namespace leafkeep {

// Layer 0 signs messages, and the last layer has the one top tree. `index` counts from the left.
struct TreeId {
  int layer;
  uint64_t index;
  auto operator<=>(const TreeId&) const = default;
};

// A tree and, below the top layer, its parent's signature on its root.
struct EndorsedTree {
  Tree tree;
  Bytes endorsement;
};

// The trees on a leaf's way to the public key, one for each layer, layer 0 first.
using Trees = std::span<const EndorsedTree* const>;

// A pure function from (secret, leaf, message) to a signature: no counter, I/O, clock, random
// source or thread of its own. It signs any leaf any number of times, so the caller must see to it
// that no leaf gets two messages. Thread-safe. A leaf must be below the algorithm's capacity;
// few-time and stateless schemes ignore it.
class Signer {
 public:
  virtual ~Signer() = default;

  // How many layers of trees the caller keeps: more than one only for XMSS^MT and HSS.
  virtual int layers() const { return 1; }
  virtual TreeShape ShapeOf(int layer) const = 0;
  TreeId TreeFor(uint64_t leaf, int layer) const;
  // The first leaf under a tree, or kMaxCapacity if that is less.
  uint64_t FirstLeafOf(TreeId id) const;

  // Calls `run` once, so the share of its jobs that are done is the progress.
  virtual absl::StatusOr<Tree> BuildTree(TreeId id, ParallelFor run) const = 0;
  virtual Bytes PublicKey(const Tree& top) const = 0;

  // Signs the root of `child` with its leaf in `parent`. That is a one-time leaf which no ledger
  // counts: never endorse a root that was computed only once. The result is the run of bytes that
  // this layer adds to each signature. Only for schemes with several layers.
  virtual Bytes Endorse(TreeId child, View child_root, const Tree& parent) const;
  virtual bool CheckEndorsement(TreeId child, View child_root, View endorsement,
                                View parent_root) const;

  // Signing in two steps, for a message that arrives in pieces. `entropy` makes a stateless
  // signature hedged; without it, the same arguments always give the same bytes.
  virtual std::unique_ptr<Digester> StartSign(View public_key, uint64_t leaf) const = 0;
  virtual Bytes SignDigest(uint64_t leaf, Trees trees, View digest, View entropy) const = 0;

  Bytes Sign(View public_key, uint64_t leaf, Trees trees, View message, View entropy = {}) const;

  // Whether a signature that verifies carries the randomiser that this secret derives for the leaf
  // and the signer's digest. A verifier cannot check that: it accepts any randomiser.
  virtual bool IsGenuine(uint64_t leaf, View digest, View signature) const = 0;

 private:
  // How many bits of a leaf number choose among the leaves under one tree of `layer`.
  int BitsUnder(int layer) const;
};

}  // namespace leafkeep

#endif  // LEAFKEEP_CORE_SIGNER_H_
