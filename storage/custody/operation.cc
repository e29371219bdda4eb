// Steps 2 to 7. Every write to the witness and every commit of an operation is in this file.

#include "storage/custody/operation.h"

#include <algorithm>
#include <utility>

#include "absl/time/clock.h"
#include "storage/custody/lost_versions.h"

namespace leafkeep {

absl::Status Operation::Perform(Description what) {
  RETURN_IF_ERROR(TakeApproval(what));
  if (what.event.has_value()) RETURN_IF_ERROR(LockEvents());
  RETURN_IF_ERROR(WriteWitness(what));
  RETURN_IF_ERROR(WriteRows(what));  // They travel with the commit.
  RETURN_IF_ERROR(CloseRequests(what));
  RETURN_IF_ERROR(Commit());
  Announce(what);
  return absl::OkStatus();
}

absl::Status Operation::CatchUp() {
  const bool changed = std::ranges::any_of(versions_, &LockedVersion::changed);
  return changed ? Perform({ApprovalNeed::None()}) : absl::OkStatus();
}

// A move that would fail opens no request. One that would change nothing needs none, so a call
// whose reply was lost can be repeated.
absl::Status Operation::TakeApproval(Description& what) {
  auto& [effect, subject] = what.approval;
  if (!effect.has_value()) return absl::OkStatus();
  AuditEvent& event = what.event.value();
  if (parts_.options.quorum_for(event.ref.key, Guarded::kAdmin).count == 0) return absl::OkStatus();
  for (const LockedVersion& locked : versions_) {
    if (adds_ || what.move == nullptr) break;
    LK_CHECK(locked.reconciled_);
    VersionState trial = locked.state_;
    RETURN_IF_ERROR(what.move(trial));
    effect->changes_a_version |= trial.row != locked.state_.row || trial.mark != locked.state_.mark;
  }
  if (!moves::NeedsApproval(*effect)) {
    if (!adds_) what.move = nullptr;  // The mark may change before it is locked.
    return absl::OkStatus();
  }

  if (subject.ref.key.empty()) {
    const OpenVersion& key = versions_.front().key();
    subject = {.ref = key.ref,
               .fingerprint = key.fingerprint,
               .algorithm = key.algorithm.info().name,
               .detail = event.detail};
  }
  subject.method = event.method;
  subject.requester = event.caller;
  for (LockedVersion& locked : versions_) {
    // Both stores may have gone back, and brought back a request that was used or denied.
    const bool in_doubt = !adds_ && !moves::IsConfirmed(locked.state_) && !locked.row_.erased();
    if (!in_doubt && locked.stamps_.empty()) continue;
    ASSIGN_OR_RETURN(const std::string stamps, Stamps(locked));
    absl::StrAppend(&subject.detail, subject.detail.empty() ? "" : " ", "stamps=", stamps);
  }
  const Digest binding = subject.Binding();
  ASSIGN_OR_RETURN(auto cases,
                   ReadRequests({.open = true, .bindings = {&binding, 1}, .lock = true}));
  const std::optional<ApprovalRequest> used = moves::UseOne(cases, binding);
  if (!used.has_value()) {
    transaction_.reset();
    ASSIGN_OR_RETURN(const auto errors, operations_.AskForApprovals({&subject, 1}));
    return errors.front();
  }
  approvers_ = used->approvers;
  event.approval_id = used->id;
  event.approvers = RecordedCallers(approvers_);
  what.requests.push_back(*used);
  return absl::OkStatus();
}

absl::Status Operation::LockEvents() {
  if (std::exchange(stage_, Stage::kEvents) == Stage::kEvents) return absl::OkStatus();
  ASSIGN_OR_RETURN(last_event_, transaction_->events().Lock());
  ASSIGN_OR_RETURN(const uint64_t witnessed, parts_.witness.LastEvent());
  if (witnessed > last_event_)
    AddEvent({.method = std::string(kEventsLost), .span = witnessed - last_event_});
  return absl::OkStatus();
}

absl::Status Operation::WriteWitness(const Description& what) {
  Witness& witness = parts_.witness;
  if (what.batch.has_value()) return Grant(*what.batch);
  if (what.identity != nullptr) RETURN_IF_ERROR(witness.UpdateIdentity(what.identity).status());
  for (const int64_t id : what.voided) RETURN_IF_ERROR(witness.CloseApproval(id).status());
  for (LockedVersion& locked : versions_) {
    if (what.move != nullptr) RETURN_IF_ERROR(Apply(locked, what.move));
    if (locked.row_.generated() && !locked.stored_.generated()) RETURN_IF_ERROR(TakeNumber(locked));
  }
  for (const auto& [ref, fingerprint] : what.numbers)
    RETURN_IF_ERROR(witness.ClaimNumber(ref, fingerprint).status());
  for (const auto& entry : what.marks) {
    RETURN_IF_ERROR(witness.Update(entry.first, [&](Mark& mark) {
      entry.second(mark);
      return absl::OkStatus();
    }));
  }
  return absl::OkStatus();
}

// Makes the move under the mark's lock, and stores the mark.
absl::Status Operation::Apply(LockedVersion& locked, Move move) {
  VersionState next = locked.state_;
  RETURN_IF_ERROR(parts_.witness.Update(locked.key().fingerprint, [&](Mark& mark) {
    RETURN_IF_ERROR(CheckCounter(locked, mark));
    next.mark = mark;
    RETURN_IF_ERROR(move(next));
    // After a stall the row's lock may be gone, and both stores restored since it was read.
    if (next.mark.current && !mark.current) {
      const absl::Duration waited = locked_at_->Elapsed();
      RETURN_IF_ERROR(BlameSlowWitness(waited, transaction_->CheckAlive()));
    }
    mark = next.mark;
    return absl::OkStatus();
  }));
  locked.Keep(std::move(next));
  return absl::OkStatus();
}

absl::Status Operation::Grant(const Batch& batch) {
  const uint64_t count = batch.entries.size();
  asked_ = Instant::Now();
  ASSIGN_OR_RETURN(granted_, parts_.witness.Grant(
                                 {named_witness_, batch_key_->fingerprint, batch_key_->Binding(),
                                  batch.after.next_leaf - count, count, GrantDeadline()}));
  return *granted_ ? absl::OkStatus()
                   : Error(Reason::kWitnessUnavailable, "the witness granted nothing.");
}

// Another copy of the database may have given the row's number to a key of its own. Nobody has seen
// this version's public key yet, so it can still take a later one.
absl::Status Operation::TakeNumber(LockedVersion& locked) {
  VersionRef& ref = locked.row_.ref;
  const Digest& fingerprint = locked.key().fingerprint;
  while (true) {
    ASSIGN_OR_RETURN(const bool ours, parts_.witness.ClaimNumber(ref, fingerprint));
    if (ours) return absl::OkStatus();
    ASSIGN_OR_RETURN(ref.version, ChooseNumber(rows(), parts_.witness, ref.key, fingerprint));
  }
}

absl::StatusOr<WitnessId> Operation::CheckPairing(const absl::StatusOr<Pairing>& pairing,
                                                  Witness& witness) {
  RETURN_IF_ERROR(pairing.status());
  ASSIGN_OR_RETURN(const WitnessIdentity identity, witness.Identity());
  const auto retire = [&](WitnessIdentity& current) { moves::RetireIfReplaced(*pairing, current); };
  WitnessIdentity due = identity;
  retire(due);
  if (due != identity) RETURN_IF_ERROR(witness.UpdateIdentity(retire).status());
  RETURN_IF_ERROR(moves::CheckPairing(*pairing, identity));
  return identity.id;
}

// Only now, after the witness has moved, do rows get the tags that vouch for the move.
absl::Status Operation::WriteRows(Description& what) {
  LockingTables& rows = transaction_->rows();
  ApprovalTable& approvals = transaction_->approvals();
  AuditEvent event = what.event.value_or(AuditEvent());
  if (what.then != nullptr) RETURN_IF_ERROR(what.then(rows, event.detail));
  if (const auto& batch = what.batch)
    rows.RecordBatch(*batch_key_, batch->after, batch->entries, batch->quotas);
  for (const LockedVersion& locked : versions_) {
    std::vector<LedgerEntry> gaps;
    gaps.reserve(locked.state_.gaps.size());
    for (const Gap& gap : locked.state_.gaps)
      gaps.push_back(EntryFor(gap, event.caller, locked.package_));
    if (locked.changed()) rows.SaveVersion(locked.key(), locked.row_, gaps);
  }

  if (what.auto_promotes.has_value()) {
    RETURN_IF_ERROR(approvals.SavePromotionApprovers(
        event.ref.key, *what.auto_promotes ? approvers_ : Approvers()));
  }
  for (const ApprovalRequest& request : what.requests) RETURN_IF_ERROR(approvals.Update(request));
  if (!what.opened.empty()) RETURN_IF_ERROR(approvals.Insert(what.opened));
  for (const ApprovalRequest& request : what.opened)
    AddEvent(EventAbout(request, "RequestApproval", request.subject.requester));
  if (what.policy.has_value()) transaction_->events().SaveLastPolicy(*what.policy);
  if (what.event.has_value()) AddEvent(std::move(event));
  return absl::OkStatus();
}

void Operation::AddEvent(AuditEvent event) {
  LK_CHECK(stage_ == Stage::kEvents);
  event.caller = RecordedCaller(event.caller);
  event.number = last_event_ += event.span;
  event.at = absl::Now();
  transaction_->events().Insert(event);
  has_events_ = true;
}

// If the commit then fails, they are void, as they would be after a restore.
absl::Status Operation::CloseRequests(const Description& what) {
  for (const ApprovalRequest& request : what.requests) {
    if (request.stage == ApprovalStage::kOpen) continue;
    ASSIGN_OR_RETURN(const bool first, parts_.witness.CloseApproval(request.id));
    if (first) continue;
    return Error(request.stage == ApprovalStage::kUsed ? Reason::kDatabaseUnavailable
                                                       : Reason::kApprovalClosed,
                 "another database has just used or denied approval request ",
                 ApprovalIdText(request.id), ". Check that only one primary is running.");
  }
  return absl::OkStatus();
}

absl::Status Operation::Commit() {
  answered_ = Instant::Now();
  absl::Status committed = transaction_->Commit();
  if (committed.ok() || !locked_at_.has_value()) return committed;
  const VersionRef ref =
      versions_.empty() ? last_locked_.value_or(VersionRow()).ref : versions_.front().row_.ref;
  return BlameSlowWitness(answered_ - *locked_at_, parts_.observer.Noted(ref, committed));
}

// The database ends a transaction that idles, which is not its fault if the witness kept it
// waiting.
absl::Status Operation::BlameSlowWitness(absl::Duration waited, absl::Status status) const {
  // The database starts counting a little earlier.
  if (!absl::IsUnavailable(status) || waited < parts_.options.stall_timeout * 0.9) return status;
  return Error(Reason::kWitnessUnavailable, "the witness took ",
               absl::FormatDuration(absl::Trunc(waited, absl::Milliseconds(1))),
               " to answer, and the database does not wait that long. Check the witness's disk and "
               "network, or raise --stall-timeout.");
}

void Operation::Announce(const Description& what) {
  transaction_.reset();
  if (what.batch.has_value()) {
    parts_.observer.BatchCommitted(what.batch->entries.size(), answered_ - asked_,
                                   answered_.Elapsed());
    const MutexLock lock(operations_.mutex_);
    uint64_t& remembered = operations_.remembered_[batch_key_->fingerprint];
    remembered = std::max(remembered, what.batch->after.next_leaf);
    return;
  }
  for (const LockedVersion& locked : versions_) Announce(locked);
  // The operation is done whatever happens here, and the next event's number makes up for this one.
  const absl::Status told =
      has_events_ ? parts_.witness.RaiseLastEvent(last_event_) : absl::OkStatus();
  if (!told.ok()) parts_.observer.Report(Event::kBackgroundFailed, {}, told.message());
  if (adds_) operations_.generate_now.Ring();
}

void Operation::Announce(const LockedVersion& locked) const {
  Observer& observer = parts_.observer;
  const VersionRow& row = locked.row_;
  parts_.catalog.NoteCounters(row.ref.key, row.id, row.next_leaf, row.skipped);
  for (const Gap& gap : locked.state_.gaps) {
    if (gap.cause == Gap::kGivenUp || gap.IsOtherSites()) continue;
    if (gap.cause == Gap::kWasted) observer.LeavesWasted(gap.count);
    observer.Report(
        gap.cause == Gap::kLost ? Event::kRollbackSeen : Event::kLeavesSkipped, row.ref,
        absl::StrCat("skipped ", gap.count, " leaves that the witness had granted, from ",
                     gap.first, " to ", gap.first + gap.count - 1));
  }
  if (row.failed() && !locked.stored_.failed())
    observer.Report(Event::kGenerationFailed, row.ref, row.failure);
  if (!row.erased()) return;
  parts_.forget_trees(row.id);
  parts_.versions.EvictIf([&](const OpenVersion& key) { return key.id == row.id; });
}

}  // namespace leafkeep
