// What the witness knows about one secret.

#ifndef LEAFKEEP_STORAGE_MARK_H_
#define LEAFKEEP_STORAGE_MARK_H_

#include <cstdint>

#include "storage/crypto.h"
#include "storage/key_info.h"

namespace leafkeep {

struct Mark {
  enum Condition : uint8_t { kMissing, kDamaged, kIntact };

  Condition condition = kMissing;  // The other fields mean something only if it is intact.
  Digest binding{};                // Of the algorithm and public key; zeros while pending.
  uint64_t next_leaf = 0;          // Every leaf below it has been granted, or given up.
  uint64_t leaf_limit = 0;
  KeyState state = KeyState::kPending;

  bool intact() const { return condition == kIntact; }
  bool bound() const { return intact() && state != KeyState::kPending; }
  bool operator==(const Mark&) const = default;
};

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_MARK_H_
