// Maintenance: replacing old ledger entries by one.

#include "storage/acts/event_writer.h"
#include "storage/custody/custody.h"
#include "storage/maintenance.h"
#include "storage/tables/ledger_rows.h"
#include "storage/tables/tree_rows.h"

namespace leafkeep {
namespace {

constexpr size_t kPrunedPerCommit = 10'000;  // Signing waits for each such commit.

// A pin is needed only while its tree has leaves that may sign or be replayed.
std::vector<sql::Statement> DeletePinsBelow(const OpenVersion& key, uint64_t leaf) {
  if (key.signer == nullptr) return {DeleteEveryPin(key.id)};
  std::vector<sql::Statement> deletions;
  deletions.reserve(key.signer->layers());
  for (int layer = 0; layer < key.signer->layers() - 1; ++layer) {
    deletions.push_back(DeletePinsBefore({key.id, key.signer->TreeFor(leaf, layer)}));
  }
  return deletions;
}

// Returns false if another prune or a restore has changed those entries meanwhile.
absl::StatusOr<bool> Replace(Custody& custody, const OpenVersion& key, const LedgerEntry& merged) {
  const uint64_t end = merged.leaf + merged.span;
  sql::Transaction transaction(custody.database);
  ASSIGN_OR_RETURN(const auto now,
                   transaction.RunAll({LockVersion(key.id), SelectEntries(key, merged.leaf, 1)}));
  if (now[0].empty() || now[1].empty() || ParseVersion(now[0][0]).next_leaf < end) return false;
  const LedgerEntry first = ParseEntries(key, now[1]).front();
  if (first.leaf != merged.leaf || first.span > merged.span) return false;
  std::vector<sql::Statement> writes = DeletePinsBelow(key, end);
  writes.push_back(DeleteEntries(key, merged.leaf, end));
  writes.push_back(DeleteNotes(key, merged.leaf, end));
  writes.push_back(InsertEntries(key, {&merged, 1}));
  RETURN_IF_ERROR(CommitWithEvent(custody, transaction,
                                  {.method = "prune",
                                   .ref = key.ref,
                                   .detail = absl::StrCat("leaves ", merged.leaf, " to ", end - 1)},
                                  std::move(writes)));
  return true;
}

// Merges runs of old entries into `pruned` ones, and returns how many went. It checks them first,
// or the new tag would vouch for an edit. A loss stays, between runs, since no export from
// before the pruning has its signatures. So do other sites' leaves.
absl::StatusOr<int64_t> PruneVersion(Custody& custody, const OpenVersion& key, absl::Time before,
                                     PruneStopped stopped) {
  int64_t pruned = 0;
  for (uint64_t from = 0;;) {
    ASSIGN_OR_RETURN(const sql::Result selected,
                     custody.database.Run(SelectEntries(key, from, kPrunedPerCommit)));
    LedgerEntry merged{
        .leaf = from, .span = 0, .kind = EntryKind::kPruned, .at = absl::UnixEpoch()};
    int64_t count = 0;
    for (const LedgerEntry& entry : ParseEntries(key, selected)) {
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
    ASSIGN_OR_RETURN(const bool replaced, Replace(custody, key, merged));
    if (!replaced) return pruned;
    pruned += count;
  }
}

}  // namespace

absl::StatusOr<int64_t> Prune(const StoreOptions& options, Observer& observer,
                              const std::string& key, absl::Time before, PruneStopped stopped) {
  ASSIGN_OR_RETURN(const auto custody, Custody::Open(options, observer));
  ASSIGN_OR_RETURN(
      const std::vector<VersionRow> rows,
      key.empty() ? ReadEveryVersion(custody->database) : ReadVersionsOf(custody->database, key));
  int64_t pruned = 0;
  for (const VersionRow& row : rows) {
    if (!row.generated()) continue;
    ASSIGN_OR_RETURN(const auto opened, custody->versions.Open(row));
    if (opened->usage() == Usage::kFewTime) continue;  // Its rows are what makes a repeat free.
    ASSIGN_OR_RETURN(const int64_t count, PruneVersion(*custody, *opened, before, stopped));
    pruned += count;
  }
  return pruned;
}

}  // namespace leafkeep
