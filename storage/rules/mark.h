// What the witness knows about one secret. Only pure functions in the namespace `moves` change a
// mark.

#ifndef LEAFKEEP_STORAGE_RULES_MARK_H_
#define LEAFKEEP_STORAGE_RULES_MARK_H_

#include <algorithm>
#include <cstdint>

#include "base/crypto.h"
#include "storage/types/key_info.h"

namespace leafkeep {

struct Mark {
  enum Condition : uint8_t { kMissing, kDamaged, kIntact };
  static constexpr int64_t kAnyAttempt = 0;  // In a mark of format 1, which did not say.
  static constexpr int64_t kNoAttempt = -1;

  Condition condition = kMissing;  // The other fields mean something only if it is intact.
  Digest binding{};                // Of the algorithm and public key; zeros until that is known.
  uint64_t next_leaf = 0;          // Every leaf below it has been granted, or given up.
  uint64_t leaf_limit = kMaxCapacity;
  KeyState state = KeyState::kPending;

  // How far `next_leaf` last moved, until the database is seen to have followed. A row that is
  // further behind than this has lost a commit.
  uint64_t last_grant = 0;
  // A leaf that this secret is known to have reached. Nothing signs while `next_leaf` is below it.
  uint64_t floor = 0;
  // The id of the one pending row that may generate this secret's key, and whether it has.
  int64_t attempt = kNoAttempt;
  bool finished = false;
  // An operator has accepted that the database has no row for this secret.
  bool written_off = false;
  // As in Standing. Only a range that is received raises it.
  uint64_t range_end = 0;
  // A TPM also has the next leaf and the state: see anchor_moves.h.
  bool anchored = false;
  // The row of `attempt` has had a tag from the start, so one without has been edited.
  bool attempt_tagged = false;
  // Where the latest further range begins, or 0.
  uint64_t range_first = 0;
  // Its stamp is valid: the witness has stayed up since this mark last held the true next leaf.
  bool current = false;

  // Never stored. It is anchored, and this daemon has no TPM that knows it.
  bool adrift = false;
  // Never stored. Anchoring a pending version passes the row's first leaf to the TPM in this.
  uint64_t first_for_anchor = 0;

  bool intact() const { return condition == kIntact; }
  bool bound() const { return intact() && binding != Digest{}; }
  // Whether some row has held this secret as a key that could sign.
  bool generated() const { return bound() && state != KeyState::kPending; }
  bool operator==(const Mark&) const = default;
};

// The most leaves that one batch spends, and so the most that one crash can lose.
inline uint64_t BatchLimit(uint64_t leaf_limit) {
  return std::clamp<uint64_t>(leaf_limit / 256, 1, 256);
}

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_RULES_MARK_H_
