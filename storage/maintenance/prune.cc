// Replacing old ledger entries by one.

#include <algorithm>
#include <string>
#include <vector>

#include "storage/maintenance/steps.h"

namespace leafkeep {
namespace {

constexpr size_t kPrunedPerCommit = 10'000;  // Signing waits for each such commit.

// Returns false if another prune or a restore has changed those entries meanwhile.
absl::StatusOr<bool> Replace(Operations& operations, const OpenVersion& key,
                             const LedgerEntry& merged) {
  const uint64_t end = merged.leaf + merged.span;
  Operation operation = operations.Begin();
  const absl::StatusOr<VersionRow> row = operation.LockRow(key.id);
  if (absl::IsNotFound(row.status())) return false;
  RETURN_IF_ERROR(row.status());
  ASSIGN_OR_RETURN(const auto first, operation.rows().ReadEntries(key, {merged.leaf, 1}));
  if (row->next_leaf < end || first.empty() || first[0].leaf != merged.leaf ||
      first[0].span > merged.span)
    return false;
  operation.rows().ReplaceEntries(key, merged);
  RETURN_IF_ERROR(operation.Perform(
      {ApprovalNeed::None(), EventOf("prune", "", key.ref, DescribeLeaves(merged.leaf, end))}));
  return true;
}

// Merges runs of old entries into `pruned` ones, and returns how many went. It checks them first,
// or the new tag would vouch for an edit. A loss stays, between runs, since no export from
// before the pruning has its signatures. So do other sites' leaves.
absl::StatusOr<int64_t> PruneVersion(Operations& operations, const OpenVersion& key,
                                     absl::Time before, PruneStopped stopped) {
  int64_t pruned = 0;
  for (uint64_t from = 0;;) {
    ASSIGN_OR_RETURN(const auto entries,
                     operations.tables().ReadEntries(key, {from, kPrunedPerCommit}));
    LedgerEntry merged{
        .leaf = from, .span = 0, .kind = EntryKind::kPruned, .at = absl::UnixEpoch()};
    int64_t count = 0;
    for (const LedgerEntry& entry : entries) {
      if (entry.at >= before) {
        if (count == 0) stopped(key.ref, entry.leaf, entry.at);  // Otherwise the next pass will.
        break;
      }
      if (!entry.tag_valid || entry.leaf != merged.leaf + merged.span) {
        return Error(Reason::kStateCorrupt, "the ledger of ", Describe(key.ref),
                     " is damaged at leaf ", merged.leaf + merged.span,
                     ", so pruning stopped there. Run `leafkeep audit check`.");
      }
      if (entry.kind == EntryKind::kLost || entry.IsOtherSites()) {
        from = entry.leaf + entry.span;
        break;
      }
      merged.span += entry.span;
      merged.at = std::max(merged.at, entry.at);
      if (entry.kind != EntryKind::kPruned) ++count;
    }
    if (count == 0 && from == merged.leaf) return pruned;
    if (count == 0) continue;
    ASSIGN_OR_RETURN(const bool replaced, Replace(operations, key, merged));
    if (!replaced) return pruned;
    pruned += count;
  }
}

}  // namespace

absl::StatusOr<int64_t> Prune(Operations& operations, VersionCache& versions,
                              const std::string& key, absl::Time before, PruneStopped stopped) {
  Tables& tables = operations.tables();
  ASSIGN_OR_RETURN(const std::vector<VersionRow> rows,
                   key.empty() ? tables.ReadVersions({}) : tables.ReadVersionsOf(key));
  int64_t pruned = 0;
  for (const VersionRow& row : rows) {
    if (!row.generated()) continue;
    ASSIGN_OR_RETURN(const auto opened, versions.Open(row));
    if (opened->usage() == Usage::kFewTime) continue;  // Its rows are what makes a repeat free.
    ASSIGN_OR_RETURN(const int64_t count, PruneVersion(operations, *opened, before, stopped));
    pruned += count;
  }
  return pruned;
}

}  // namespace leafkeep
