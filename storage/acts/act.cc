#include "storage/acts/act.h"

#include <algorithm>

#include "storage/tables/ledger_rows.h"

namespace leafkeep {

Act::Act(Custody& custody, const std::string& key, std::string_view method, std::string_view caller)
    : custody_(custody),
      caller_(caller),
      approvals_needed_(custody.options.quorum_for(key, Guarded::kAdmin).count),
      transaction_(custody.database),
      event_{.method = std::string(method), .caller = RecordedCaller(caller), .ref = {key}} {}

absl::Status Act::Approve(Subject subject) {
  subject.method = event_.method;
  subject.requester = caller_;
  const Digest binding = subject.Binding();
  ASSIGN_OR_RETURN(ApprovalGate gate, ApprovalGate::Lock(custody_, transaction_, {&binding, 1}));
  if (const ApprovalRequest* used = gate_.emplace(std::move(gate)).Use(binding)) {
    approvers_ = used->approvers;
    event_.approval_id = used->id;
    event_.approvers = RecordedCallers(approvers_);
    return absl::OkStatus();
  }
  const Petition petition{std::move(subject)};
  ASSIGN_OR_RETURN(const auto errors, AskForApprovals(custody_, transaction_, {&petition, 1}));
  return errors.front();
}

absl::Status Act::Begin() {
  ASSIGN_OR_RETURN(EventWriter events, EventWriter::Lock(custody_, transaction_));
  events_.emplace(std::move(events));
  return absl::OkStatus();
}

absl::Status Act::Commit(LockedVersion& locked, std::string detail,
                         std::vector<sql::Statement> writes) {
  event_.ref = locked.row().ref;
  RETURN_IF_ERROR(Conclude(std::move(detail), writes));
  RETURN_IF_ERROR(locked.Commit(caller_, events_->WithEvents(std::move(writes))));
  events_->Announce();
  return absl::OkStatus();
}

absl::Status Act::Commit(std::string detail, std::vector<sql::Statement> writes) {
  RETURN_IF_ERROR(Conclude(std::move(detail), writes));
  return events_->Commit(std::move(writes));
}

absl::Status Act::Conclude(std::string detail, std::vector<sql::Statement>& writes) {
  LK_CHECK(events_.has_value());
  if (gate_.has_value()) {
    ASSIGN_OR_RETURN(std::vector<sql::Statement> used, gate_->Close());
    std::ranges::move(used, std::back_inserter(writes));
  }
  event_.detail = std::move(detail);
  events_->Add(event_);
  return absl::OkStatus();
}

Subject SubjectOf(const OpenVersion& key) {
  return {.ref = key.ref, .fingerprint = key.fingerprint, .algorithm = key.algorithm.info().name};
}

absl::Status BindIfUnconfirmed(const LockedVersion& locked, Subject& subject) {
  if (moves::IsConfirmed(locked.state()) || locked.row().erased()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const std::string stamps, locked.Stamps());
  absl::StrAppend(&subject.detail, subject.detail.empty() ? "" : " ", "stamps=", stamps);
  return absl::OkStatus();
}

}  // namespace leafkeep
