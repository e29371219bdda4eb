#include "storage/maintenance.h"

#include "storage/backend.h"
#include "storage/ledger_rows.h"

namespace leafkeep {
namespace {

constexpr size_t kPrunedPerCommit = 10'000;  // Signing waits for each such commit.

absl::StatusOr<std::vector<VersionRow>> AllVersions(Backend& backend) {
  ASSIGN_OR_RETURN(const sql::Result selected,
                   backend.database.Run(SelectVersions("ORDER BY v.name, v.version")));
  return ParseVersions(selected);
}

// Returns whether the mark had to change.
absl::StatusOr<bool> ReseedVersion(Backend& backend, const VersionRef& ref) {
  sql::Transaction transaction(backend.database);
  ASSIGN_OR_RETURN(const VersionRow row, LockVersion(transaction, ref));
  ASSIGN_OR_RETURN(const Algorithm* algorithm, backend.options.find_algorithm(row.algorithm));
  const uint64_t leaf_limit = std::min(row.leaf_limit, algorithm->info().capacity);
  Digest binding{};
  if (row.generated()) {
    ASSIGN_OR_RETURN(const auto key, backend.keys.Open(row, &transaction));
    binding = key->Binding();
  }

  bool changed = false;
  const auto raise = [&](Mark& mark) {
    if (mark.bound() && !row.generated()) return absl::OkStatus();
    if (mark.bound() && mark.binding != binding) {
      return Error(Reason::kStateCorrupt, "the witness holds the secret of ", Describe(ref),
                   " under another public key. Retire this key.");
    }
    const Mark before = mark;
    if (!mark.intact()) mark = {.condition = Mark::kIntact, .leaf_limit = leaf_limit};
    mark.binding = binding;
    mark.next_leaf = std::max(mark.next_leaf, row.next_leaf);
    mark.leaf_limit = std::min(mark.leaf_limit, leaf_limit);
    mark.state = std::max(mark.state, row.state);
    changed = mark != before;
    return absl::OkStatus();
  };
  RETURN_IF_ERROR(backend.witness->Update(row.fingerprint, raise).status());
  return changed;
}

absl::Status RewrapVersion(Backend& backend, int64_t id) {
  sql::Transaction transaction(backend.database);
  ASSIGN_OR_RETURN(const auto found, transaction.RunAll({LockVersion(id), SelectStoredKey(id)}));
  if (found[1].empty()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const StoredKey key, UnwrapKey(backend.keyring, found[1]));
  ASSIGN_OR_RETURN(sql::Statement update, UpdateStoredKey(backend.keyring, key));
  return transaction.Commit({std::move(update)}).status();
}

// A pin is needed only while its tree has leaves that may sign or be replayed.
std::vector<sql::Statement> DeletePinsBelow(const Key& key, uint64_t leaf) {
  if (key.signer == nullptr) return {{"DELETE FROM pin WHERE key = $1", {key.id}}};
  std::vector<sql::Statement> deletions;
  deletions.reserve(key.signer->layers());
  for (int layer = 0; layer < key.signer->layers() - 1; ++layer) {
    deletions.push_back({"DELETE FROM pin WHERE key = $1 AND layer = $2 AND tree < $3",
                         {key.id, layer, key.signer->TreeFor(leaf, layer).index}});
  }
  return deletions;
}

// Merges some of the oldest entries into the `pruned` one, and returns how many. It checks them
// first, or the new tag would vouch for an edit.
absl::StatusOr<int64_t> PruneSome(Backend& backend, const Key& key, absl::Time before) {
  ASSIGN_OR_RETURN(const sql::Result selected,
                   backend.database.Run(SelectEntries(key, 0, kPrunedPerCommit)));
  LedgerEntry merged{.leaf = 0, .span = 0, .kind = EntryKind::kPruned, .at = absl::UnixEpoch()};
  int64_t count = 0;
  for (const LedgerEntry& entry : ParseEntries(key, selected)) {
    if (entry.at >= before) break;
    if (!entry.tag_valid || entry.leaf != merged.span) {
      return Error(Reason::kStateCorrupt, "the ledger of ", Describe(key.ref),
                   " is damaged at leaf ", merged.span,
                   ", so pruning stopped there. Run `leafkeep audit check`.");
    }
    merged.span += entry.span;
    merged.at = std::max(merged.at, entry.at);
    if (entry.kind != EntryKind::kPruned) ++count;
  }
  if (count == 0) return 0;

  sql::Transaction transaction(backend.database);
  ASSIGN_OR_RETURN(const auto now,
                   transaction.RunAll({LockVersion(key.id), SelectEntries(key, 0, 1)}));
  // Another prune may have got further meanwhile.
  if (now[1].empty() || ParseEntries(key, now[1]).front().span > merged.span) return 0;
  std::vector<sql::Statement> writes = DeletePinsBelow(key, merged.span);
  writes.push_back({"DELETE FROM ledger WHERE key = $1 AND leaf < $2", {key.id, merged.span}});
  writes.push_back(InsertEntries(key, {&merged, 1}));
  RETURN_IF_ERROR(transaction.Commit(std::move(writes)).status());
  return count;
}

}  // namespace

absl::Status Initialize(const StoreOptions& options) {
  Observer silent;
  return Backend::Open(options, silent, Create::kWitnessAndKek).status();
}

absl::StatusOr<int64_t> Reseed(const StoreOptions& options, Observer& observer) {
  ASSIGN_OR_RETURN(const auto backend, Backend::Open(options, observer, Create::kWitness));
  ASSIGN_OR_RETURN(const std::vector<VersionRow> rows, AllVersions(*backend));
  int64_t raised = 0;
  absl::Status first_error;  // One damaged key must not keep the others stopped.
  for (const VersionRow& row : rows) {
    const absl::StatusOr<bool> changed = ReseedVersion(*backend, row.ref);
    if (absl::IsUnavailable(changed.status())) return changed.status();
    first_error.Update(changed.status());
    if (changed.value_or(false)) ++raised;
  }
  RETURN_IF_ERROR(first_error);
  return raised;
}

absl::StatusOr<int64_t> Rewrap(const StoreOptions& options, Observer& observer) {
  ASSIGN_OR_RETURN(const auto backend, Backend::Open(options, observer));
  const View kek_id = backend->keyring.wrapping_id();
  int64_t moved = 0;
  // Until none is left, since a daemon may add one meanwhile.
  while (true) {
    ASSIGN_OR_RETURN(
        const sql::Result left,
        backend->database.Run({"SELECT id FROM key_version WHERE kek_id <> $1", {kek_id}}));
    if (left.empty()) break;
    for (int i = 0; i < left.size(); ++i, ++moved) {
      RETURN_IF_ERROR(RewrapVersion(*backend, left[i].Next<int64_t>()));
    }
  }
  RETURN_IF_ERROR(sql::Transaction(backend->database)
                      .Commit({{"UPDATE installation SET kek_id = $1", {kek_id}}})
                      .status());
  return moved;
}

absl::StatusOr<int64_t> Prune(const StoreOptions& options, Observer& observer,
                              const std::string& key, absl::Time before) {
  ASSIGN_OR_RETURN(const auto backend, Backend::Open(options, observer));
  ASSIGN_OR_RETURN(const std::vector<VersionRow> rows,
                   key.empty() ? AllVersions(*backend) : ReadVersionsOf(backend->database, key));
  int64_t pruned = 0;
  for (const VersionRow& row : rows) {
    if (!row.generated()) continue;
    ASSIGN_OR_RETURN(const auto opened, backend->keys.Open(row));
    if (opened->usage() == Usage::kFewTime) continue;  // Its rows are what makes a repeat free.
    for (int64_t count = 1; count > 0; pruned += count) {
      ASSIGN_OR_RETURN(count, PruneSome(*backend, *opened, before));
    }
  }
  return pruned;
}

}  // namespace leafkeep
