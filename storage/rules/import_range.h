// Which of an imported key's leaves are safe to use here. Pure, as in mark_moves.h.
//
// In XMSS^MT and HSS, a leaf of the top tree signs the root of a tree below it, and the public key
// does not fix how that tree is made. If another signer has used a top leaf and made its tree
// another way, that leaf would sign a second root here.

#ifndef LEAFKEEP_STORAGE_RULES_IMPORT_RANGE_H_
#define LEAFKEEP_STORAGE_RULES_IMPORT_RANGE_H_

#include <cstdint>

#include "core/algorithm.h"

namespace leafkeep {

struct ImportClaim {
  uint64_t next_leaf = 0;
  uint64_t leaf_limit = kMaxCapacity;  // Where the old signer's shard ends.
  uint64_t capacity = kMaxCapacity;
  int layers = 1;
  uint64_t leaves_per_top_leaf = 1;
  // The heights of the lower trees are in the public key, or were in the old signer's key file.
  bool levels_known = false;
  // Generation will check that the old signer's last signature has the same upper layers as ours.
  bool has_last_signature = false;
};

struct ImportRange {
  uint64_t first_leaf;
  uint64_t leaf_limit;
  uint64_t advance_step;  // See Standing.
};

namespace moves {

absl::StatusOr<ImportRange> SafeRange(const ImportClaim& claim);

}  // namespace moves
}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_RULES_IMPORT_RANGE_H_
