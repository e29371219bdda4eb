// Merkle trees, for every scheme. Nodes are hashed a level at a time, so that vector lanes fill.

#ifndef LEAFKEEP_CORE_MERKLE_H_
#define LEAFKEEP_CORE_MERKLE_H_

#include <cstdint>
#include <optional>
#include <span>

#include "core/bytes.h"
#include "core/tree.h"

namespace leafkeep::merkle {

using Indices = std::span<const uint32_t>;

// A scheme's hash of two nodes, with its addresses and masks, bound to one tree. Thread-safe.
class NodeHasher {
 public:
  virtual ~NodeHasher() = default;
  // out[i] is node indices[i] of `level` (1 or more), whose children are the halves of pairs[i].
  virtual void Parents(int level, Indices indices, Rows pairs, OutRows out) const = 0;
};

// The same for a signer, who can also compute leaves.
class TreeHasher : public NodeHasher {
 public:
  virtual void Leaves(Indices indices, OutRows out) const = 0;
};

absl::StatusOr<Tree> Build(const TreeShape& shape, const TreeHasher& hasher, ParallelFor run);
// The same on the calling thread, where it cannot fail.
Tree BuildHere(const TreeShape& shape, const TreeHasher& hasher);

// Paths of k leaves are interleaved by level: row (level * k + i) is the sibling, at that level,
// on the way up from leaves[i]. `hasher` recomputes what lies below the tree's floor.
void WritePaths(const Tree& tree, const TreeHasher& hasher, Indices leaves, OutRows paths);

// Replaces nodes[i], the value of leaves[i], by the root that its path leads to.
void Climb(const NodeHasher& hasher, Indices leaves, Rows paths, OutRows nodes);

// An Octopus (Aumasson and Endignoux, ePrint 2017/933) is the paths of several leaves of a tree
// with one root, less every node that a verifier can compute. What is left runs from the bottom
// level up, and from left to right. `leaves` must be increasing and not empty.
Bytes Octopus(const Tree& tree, const TreeHasher& hasher, Indices leaves);

// The root above `nodes`, the values of `leaves`. Nothing if `octopus` is too short or too long.
std::optional<Bytes> ClimbOctopus(const NodeHasher& hasher, int height, Indices leaves, Rows nodes,
                                  View octopus);

// The most nodes that the Octopus of `count` leaves can have.
size_t MaxOctopusNodes(int height, size_t count);

}  // namespace leafkeep::merkle

#endif  // LEAFKEEP_CORE_MERKLE_H_
