#include "storage/custody/policy_changes.h"

#include <algorithm>
#include <iterator>

#include "storage/custody/operation.h"

namespace leafkeep {
namespace {

std::string DigestField(const PolicySummary& policy) {
  return "sha256=" + (policy.sha256.empty() ? "none" : policy.sha256);
}

// A changed entry is one that is removed and one that is added. Approval rules sort first, so they
// are the last to be left out.
std::string ChangesFrom(const PolicySummary& old, const PolicySummary& policy) {
  std::set<std::string> changed;
  std::ranges::set_symmetric_difference(old.entries, policy.entries,
                                        std::inserter(changed, changed.end()));
  std::string text;
  size_t left_out = 0;
  for (const std::string& entry : changed) {
    constexpr size_t kRoomForTheRest = 256;
    if (text.size() + entry.size() + kRoomForTheRest > kMaxEventDetailSize) {
      ++left_out;
    } else {
      absl::StrAppend(&text, policy.entries.contains(entry) ? "; added " : "; removed ", entry);
    }
  }
  if (left_out > 0) absl::StrAppend(&text, "; and ", left_out, " more changes");
  return text;
}

}  // namespace

absl::Status RecordPolicy(Operations& operations, const PolicySummary& policy) {
  Operation operation = operations.Begin();
  RETURN_IF_ERROR(operation.LockEvents());
  ASSIGN_OR_RETURN(const std::vector<AuditEvent> last,
                   operation.events().Read({.last_of_method = kPolicyChanged}));
  if (last.empty() && policy.sha256.empty()) return absl::OkStatus();  // There never was one.
  // The row counts only if it is the last event's, since an older one could have been put back.
  const auto is_last = [&](const PolicySummary& one) {
    return !last.empty() && last[0].tag_valid && last[0].detail.starts_with(DigestField(one));
  };
  if (is_last(policy)) return absl::OkStatus();
  RETURN_IF_ERROR(operation.CheckPairing().status());
  ASSIGN_OR_RETURN(const std::optional<PolicySummary> old, operation.events().ReadLastPolicy());
  const bool known = old.has_value() && is_last(*old);
  const std::string detail =
      absl::StrCat(DigestField(policy), known ? "" : "; no earlier policy is on record",
                   ChangesFrom(known ? *old : PolicySummary(), policy));
  return operation.Perform({.approval = ApprovalNeed::None(),
                            .event = EventOf(kPolicyChanged, "", {}, detail),
                            .policy = policy});
}

}  // namespace leafkeep
