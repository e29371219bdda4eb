// All that concerns what schema 1 stored. Its versions' rows have no tags.

#ifndef LEAFKEEP_STORAGE_CUSTODY_UPGRADE_H_
#define LEAFKEEP_STORAGE_CUSTODY_UPGRADE_H_

#include <vector>

#include "storage/rules/mark_moves.h"
#include "storage/tables/tables.h"

namespace leafkeep {

inline bool IsOfSchema1(const VersionRow& row) { return row.state_tag.empty(); }

// Gives such a row a tag, in memory only, unless it contradicts itself. Says whether it did. The
// witness must still bear the row out, by moves::Adopt, before that tag is stored.
bool TagRowOfSchema1(const OpenVersion& key, VersionRow& row);

// Schema 1 did not say whether an import was rounded up to a whole top leaf. Its first ledger entry
// tells, unless that was pruned. In doubt it was.
absl::StatusOr<uint64_t> GuessAdvanceStep(Tables& tables, const OpenVersion& key,
                                          const VersionRow& row);

// It kept only half of a few-time message's digest as its retry key.
void AddRetryKeysOfSchema1(const OpenVersion& key, std::vector<View>& retry_keys);

namespace moves {

// Decides whether the row may keep its tag. It is pure, as in mark_moves.h.
absl::Status Adopt(VersionState& version);

}  // namespace moves

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_CUSTODY_UPGRADE_H_
