// The life of an approval request: every change to one, and every decision from one.
//
// Each function is pure. Its caller holds the request's row. After Use or Deny it closes the
// request at the witness, and commits only if nobody had closed it before. So no restore, edit or
// second database can bring a request back.

#ifndef LEAFKEEP_STORAGE_APPROVALS_APPROVAL_MOVES_H_
#define LEAFKEEP_STORAGE_APPROVALS_APPROVAL_MOVES_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "storage/approvals/approval.h"

namespace leafkeep {

// A request, and all else that decides what it is worth.
struct ApprovalCase {
  ApprovalRequest request;
  Quorum quorum;         // As the policy is now.
  uint64_t witness = 0;  // The id of the witness in use.
  absl::Time now;        // By the daemon's clock, which the database cannot set.
};

namespace moves {

// Decisions.

ApprovalState StateOf(const ApprovalCase& it);
ApprovalInfo InfoOf(const ApprovalCase& it);

// Changes.

ApprovalCase Open(int64_t id, Subject subject, Quorum quorum, uint64_t witness, absl::Time now);
// A repeat of either, as after a lost reply, succeeds and changes nothing.
absl::Status Approve(ApprovalCase& it, std::string_view approver, bool checked = false);
absl::Status Deny(ApprovalCase& it, const Denial& denial);
// Uses the request up, if it is approved and for this very call. Its approvers are then those who
// counted.
bool Use(ApprovalCase& it, const Digest& binding);
// The same for the first that will do, which it returns.
std::optional<ApprovalRequest> UseOne(std::span<ApprovalCase> cases, const Digest& binding);

}  // namespace moves

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_APPROVALS_APPROVAL_MOVES_H_
