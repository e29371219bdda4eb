// The operations on approval requests: opening, approving and denying them.

#include "storage/custody/approvals.h"

#include <algorithm>
#include <map>
#include <optional>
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
  return WithApprovalId(Error(Reason::kApprovalRequired, "approval request ", id, " has ",
                              info.request.approvers.size(), " of the ", info.required,
                              " approvals that this call needs. Nothing was spent or "
                              "changed. Once others have run `leafkeep approval approve ",
                              id, "`, repeat the call."),
                        id);
}

// Counts the open requests, so that no more are opened than the limits allow.
class OpenCount {
 public:
  // The rows' own word will do while all of `subjects` fit. Near a limit each row is judged, so
  // that one which is void or edited takes no room.
  static absl::StatusOr<OpenCount> Before(std::span<const Subject> subjects, Operation& operation) {
    ASSIGN_OR_RETURN(OpenCounts counts, operation.CountOpenRequests());
    OpenCount trial(counts);
    const auto fits = [&](const Subject& it) { return trial.AddOneOf(it.requester).ok(); };
    if (!std::ranges::all_of(subjects, fits)) {
      ASSIGN_OR_RETURN(const auto cases, operation.ReadRequests({.open = true}));
      counts.clear();
      for (const ApprovalCase& it : cases) {
        if (IsOpen(moves::StateOf(it))) ++counts[it.request.subject.requester];
      }
    }
    return OpenCount(std::move(counts));
  }

  absl::Status AddOneOf(const std::string& requester) {
    const auto too_many = [](const auto&... who_has) {
      return Error(
          Reason::kQuotaExceeded, who_has...,
          " approval requests open, which is the limit. Repeat the calls that are approved, or "
          "withdraw some with `leafkeep approval deny`. `leafkeep approval list` shows them.");
    };
    if (by_requester_[requester] >= kMaxOpenApprovals)
      return too_many("this caller has ", kMaxOpenApprovals);
    if (all_ >= kMaxOpenApprovalsInAll)
      return too_many("all callers together have ", kMaxOpenApprovalsInAll);
    ++all_;
    ++by_requester_[requester];
    return absl::OkStatus();
  }

 private:
  explicit OpenCount(OpenCounts counts) : by_requester_(std::move(counts)) {
    for (const auto& [requester, count] : by_requester_) all_ += count;
  }

  size_t all_ = 0;
  OpenCounts by_requester_;
};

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
  if (after.stage == before.stage && after.approvers == before.approvers &&
      after.checkers == before.checkers)
    return moves::InfoOf(it);
  RETURN_IF_ERROR(operation.Perform({.approval = ApprovalNeed::None(),
                                     .event = EventAbout(after, method, approver),
                                     .requests = {after}}));
  operations.sweep_now.Ring();  // It counts those that wait.
  return moves::InfoOf(it);
}

}  // namespace

absl::StatusOr<std::vector<absl::Status>> Operations::AskForApprovals(
    std::span<const Subject> subjects) {
  std::vector<Digest> bindings(subjects.size());
  std::ranges::transform(subjects, bindings.begin(), &Subject::Binding);
  Operation operation = Begin();
  // It also keeps two replicas from opening the same request, or one too many.
  RETURN_IF_ERROR(operation.LockEvents());
  ASSIGN_OR_RETURN(const WitnessId witness, operation.CheckPairing());
  ASSIGN_OR_RETURN(const auto alike, operation.ReadRequests({.open = true, .bindings = bindings}));
  std::map<Digest, ApprovalCase> open;
  for (const ApprovalCase& it : alike) {
    if (IsOpen(moves::StateOf(it))) open.emplace(it.request.subject.Binding(), it);
  }

  std::optional<OpenCount> count;  // A call that is only repeated needs none.
  std::vector<ApprovalRequest> opened;
  std::vector<absl::Status> errors;
  for (const Subject& subject : subjects) {
    const Digest binding = subject.Binding();
    if (!open.contains(binding)) {
      if (!count.has_value()) {
        ASSIGN_OR_RETURN(count, OpenCount::Before(subjects, operation));
      }
      if (absl::Status room = count->AddOneOf(subject.requester); !room.ok()) {
        errors.push_back(std::move(room));
        continue;
      }
      const Quorum quorum = options().quorum_for(subject.ref.key, subject.kind());
      open[binding] = moves::Open(RandomId(), subject, quorum, witness, absl::Now());
      opened.push_back(open[binding].request);
    }
    errors.push_back(Required(open[binding]));
  }
  RETURN_IF_ERROR(operation.Perform({.approval = ApprovalNeed::None(), .opened = opened}));
  if (!opened.empty()) sweep_now.Ring();  // It counts them.
  return errors;
}

absl::StatusOr<std::vector<ApprovalInfo>> Approvals::List(const Filter& filter,
                                                          ApprovalPosition after, size_t count) {
  ASSIGN_OR_RETURN(const auto cases,
                   operations_.Begin().ReadRequests({.open = !filter.ended,
                                                     .key = filter.key,
                                                     .requester = filter.requester,
                                                     .count = count,
                                                     .after = after}));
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
    RETURN_IF_ERROR(moves::Approve(it, approver, /*checked=*/!digest.empty()));
    if (digest.empty() || Equal(digest, it.request.subject.digest)) return absl::OkStatus();
    return Error(Reason::kChecksumMismatch, "approval request ", ApprovalIdText(id),
                 " is for another message, and was not approved.");
  });
}

absl::StatusOr<ApprovalInfo> Approvals::Deny(int64_t id, const Denial& denial) {
  if (denial.reason.size() > kMaxReasonSize) {
    return Error(Reason::kBadRequest, "the reason may have ", kMaxReasonSize,
                 " bytes. Shorten it.");
  }
  return Change(operations_, id, "DenyApproval", denial.caller,
                [&](ApprovalCase& it) { return moves::Deny(it, denial); });
}

}  // namespace leafkeep
