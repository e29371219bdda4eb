#include "storage/approvals/approval_moves.h"

#include <algorithm>
#include <set>
#include <utility>

namespace leafkeep::moves {
namespace {

using enum ApprovalState;

// A request from further in the future was opened under a wrong clock, and might never expire.
constexpr absl::Duration kClockSkew = absl::Hours(1);

absl::Time EndOf(const ApprovalCase& it) {
  return std::min(it.request.expires, it.request.opened + it.quorum.life);
}

Approvers ThoseWhoCount(const ApprovalCase& it) {
  Approvers counted;
  std::set<std::string_view> seen = {it.request.subject.requester};
  for (const std::string& approver : it.request.approvers) {
    if (seen.insert(approver).second && it.quorum.may_approve(approver)) {
      counted.push_back(approver);
    }
  }
  return counted;
}

absl::Status CheckRight(const ApprovalCase& it, std::string_view approver) {
  if (it.quorum.may_approve(approver)) return absl::OkStatus();
  return Error(Reason::kNotAllowed, "\"", approver,
               R"(" needs the right "approve" on this key. Ask the operator for a rule.)");
}

absl::Status CheckOpen(const ApprovalCase& it) {
  const ApprovalState state = StateOf(it);
  if (IsOpen(state)) return absl::OkStatus();
  const std::string request = "approval request " + ApprovalIdText(it.request.id);
  constexpr std::string_view kAdvice = " Repeating its call opens a new one.";
  if (state == kDamaged) {
    return Error(Reason::kStateCorrupt, request, " was damaged or edited.", kAdvice);
  }
  return Error(Reason::kApprovalClosed, request,
               state == kUsed      ? " has been used."
               : state == kDenied  ? " has been denied."
               : state == kExpired ? " has expired."
                                   : " is void, after a restore or a change of witness.",
               kAdvice);
}

}  // namespace

ApprovalState StateOf(const ApprovalCase& it) {
  const ApprovalRequest& request = it.request;
  if (!request.tag_valid) return kDamaged;
  if (request.stage == ApprovalStage::kUsed) return kUsed;
  if (request.stage == ApprovalStage::kDenied) return kDenied;
  if (request.closed) return kVoid;
  // Only the witness beside which it was opened can tell that it was not closed.
  if (request.witness != it.witness) return kVoid;
  if (it.now >= EndOf(it) || it.now + kClockSkew < request.opened) return kExpired;
  return ThoseWhoCount(it).size() >= it.quorum.count ? kApproved : kWaiting;
}

ApprovalInfo InfoOf(const ApprovalCase& it) {
  ApprovalInfo info{it.request, StateOf(it), it.quorum.count};
  info.request.expires = EndOf(it);
  if (IsOpen(info.state)) info.request.approvers = ThoseWhoCount(it);
  return info;
}

ApprovalCase Open(int64_t id, Subject subject, Quorum quorum, uint64_t witness, absl::Time now) {
  ApprovalRequest request{.id = id,
                          .subject = std::move(subject),
                          .witness = witness,
                          .opened = now,
                          .expires = now + quorum.life,
                          .tag_valid = true};
  if (const auto& content = request.subject.content)
    request.content_hash = ToBytes(Sha256Of({*content}));
  return {std::move(request), std::move(quorum), witness, now};
}

absl::Status Approve(ApprovalCase& it, std::string_view approver, bool checked) {
  RETURN_IF_ERROR(CheckRight(it, approver));
  Approvers& approvers = it.request.approvers;
  const bool repeat = std::ranges::count(approvers, approver) > 0;
  if (repeat && StateOf(it) == kUsed) return absl::OkStatus();
  RETURN_IF_ERROR(CheckOpen(it));
  if (approver == it.request.subject.requester) {
    return Error(Reason::kNotAllowed,
                 "this is your own approval request. Ask others to approve it.");
  }
  if (!repeat) approvers.emplace_back(approver);
  Approvers& checkers = it.request.checkers;
  if (checked && std::ranges::count(checkers, approver) == 0) checkers.emplace_back(approver);
  return absl::OkStatus();
}

absl::Status Deny(ApprovalCase& it, const Denial& denial) {
  if (!denial.administers && denial.caller != it.request.subject.requester) {
    RETURN_IF_ERROR(CheckRight(it, denial.caller));
  }
  if (StateOf(it) == kDenied) return absl::OkStatus();
  RETURN_IF_ERROR(CheckOpen(it));
  it.request.stage = ApprovalStage::kDenied;
  it.request.denier = denial.caller;
  it.request.reason = denial.reason;
  return absl::OkStatus();
}

bool Use(ApprovalCase& it, const Digest& binding) {
  if (it.request.subject.Binding() != binding || StateOf(it) != kApproved) return false;
  it.request.approvers = ThoseWhoCount(it);
  it.request.stage = ApprovalStage::kUsed;
  return true;
}

std::optional<ApprovalRequest> UseOne(std::span<ApprovalCase> cases, const Digest& binding) {
  for (ApprovalCase& it : cases) {
    if (Use(it, binding)) return it.request;
  }
  return std::nullopt;
}

}  // namespace leafkeep::moves
