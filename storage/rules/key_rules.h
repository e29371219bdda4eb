// The rules for a key as a whole: what its settings may be, and which changes need approval. All of
// it is pure, as in mark_moves.h.

#ifndef LEAFKEEP_STORAGE_RULES_KEY_RULES_H_
#define LEAFKEEP_STORAGE_RULES_KEY_RULES_H_

#include "core/algorithm.h"
#include "storage/rules/mark_moves.h"
#include "storage/types/key_info.h"

namespace leafkeep {

// What an operation would do to a key.
struct Effect {
  bool changes_a_version = false;  // Its row or its mark. Operation finds this out by itself.
  bool imports = false;
  bool promotes = false;
  bool starts_promoting = false;  // The key is to promote its successors, and was not approved to.
  KeySettings before, after;
};

namespace moves {

// `current` with the fields that `changes` has, if the result makes sense for the algorithm.
absl::StatusOr<KeySettings> ChangeSettings(const KeySettings& current, const KeySettings& changes,
                                           const AlgorithmInfo& algorithm);

// A limit counts from leaf 0 and can never rise. Where that is far from counting what the version
// has signed here, it would take away leaves that nobody meant to give up.
absl::Status CheckLimitFits(const Standing& row, uint64_t skipped, uint64_t elsewhere,
                            uint64_t limit);

// Where the policy guards a key's administration.
bool NeedsApproval(const Effect& effect);

}  // namespace moves

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_RULES_KEY_RULES_H_
