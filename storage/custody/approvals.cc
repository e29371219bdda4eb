// The operations on requests for approval: opening, approving and denying them.

#include "storage/custody/approvals.h"

#include <algorithm>
#include <map>
#include <span>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/time/clock.h"
#include "proto/api_limits.h"
#include "proto/approval_id.h"
#include "storage/custody/operation.h"

namespace leafkeep {
namespace {

absl::Status Required(const ApprovalCase& it) {
  const ApprovalInfo info = moves::InfoOf(it);
  const std::string id = ApprovalIdText(it.request.id);
  return WithApprovalId(Error(Reason::kApprovalRequired, "request ", id, " has ",
                              info.request.approvers.size(), " of the ", info.required,
                              " approvals that this call needs. Nothing was spent or "
                              "changed. Once others have run `leafkeep approval approve ",
                              id, "`, repeat the call."),
                        id);
}

absl::Status TooManyOpen() {
  return Error(Reason::kQuotaExceeded, "this caller has ", kMaxOpenApprovals,
               " requests for approval open, which is the most. Have some used or denied; "
               "`leafkeep approval list` shows them.");
}

absl::StatusOr<ApprovalInfo> Change(Operations& operations, int64_t id, std::string_view method,
                                    std::string_view approver,
                                    absl::FunctionRef<absl::Status(ApprovalCase&)> move) {
  Operation operation = operations.Begin();
  ASSIGN_OR_RETURN(std::vector<ApprovalCase> cases,
                   operation.ReadRequests({.id = id, .lock = true}));
  if (cases.empty()) return NoSuchApproval(id);
  ApprovalCase& it = cases.front();
  const ApprovalRequest before = it.request;
  RETURN_IF_ERROR(move(it));
  const ApprovalRequest& after = it.request;
  if (after.stage == before.stage && after.approvers == before.approvers) return moves::InfoOf(it);
  RETURN_IF_ERROR(operation.Perform({.approval = ApprovalNeed::None(),
                                     .event = EventAbout(after, method, approver),
                                     .requests = {after}}));
  operations.sweep_now.Ring();  // It counts those that wait.
  return moves::InfoOf(it);
}

}  // namespace

absl::StatusOr<std::vector<absl::Status>> Operations::AskForApprovals(
    std::span<const Subject> subjects) {
  std::vector<std::string> requesters(subjects.size());
  std::ranges::transform(subjects, requesters.begin(), &Subject::requester);
  Operation operation = Begin();
  // It also keeps two replicas from opening the same request, or one too many.
  RETURN_IF_ERROR(operation.LockEvents());
  ASSIGN_OR_RETURN(const WitnessId witness, operation.CheckPairing());
  ASSIGN_OR_RETURN(const auto cases,
                   operation.ReadRequests({.open = true, .requesters = requesters}));

  std::map<std::string, std::map<Digest, ApprovalCase>> open;  // By requester, then by binding.
  for (const ApprovalCase& it : cases) {
    const Subject& subject = it.request.subject;
    if (IsOpen(moves::StateOf(it))) open[subject.requester].emplace(subject.Binding(), it);
  }
  std::vector<ApprovalRequest> opened;
  std::vector<absl::Status> errors;
  for (const Subject& subject : subjects) {
    std::map<Digest, ApprovalCase>& own = open[subject.requester];
    const Digest binding = subject.Binding();
    if (!own.contains(binding) && own.size() < kMaxOpenApprovals) {
      const Quorum quorum = options().quorum_for(subject.ref.key, subject.kind());
      own[binding] = moves::Open(RandomId(), subject, quorum, witness, absl::Now());
      opened.push_back(own[binding].request);
    }
    errors.push_back(own.contains(binding) ? Required(own[binding]) : TooManyOpen());
  }
  RETURN_IF_ERROR(operation.Perform({.approval = ApprovalNeed::None(), .opened = opened}));
  if (!opened.empty()) sweep_now.Ring();  // It counts them.
  return errors;
}

absl::StatusOr<std::vector<ApprovalInfo>> Approvals::List(ApprovalPosition after, size_t count,
                                                          bool ended) {
  ASSIGN_OR_RETURN(const auto cases, operations_.Begin().ReadRequests(
                                         {.open = !ended, .count = count, .after = after}));
  std::vector<ApprovalInfo> infos(cases.size());
  std::ranges::transform(cases, infos.begin(), moves::InfoOf);
  return infos;
}

absl::StatusOr<ApprovalInfo> Approvals::Get(int64_t id) {
  ASSIGN_OR_RETURN(const auto cases,
                   operations_.Begin().ReadRequests({.id = id, .with_content = true}));
  if (cases.empty()) return NoSuchApproval(id);
  ApprovalInfo info = moves::InfoOf(cases.front());
  if (!IsOpen(info.state)) info.request.subject.content.reset();
  return info;
}

absl::StatusOr<ApprovalInfo> Approvals::Grant(int64_t id, std::string_view approver, View digest) {
  return Change(operations_, id, "GrantApproval", approver, [&](ApprovalCase& it) {
    RETURN_IF_ERROR(moves::Approve(it, approver));
    if (digest.empty() || Equal(digest, it.request.subject.digest)) return absl::OkStatus();
    return Error(Reason::kChecksumMismatch, "request ", ApprovalIdText(id),
                 " is for another message, and was not approved.");
  });
}

absl::StatusOr<ApprovalInfo> Approvals::Deny(int64_t id, std::string_view approver) {
  return Change(operations_, id, "DenyApproval", approver,
                [&](ApprovalCase& it) { return moves::Deny(it, approver); });
}

}  // namespace leafkeep
