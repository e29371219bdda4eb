// Maintenance: the short commands. Reseed and Prune have files of their own.

#include "storage/maintenance.h"

#include "storage/custody/custody.h"
#include "storage/custody/installation.h"
#include "storage/custody/lost_versions.h"
#include "storage/rules/mark_moves.h"
#include "storage/tables/ledger_rows.h"

namespace leafkeep {
namespace {

absl::Status RewrapVersion(Backend& backend, int64_t id) {
  sql::Transaction transaction(backend.database);
  ASSIGN_OR_RETURN(const auto found, transaction.RunAll({LockVersion(id), SelectStoredKey(id)}));
  if (found[1].empty()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const StoredKey key, UnwrapKey(backend.keyring, found[1]));
  ASSIGN_OR_RETURN(sql::Statement update, UpdateStoredKey(backend.keyring, key));
  return transaction.Commit({std::move(update)}).status();
}

// Returns how many entries it wrote off.
absl::StatusOr<int64_t> WriteOffLeaves(Backend& backend, const Key& key) {
  ASSIGN_OR_RETURN(const sql::Result selected, backend.database.Run(SelectLostEntries(key)));
  std::vector<LedgerEntry> entries = ParseEntries(key, selected);
  std::erase_if(entries, [](const LedgerEntry& entry) { return !entry.IsOpenLoss(); });
  if (entries.empty()) return 0;
  for (LedgerEntry& entry : entries) entry.caller = kWrittenOff;

  sql::Transaction transaction(backend.database);
  ASSIGN_OR_RETURN(const sql::Result deleted,
                   transaction.Run({"DELETE FROM ledger WHERE key = $1 AND leaf = ANY($2)"
                                    " AND kind = $3",
                                    {key.id, sql::Param::Array(entries, &LedgerEntry::leaf),
                                     EntryKind::kLost}}));
  if (deleted.affected() != std::ssize(entries)) {
    return Error(Reason::kDatabaseUnavailable, "the ledger changed meanwhile. Run this again.");
  }
  RETURN_IF_ERROR(transaction.Commit({InsertEntries(key, entries)}).status());
  return entries.size();
}

}  // namespace

absl::Status Initialize(const StoreOptions& options) {
  Observer silent;
  ASSIGN_OR_RETURN(const auto backend, Backend::Open(options, silent, Purpose::kInitialize));
  return ChooseWitness(backend->database, *backend->witness);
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

absl::StatusOr<int64_t> WriteOff(const StoreOptions& options, Observer& observer,
                                 const std::string& key) {
  ASSIGN_OR_RETURN(const auto backend, Backend::Open(options, observer));
  ASSIGN_OR_RETURN(const std::vector<LostVersion> lost, FindLostVersions(*backend));
  ASSIGN_OR_RETURN(const std::vector<VersionRow> rows, ReadEveryVersion(backend->database));
  const auto wanted = [&](const VersionRef& ref) { return key.empty() || ref.key == key; };
  int64_t losses = 0;
  for (const LostVersion& version : lost) {
    if (!wanted(version.ref)) continue;
    RETURN_IF_ERROR(backend->witness->Update(version.fingerprint, [](Mark& mark) {
      moves::WriteOff(mark);
      return absl::OkStatus();
    }));
    ++losses;
  }
  for (const VersionRow& row : rows) {
    if (!wanted(row.ref) || !row.generated()) continue;
    ASSIGN_OR_RETURN(const auto opened, backend->keys.Open(row));
    ASSIGN_OR_RETURN(const int64_t count, WriteOffLeaves(*backend, *opened));
    losses += count;
  }
  // A name that nothing knows is a mistake.
  if (losses == 0 && !key.empty()) RETURN_IF_ERROR(ReadVersionsOf(backend->database, key).status());
  return losses;
}

}  // namespace leafkeep
