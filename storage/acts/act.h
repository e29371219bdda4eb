// One administrative act: the approval that it may need, and the event that records it.

#ifndef LEAFKEEP_STORAGE_ACTS_ACT_H_
#define LEAFKEEP_STORAGE_ACTS_ACT_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "storage/acts/approval_gate.h"
#include "storage/acts/event_writer.h"
#include "storage/custody/locked_version.h"

namespace leafkeep {

// Its steps come in this order: the act's own locks and checks, Approve if it is guarded, Begin,
// the moves, and Commit. It owns the act's transaction.
class Act {
 public:
  // `caller` is empty for what the daemon does by itself.
  Act(Custody& custody, const std::string& key, std::string_view method, std::string_view caller);

  sql::Transaction& transaction() { return transaction_; }
  // How many approvals the policy wants for the guarded acts on this key.
  size_t approvals_needed() const { return approvals_needed_; }

  // Takes the approval of exactly this act, or else ends the transaction with APPROVAL_REQUIRED.
  // Nothing may have been written in it. The method and the requester are filled in here.
  absl::Status Approve(Subject subject);
  // Once Approve has succeeded.
  const Approvers& approvers() const { return approvers_; }

  absl::Status Begin();
  // Once Begin has succeeded.
  const Tagger& tagger() const { return events_->tagger(); }

  // Each commits the event with `writes`. The first also writes the version's row.
  absl::Status Commit(LockedVersion& locked, std::string detail,
                      std::vector<sql::Statement> writes = {});
  absl::Status Commit(std::string detail, std::vector<sql::Statement> writes);

 private:
  absl::Status Conclude(std::string detail, std::vector<sql::Statement>& writes);

  Custody& custody_;
  const std::string caller_;
  const size_t approvals_needed_;
  sql::Transaction transaction_;
  AuditEvent event_;
  Approvers approvers_;
  std::optional<ApprovalGate> gate_;
  std::optional<EventWriter> events_;
};

// The start of the subject of an act on this version.
Subject SubjectOf(const OpenVersion& key);
// Ties the subject to the present state of a reconciled version that is unconfirmed. Both stores
// may have gone back, and brought back a request that was used or denied.
absl::Status BindIfUnconfirmed(const LockedVersion& locked, Subject& subject);

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_ACTS_ACT_H_
