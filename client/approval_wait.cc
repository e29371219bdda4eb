#include "client/approval_wait.h"

#include <algorithm>

#include "absl/strings/escaping.h"
#include "absl/time/clock.h"
#include "client/errors.h"
#include "client/retry_policy.h"

namespace leafkeep::client {
namespace {

constexpr absl::Duration kFirstPause = absl::Milliseconds(100);
constexpr absl::Duration kLongestPause = absl::Seconds(1);

}  // namespace

bool ApprovalWait::Expect(const absl::Status& failure) {
  if (failure.ok() || start_.Elapsed() >= options_.wait_for_approval) return false;
  const std::string id = ApprovalIdOf(failure);
  if (id.empty()) return false;
  if (told_.insert(id).second && options_.on_approval_wait) options_.on_approval_wait(id);
  return true;
}

absl::Status ApprovalWait::Await(const absl::Status& failure) const {
  const std::string id = ApprovalIdOf(failure);
  for (absl::Duration pause = kFirstPause;; pause = std::min(2 * pause, kLongestPause)) {
    absl::SleepFor(std::min(pause, options_.wait_for_approval - start_.Elapsed()));
    const absl::StatusOr<v1::Approval> request = look_up_(id);
    // The repeat of the call tells how things stand: after a restore, it opens a new request.
    if (absl::IsNotFound(request.status())) return absl::OkStatus();
    if (!request.ok() && !IsPassing(request.status())) return request.status();

    const v1::ApprovalState state = request.ok() ? request->state() : v1::APPROVAL_STATE_WAITING;
    if (state == v1::APPROVAL_STATE_DENIED) {
      return Error(
          Reason::kApprovalClosed, "approval request ", id,
          request->denied_by() == request->caller() ? " was withdrawn by " : " was denied by ",
          request->denied_by(),
          request->reason().empty()
              ? ""
              : absl::StrCat(": \"", absl::Utf8SafeCEscape(request->reason()), "\""),
          ". Nothing was spent or changed.");
    }
    if (state == v1::APPROVAL_STATE_EXPIRED) {
      return Error(Reason::kApprovalClosed, "approval request ", id,
                   " expired before it was approved. Repeating the call opens a new one.");
    }
    if (state != v1::APPROVAL_STATE_WAITING || start_.Elapsed() >= options_.wait_for_approval) {
      return absl::OkStatus();
    }
  }
}

}  // namespace leafkeep::client
