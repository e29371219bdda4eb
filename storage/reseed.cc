// Maintenance: rebuilding the witness from the database.

#include "absl/time/clock.h"
#include "base/instant.h"
#include "storage/acts/act.h"
#include "storage/acts/event_writer.h"
#include "storage/custody/installation.h"
#include "storage/custody/locked_version.h"
#include "storage/custody/other_databases.h"
#include "storage/maintenance.h"
#include "storage/records/range_rows.h"
#include "storage/tables/lost_number_rows.h"
#include "storage/tables/settings_row.h"

namespace leafkeep {
namespace {

absl::Status RenewWitness(Custody& custody) {
  sql::Transaction transaction(custody.database);
  ASSIGN_OR_RETURN(auto writes, RenewWitness(transaction, *custody.witness));
  return CommitWithEvent(custody, transaction, {.method = "reseed"}, std::move(writes));
}

// Returns whether the mark had to change, but for its stamp.
absl::StatusOr<bool> ReseedVersion(Custody& custody, const VersionRef& ref) {
  sql::Transaction transaction(custody.database);
  ASSIGN_OR_RETURN(const VersionRow row, LockVersion(transaction, ref));
  ASSIGN_OR_RETURN(LockedVersion locked, LockedVersion::Of(custody, transaction, row, nullptr,
                                                           LockedVersion::Untagged::kTrust));
  bool raised = false;
  RETURN_IF_ERROR(locked.Apply([&](VersionState& version) {
    const bool had_mark = version.mark.intact();
    Mark before = version.mark;
    RETURN_IF_ERROR(moves::Reseed(version));
    before.current = false;
    raised = version.mark != before;
    // A new mark is anchored as the old one was, and it takes the old entry to free it.
    if (!had_mark && *row.settings.anchored) version.mark.anchored = version.mark.adrift = true;
    return absl::OkStatus();
  }));
  if (row.generated()) RETURN_IF_ERROR(custody.witness->ClaimNumber(ref, row.fingerprint).status());
  if (locked.changed()) RETURN_IF_ERROR(locked.Commit());
  return raised;
}

absl::Status ReseedLostVersions(Custody& custody) {
  ASSIGN_OR_RETURN(const VersionNumbers numbers,
                   ParseNumbers(custody.database.Run(SelectLostNumbers(""))));
  for (const auto& [ref, fingerprint] : numbers) {
    RETURN_IF_ERROR(custody.witness->ClaimNumber(ref, fingerprint).status());
  }
  ASSIGN_OR_RETURN(const MarkTable marks, ParseLostMarks(custody.database.Run(SelectLostMarks())));
  for (const auto& lost : marks) {
    RETURN_IF_ERROR(custody.witness->Update(lost.first, [&](Mark& mark) {
      moves::Recall(mark, lost.second);
      return absl::OkStatus();
    }));
  }
  return absl::OkStatus();
}

// The id changes first, so that no batch spends a leaf at the old witness once its row is copied.
// That also ends every row's stamp, which holds only beside the witness that it names.
absl::Status OnNewWitness(Custody& custody, absl::FunctionRef<absl::Status()> raise_marks) {
  RETURN_IF_ERROR(custody.witness->Prepare());
  RETURN_IF_ERROR(CheckNoOtherDatabase(custody));
  RETURN_IF_ERROR(RenewWitness(custody));
  const Instant renewed = Instant::Now();
  RETURN_IF_ERROR(ReseedLostVersions(custody));
  absl::Status raised = raise_marks();
  // A daemon on the old witness must retire it before the operator's next step, which may be a
  // restore that makes the database forget.
  absl::SleepFor(2 * kPairingPoll - renewed.Elapsed());
  return raised;
}

// Tries the move on the row alone, since there may be no witness yet.
absl::StatusOr<Recovery> PlanRecovery(Custody& custody, const VersionRef& ref, uint64_t next_leaf) {
  ASSIGN_OR_RETURN(const VersionRow row, ReadVersion(custody.database, ref));
  RETURN_IF_ERROR(row.CheckGenerated());
  ASSIGN_OR_RETURN(const auto key, custody.versions.OpenAndCheck(row));
  RETURN_IF_ERROR(key->CheckUsable());
  RETURN_IF_ERROR(CheckCounterTag(*key, row, Mark()));
  VersionState trial{.row = row.standing(), .binding = key->Binding()};
  RETURN_IF_ERROR(moves::Vouch(trial, next_leaf, LeavesPerTopLeaf(*key->signer), false));

  ASSIGN_OR_RETURN(const sql::Result ranges, custody.database.Run(SelectRanges({&row.id, 1})));
  return Recovery{row.ref,
                  row.next_leaf,
                  row.state,
                  ParseRanges(*key, ranges),
                  trial.row.next_leaf,
                  row.end(),
                  *row.settings.anchored && custody.anchor == nullptr};
}

absl::StatusOr<uint64_t> VouchFor(Custody& custody, const VersionRef& ref, uint64_t next_leaf) {
  Act act(custody, ref.key, "reseed", "");
  RETURN_IF_ERROR(LockKey(act.transaction(), ref.key).status());
  ASSIGN_OR_RETURN(const VersionRow row, LockVersion(act.transaction(), ref));
  ASSIGN_OR_RETURN(LockedVersion locked, LockedVersion::Of(custody, act.transaction(), row, nullptr,
                                                           LockedVersion::Untagged::kTrust));
  RETURN_IF_ERROR(locked.key().CheckUsable());
  KeySettings settings = row.settings;
  settings.anchored = *settings.anchored && custody.anchor != nullptr;
  RETURN_IF_ERROR(act.Begin());
  RETURN_IF_ERROR(locked.Apply([&](VersionState& version) {
    const bool anchored =
        custody.anchor != nullptr && (*settings.anchored || version.mark.anchored);
    return moves::Vouch(version, next_leaf, LeavesPerTopLeaf(*locked.key().signer), anchored);
  }));
  RETURN_IF_ERROR(custody.witness->ClaimNumber(ref, row.fingerprint).status());
  RETURN_IF_ERROR(act.Commit(locked, absl::StrCat("next_leaf=", locked.row().next_leaf),
                             {SaveSettings(ref.key, settings)}));
  return locked.row().next_leaf;
}

}  // namespace

absl::StatusOr<uint64_t> ReseedAt(const StoreOptions& options, Observer& observer,
                                  const VersionRef& ref, uint64_t next_leaf,
                                  ConfirmRecovery confirm) {
  ASSIGN_OR_RETURN(const auto custody, Custody::Open(options, observer, Purpose::kReseed));
  ASSIGN_OR_RETURN(const Recovery recovery, PlanRecovery(*custody, ref, next_leaf));
  RETURN_IF_ERROR(confirm(recovery));
  uint64_t reached = 0;
  RETURN_IF_ERROR(OnNewWitness(*custody, [&]() -> absl::Status {
    ASSIGN_OR_RETURN(reached, VouchFor(*custody, recovery.ref, next_leaf));
    return absl::OkStatus();
  }));
  return reached;
}

absl::StatusOr<int64_t> Reseed(const StoreOptions& options, Observer& observer) {
  ASSIGN_OR_RETURN(const auto custody, Custody::Open(options, observer, Purpose::kReseed));
  int64_t raised = 0;
  RETURN_IF_ERROR(OnNewWitness(*custody, [&]() -> absl::Status {
    ASSIGN_OR_RETURN(const std::vector<VersionRow> rows, ReadEveryVersion(custody->database));
    absl::Status first_error;  // One damaged key must not keep the others stopped.
    for (const VersionRow& row : rows) {
      const absl::StatusOr<bool> changed = ReseedVersion(*custody, row.ref);
      if (absl::IsUnavailable(changed.status())) return changed.status();
      first_error.Update(changed.status());
      if (changed.value_or(false)) ++raised;
    }
    return first_error;
  }));
  return raised;
}

}  // namespace leafkeep
