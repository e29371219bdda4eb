// KeyManager: a person's word that a version's stores know of every leaf that it has used.

#include "absl/time/clock.h"
#include "storage/acts/act.h"
#include "storage/custody/key_report.h"
#include "storage/custody/other_databases.h"
#include "storage/keys/key_manager.h"
#include "storage/records/approval_rows.h"
#include "storage/records/event_rows.h"
#include "storage/records/own_key_rows.h"
#include "storage/tables/ledger_rows.h"

namespace leafkeep {
namespace {

constexpr std::string_view kMethod = "ConfirmKeyVersion";

absl::StatusOr<uint64_t> LeafAfter(const LockedVersion& locked, std::optional<uint64_t> next_leaf) {
  VersionState trial = locked.state();
  RETURN_IF_ERROR(moves::Confirm(trial, next_leaf));
  return trial.row.next_leaf;
}

absl::StatusOr<std::optional<AuditEvent>> LastActOn(Custody& custody, const VersionRef& ref) {
  ASSIGN_OR_RETURN(const sql::Result events, custody.database.Run(SelectLastActOn(ref)));
  if (events.empty()) return std::nullopt;
  ASSIGN_OR_RETURN(const sql::Result key, custody.database.Run(kRecordKey.Select()));
  ASSIGN_OR_RETURN(const Tagger* tagger, custody.record_keys.Open(key));
  return ParseEvents(*tagger, events).front();
}

// The witness may have forgotten that they were used or denied. A request to confirm names the
// stamps, so none of those can serve twice.
absl::Status VoidOpenRequests(Custody& custody, sql::Transaction& transaction,
                              const VersionRef& ref) {
  ASSIGN_OR_RETURN(const ApprovalCases open,
                   ApprovalCases::Read(custody, transaction, SelectOpenRequests(absl::Now())));
  for (const ApprovalCase& it : open.all) {
    const Subject& subject = it.request.subject;
    if (subject.method == kMethod || it.request.closed) continue;
    if (subject.ref != ref && subject.ref != VersionRef{ref.key}) continue;
    RETURN_IF_ERROR(custody.witness->CloseApproval(it.request.id).status());
  }
  return absl::OkStatus();
}

// Returns the version, with its number.
absl::StatusOr<VersionRef> ConfirmVersion(Custody& custody, const VersionRef& ref,
                                          std::optional<uint64_t> next_leaf,
                                          std::string_view shown_stamps, std::string_view caller) {
  Act act(custody, ref.key, kMethod, caller);
  ASSIGN_OR_RETURN(LockedVersion locked, LockedVersion::Lock(custody, act.transaction(), ref));
  RETURN_IF_ERROR(locked.Reconcile());
  const bool waits = !moves::CheckMark(locked.state()).ok();
  // So a call whose reply was lost can be repeated, even once the key has signed again.
  if (!waits && next_leaf.value_or(0) <= locked.row().next_leaf) return locked.row().ref;

  ASSIGN_OR_RETURN(const std::string stamps, locked.Stamps());
  if (stamps != shown_stamps) {
    return Error(Reason::kKeyUnconfirmed, "the stores of ", Describe(locked.row().ref),
                 " have restarted, been restored or changed since they were shown. Nothing was "
                 "confirmed. Run `leafkeep key confirm ",
                 ref.key, "` again.");
  }
  ASSIGN_OR_RETURN(const uint64_t leaf, LeafAfter(locked, next_leaf));
  const std::string detail = absl::StrCat("next_leaf=", leaf);
  if (act.approvals_needed() > 0) {
    Subject subject = SubjectOf(locked.key());
    subject.detail = absl::StrCat(detail, " stamps=", stamps);
    RETURN_IF_ERROR(act.Approve(std::move(subject)));
  }
  if (waits) RETURN_IF_ERROR(VoidOpenRequests(custody, act.transaction(), locked.row().ref));
  RETURN_IF_ERROR(act.Begin());
  RETURN_IF_ERROR(
      locked.Apply([&](VersionState& version) { return moves::Confirm(version, next_leaf); }));
  RETURN_IF_ERROR(act.Commit(locked, detail));
  return locked.row().ref;
}

}  // namespace

absl::StatusOr<ConfirmationPlan> KeyManager::PlanConfirmation(const VersionRef& ref,
                                                              std::optional<uint64_t> next_leaf) {
  RETURN_IF_ERROR(CheckNoOtherDatabase(custody_));
  {  // First, since a sweep that did this afterwards would change the stamps.
    sql::Transaction transaction(custody_.database);
    ASSIGN_OR_RETURN(LockedVersion locked, LockedVersion::Lock(custody_, transaction, ref));
    RETURN_IF_ERROR(locked.CatchUp());
  }
  ConfirmationPlan plan{};
  VersionRef numbered;
  {
    sql::Transaction transaction(custody_.database);
    ASSIGN_OR_RETURN(LockedVersion locked, LockedVersion::Lock(custody_, transaction, ref));
    RETURN_IF_ERROR(locked.Reconcile());
    numbered = locked.row().ref;
    ASSIGN_OR_RETURN(plan.next_leaf, LeafAfter(locked, next_leaf));
    ASSIGN_OR_RETURN(plan.stamps, locked.Stamps());
    ASSIGN_OR_RETURN(const sql::Result last, transaction.Run(SelectLastSigned(locked.key())));
    if (!last.empty()) plan.last_signature = ParseEntries(locked.key(), last).front();
  }
  ASSIGN_OR_RETURN(plan.last_event, LastActOn(custody_, numbered));
  ASSIGN_OR_RETURN(plan.version, RefreshVersion(custody_, numbered));
  return plan;
}

absl::StatusOr<VersionInfo> KeyManager::Confirm(const VersionRef& ref,
                                                std::optional<uint64_t> next_leaf,
                                                std::string_view stamps, std::string_view caller) {
  if (stamps.empty()) {
    return Error(Reason::kBadRequest,
                 "stamps is required. Call with validate_only first, and show a person the reply.");
  }
  RETURN_IF_ERROR(CheckNoOtherDatabase(custody_));
  ASSIGN_OR_RETURN(const VersionRef confirmed,
                   ConfirmVersion(custody_, ref, next_leaf, stamps, caller));
  custody_.sweep_now.Ring();  // A successor may now be due.
  return RefreshVersion(custody_, confirmed);
}

}  // namespace leafkeep
