#include "storage/sweeper.h"

#include "absl/time/clock.h"
#include "storage/key_report.h"
#include "storage/reconcile.h"
#include "storage/succession.h"

namespace leafkeep {

absl::Status Sweeper::Sweep() {
  const uint64_t ticket = backend_.catalog.Ticket();
  const absl::StatusOr<sql::Result> selected =
      backend_.database.Run(SelectVersions("ORDER BY v.name, v.version"));
  std::vector<VersionRow> rows;
  if (selected.ok()) rows = ParseVersions(*selected);
  Marks marks = ReadMarks(backend_, rows);
  if (!selected.ok() || !marks.ok()) return Record(selected.status(), marks.status());

  for (size_t i = 0; i < rows.size(); ++i) {
    RETURN_IF_ERROR(backend_.CheckRunning());
    VersionRow& row = rows[i];
    const bool newest = i + 1 == rows.size() || rows[i + 1].ref.key != row.ref.key;
    absl::Status status = Tend(row, (*marks)[i]);
    if (status.ok()) status = TendSuccession(row, newest);
    if (!status.ok()) backend_.observer.Report(Event::kBackgroundFailed, row.ref, status.message());
  }
  DropDestroyed(rows);
  backend_.catalog.ReplaceAll(Report(backend_, rows, marks), ticket);
  return Record(absl::OkStatus(), absl::OkStatus());
}

absl::Status Sweeper::Tend(VersionRow& row, Mark& mark) {
  if (!row.generated()) return absl::OkStatus();
  if (const absl::Status status = CheckMark(row, mark); !status.ok()) {
    if (behind_.insert(row.id).second) {
      backend_.observer.Report(Event::kWitnessBehind, row.ref, status.message());
    }
    return absl::OkStatus();
  }
  behind_.erase(row.id);
  if (InStep(row, mark)) return absl::OkStatus();
  RETURN_IF_ERROR(CatchUp(row));
  mark = {Mark::kIntact, mark.binding, row.next_leaf, row.leaf_limit, row.state};
  return absl::OkStatus();
}

// Often only a batch that was under way, which the lock waits out.
absl::Status Sweeper::CatchUp(VersionRow& row) {
  sql::Transaction transaction(backend_.database);
  ASSIGN_OR_RETURN(const VersionRow current, LockVersion(transaction, row.ref));
  ASSIGN_OR_RETURN(const auto key, backend_.keys.Open(current, &transaction));
  LockedVersion locked(backend_, transaction, *key, current);
  ASSIGN_OR_RETURN(const bool changed, locked.Reconcile());
  if (changed) RETURN_IF_ERROR(locked.Commit());
  row = locked.row();
  return absl::OkStatus();
}

absl::Status Sweeper::TendSuccession(const VersionRow& row, bool newest) {
  if (!newest) {
    return PromotionIsDue(row) ? PromoteIfDue(backend_, row.ref.key).status() : absl::OkStatus();
  }
  if (!SuccessorIsDue(row)) return absl::OkStatus();
  ASSIGN_OR_RETURN(const std::optional<uint32_t> added,
                   AddSuccessor(backend_, row.ref.key, /*only_if_due=*/true));
  if (added.has_value()) {
    backend_.observer.Report(Event::kSuccessorCreated, {row.ref.key, *added}, row.algorithm);
  }
  return RefreshKey(backend_, row.ref.key).status();
}

// Wipes from memory the secrets that another replica destroyed, or that a restore took away.
void Sweeper::DropDestroyed(std::span<const VersionRow> rows) {
  std::map<int64_t, bool> destroyed;
  for (const VersionRow& row : rows) destroyed[row.id] = row.state == KeyState::kDestroyed;
  backend_.keys.EvictIf([&](const Key& key) {
    const auto found = destroyed.find(key.id);
    return found == destroyed.end() || (found->second && key.signer != nullptr);
  });
}

absl::Status Sweeper::Record(const absl::Status& database, const absl::Status& witness) {
  const absl::Status& status = database.ok() ? witness : database;
  const StoreHealth before = backend_.catalog.Health();
  backend_.catalog.SetHealth({database, witness, status.ok() ? absl::Now() : before.last_sweep});
  if (!status.ok() && (database != before.database || witness != before.witness)) {
    backend_.observer.Report(Event::kBackgroundFailed, {}, status.message());
  }
  return status;
}

}  // namespace leafkeep
