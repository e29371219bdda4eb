// The part of a version's row that decides whether it signs, and with which leaf. All of it but
// the stamp carries a tag.

#ifndef LEAFKEEP_STORAGE_RULES_STANDING_H_
#define LEAFKEEP_STORAGE_RULES_STANDING_H_

#include <algorithm>
#include <cstdint>
#include <string>

#include "storage/types/key_info.h"

namespace leafkeep {

struct Standing {
  int64_t id = 0;
  VersionRef ref;
  KeyState state = KeyState::kPending;
  uint64_t next_leaf = 0;
  uint64_t leaf_limit = 0;
  // Above 1 if another signer may have put other trees under the top leaves: then it is the number
  // of leaves under one top leaf, and leaves that were used elsewhere are given up in such steps.
  uint64_t advance_step = 1;
  // Only on a pending version: why generation was abandoned, and for messages how far it has got.
  std::string failure;
  double progress = 0;
  // If the key came from another site: where the latest range that it has received ends. Else 0.
  uint64_t range_end = 0;
  // If the database has stayed up since this row last held the true next leaf: the id of the
  // witness beside which it did. Else 0.
  uint64_t stamped_beside = 0;

  // The first leaf that is not to sign here.
  uint64_t end() const { return range_end == 0 ? leaf_limit : std::min(leaf_limit, range_end); }
  bool generated() const { return state != KeyState::kPending; }
  bool failed() const { return !failure.empty(); }
  // Whether the row is to hold no secret.
  bool erased() const { return state == KeyState::kDestroyed || failed(); }
  bool operator==(const Standing&) const = default;

  // The error for a request that needs this version to be generated, or to be enabled.
  absl::Status CheckGenerated() const;
  absl::Status CheckEnabled() const;
};

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_RULES_STANDING_H_
