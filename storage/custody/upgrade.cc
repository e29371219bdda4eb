#include "storage/custody/upgrade.h"

#include <algorithm>

namespace leafkeep {

bool TagRowOfSchema1(const OpenVersion& key, VersionRow& row) {
  if (!IsOfSchema1(row) || key.exportable || row.erased() == row.has_secret ||
      row.leaf_limit > key.algorithm.info().capacity) {
    return false;
  }
  row.state_tag = StateTag(key, row);
  row.stamped_beside = 0;  // So no batch asks for a grant on it.
  return true;
}

absl::StatusOr<uint64_t> GuessAdvanceStep(Tables& tables, const OpenVersion& key,
                                          const VersionRow& row) {
  const uint64_t step = key.signer == nullptr ? 1 : LeavesPerTopLeaf(*key.signer);
  if (step == 1 || row.skipped < step) return 1;
  ASSIGN_OR_RETURN(const std::vector<LedgerEntry> entries, tables.ReadEntries(key, {.count = 1}));
  for (const LedgerEntry& first : entries) {
    if (first.kind == EntryKind::kSigned) return 1;
    if (first.kind == EntryKind::kSkipped && first.span < step) return 1;
  }
  return step;
}

void AddRetryKeysOfSchema1(const OpenVersion& key, std::vector<View>& retry_keys) {
  if (key.usage() != Usage::kFewTime) return;
  for (const View digest : std::vector(retry_keys))
    retry_keys.push_back(digest.first(sizeof(Digest) / 2));
}

absl::Status moves::Adopt(VersionState& version) {
  const Standing& row = version.row;
  Mark& mark = version.mark;
  if (!mark.intact()) return absl::OkStatus();
  if (mark.attempt == Mark::kAnyAttempt) {
    mark.attempt = row.id;
    Reconcile(version);  // At once, so that the row passes below if it does not get its tag now.
    return absl::OkStatus();
  }
  // This mark has met a tagged row. So the row is from an old backup, which cannot be ahead of the
  // mark, or else someone has erased its tag.
  const bool ahead = row.next_leaf > std::max(mark.next_leaf, mark.floor) ||
                     row.leaf_limit < mark.leaf_limit || row.range_end > mark.range_end ||
                     (row.state == KeyState::kDestroyed && mark.state != KeyState::kDestroyed);
  // A pending row is all that knows where its import or range begins.
  if (row.generated() ? !ahead : !(mark.attempt == row.id && mark.attempt_tagged))
    return absl::OkStatus();
  return Error(Reason::kStateCorrupt, "the row of ", Describe(row.ref),
               " has no tag, and does not agree with the witness. Restore the database from a "
               "backup.");
}

}  // namespace leafkeep
