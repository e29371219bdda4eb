// Maintenance: the short commands. Reseed, Prune and Check have files of their own.

#include "storage/maintenance.h"

#include "storage/acts/event_writer.h"
#include "storage/custody/custody.h"
#include "storage/custody/installation.h"
#include "storage/custody/lost_versions.h"
#include "storage/custody/other_databases.h"
#include "storage/records/own_key_rows.h"
#include "storage/rules/mark_moves.h"
#include "storage/tables/installation_row.h"
#include "storage/tables/ledger_rows.h"
#include "storage/tables/wrapped_secrets.h"

namespace leafkeep {
namespace {

absl::Status RewrapVersion(Custody& custody, int64_t id) {
  sql::Transaction transaction(custody.database);
  ASSIGN_OR_RETURN(const auto found, transaction.RunAll({LockVersion(id), SelectSecrets(id)}));
  if (found[1].empty()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const VersionSecrets key, UnwrapSecrets(custody.keks, found[1]));
  ASSIGN_OR_RETURN(sql::Statement update, UpdateSecrets(custody.keks, key));
  return CommitWithEvent(custody, transaction, {.method = "rewrap", .ref = {key.name, key.version}},
                         {std::move(update)});
}

absl::Status RewrapInstallation(Custody& custody) {
  sql::Transaction transaction(custody.database);
  RETURN_IF_ERROR(transaction.Run(LockInstallationKek()).status());
  ASSIGN_OR_RETURN(EventWriter events, EventWriter::Lock(custody, transaction));
  std::vector<sql::Statement> writes = {UpdateInstallationKek(custody.keks.wrapping_id())};
  for (const OwnKeyTable& table : {kRecordKey, kSiteKey}) {
    ASSIGN_OR_RETURN(const sql::Result selected, transaction.Run(table.Select()));
    if (selected.empty()) continue;
    ASSIGN_OR_RETURN(const OwnKey key, table.Unwrap(custody.keks, selected[0]));
    ASSIGN_OR_RETURN(writes.emplace_back(), table.Save(custody.keks, key));
  }
  events.Add({.method = "rewrap", .detail = "finished"});
  return events.Commit(std::move(writes));
}

AuditEvent WriteOffEvent(VersionRef ref, std::string detail) {
  return {
      .method = std::string(kWriteOffMethod), .ref = std::move(ref), .detail = std::move(detail)};
}

absl::Status WriteOffVersion(Custody& custody, const LostVersion& version) {
  sql::Transaction transaction(custody.database);
  ASSIGN_OR_RETURN(EventWriter events, EventWriter::Lock(custody, transaction));
  RETURN_IF_ERROR(custody.witness->Update(version.fingerprint, [](Mark& mark) {
    moves::WriteOff(mark);
    return absl::OkStatus();
  }));
  events.Add(WriteOffEvent(version.ref, "lost version"));
  return events.Commit();
}

// Returns how many entries it wrote off.
absl::StatusOr<int64_t> WriteOffLeaves(Custody& custody, const OpenVersion& key) {
  ASSIGN_OR_RETURN(const sql::Result selected, custody.database.Run(SelectLostEntries(key)));
  std::vector<LedgerEntry> entries = ParseEntries(key, selected);
  std::erase_if(entries, [](const LedgerEntry& entry) { return !entry.IsOpenLoss(); });
  if (entries.empty()) return 0;
  for (LedgerEntry& entry : entries) entry.caller = kWrittenOff;

  sql::Transaction transaction(custody.database);
  ASSIGN_OR_RETURN(const sql::Result deleted, transaction.Run(DeleteLostEntries(key, entries)));
  if (deleted.affected() != std::ssize(entries)) {
    return Error(Reason::kDatabaseUnavailable, "the ledger changed meanwhile. Run this again.");
  }
  RETURN_IF_ERROR(CommitWithEvent(custody, transaction, WriteOffEvent(key.ref, "lost leaves"),
                                  {InsertEntries(key, entries)}));
  return entries.size();
}

}  // namespace

absl::Status Initialize(const StoreOptions& options, Observer& observer) {
  ASSIGN_OR_RETURN(const auto custody, Custody::Open(options, observer, Purpose::kInitialize));
  sql::Transaction transaction(custody->database);
  ASSIGN_OR_RETURN(auto writes, ChooseWitness(transaction, *custody->witness));
  if (writes.empty()) return absl::OkStatus();
  return CommitWithEvent(*custody, transaction, {.method = "init"}, std::move(writes));
}

absl::StatusOr<int64_t> Rewrap(const StoreOptions& options, Observer& observer) {
  ASSIGN_OR_RETURN(const auto custody, Custody::Open(options, observer));
  const View kek_id = custody->keks.wrapping_id();
  int64_t moved = 0;
  // Until none is left, since a daemon may add one meanwhile.
  while (true) {
    ASSIGN_OR_RETURN(const sql::Result left, custody->database.Run(SelectWrappedByOthers(kek_id)));
    if (left.empty()) break;
    for (int i = 0; i < left.size(); ++i, ++moved) {
      RETURN_IF_ERROR(RewrapVersion(*custody, left[i].Next<int64_t>()));
    }
  }
  RETURN_IF_ERROR(RewrapInstallation(*custody));
  return moved;
}

absl::StatusOr<int64_t> WriteOff(const StoreOptions& options, Observer& observer,
                                 const std::string& key) {
  ASSIGN_OR_RETURN(const auto custody, Custody::Open(options, observer));
  RETURN_IF_ERROR(CheckNoOtherDatabase(*custody));
  ASSIGN_OR_RETURN(const std::vector<LostVersion> lost, FindLostVersions(*custody));
  ASSIGN_OR_RETURN(const std::vector<VersionRow> rows, ReadEveryVersion(custody->database));
  const auto wanted = [&](const VersionRef& ref) { return key.empty() || ref.key == key; };
  int64_t losses = 0;
  for (const LostVersion& version : lost) {
    if (!wanted(version.ref) || version.mark.written_off) continue;
    RETURN_IF_ERROR(WriteOffVersion(*custody, version));
    ++losses;
  }
  for (const VersionRow& row : rows) {
    if (!wanted(row.ref) || !row.generated()) continue;
    ASSIGN_OR_RETURN(const auto opened, custody->versions.Open(row));
    ASSIGN_OR_RETURN(const int64_t count, WriteOffLeaves(*custody, *opened));
    losses += count;
  }
  if (losses > 0) return losses;
  // A name that nothing knows is a mistake.
  if (!key.empty()) RETURN_IF_ERROR(ReadVersionsOf(custody->database, key).status());
  sql::Transaction transaction(custody->database);
  RETURN_IF_ERROR(CommitWithEvent(*custody, transaction, WriteOffEvent({key}, "")));
  return 0;
}

}  // namespace leafkeep
