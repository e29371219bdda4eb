// What a caller tells Operation to do. It says nothing about the order.

#ifndef LEAFKEEP_STORAGE_CUSTODY_DESCRIPTION_H_
#define LEAFKEEP_STORAGE_CUSTODY_DESCRIPTION_H_

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "storage/approvals/approval.h"
#include "storage/events/audit_event.h"
#include "storage/rules/key_rules.h"
#include "storage/tables/tables.h"
#include "storage/types/policy_summary.h"

namespace leafkeep {

// Whether an operation needs approval. It has no default, so a description without it does not
// compile.
class ApprovalNeed {
 public:
  // For what only stops a key, and for what the operator or the daemon does, who have no identity.
  static ApprovalNeed None() { return {std::nullopt, {}}; }
  // It does if the policy guards the key, and moves::NeedsApproval. By default, approvers agree to
  // the event on the one version that is locked.
  static ApprovalNeed ByEffect(Effect effect = {}, Subject subject = {}) {
    return {effect, std::move(subject)};
  }
  // For a batch, where the policy is asked for each leaf. Description::requests has those it used.
  static ApprovalNeed ForEachLeaf() { return None(); }

 private:
  friend class Operation;
  ApprovalNeed(std::optional<Effect> effect, Subject subject)
      : effect_(effect), subject_(std::move(subject)) {}

  std::optional<Effect> effect_;
  Subject subject_;
};

// The leaves that a batch is to spend.
struct Batch {
  const Standing& after;
  std::span<const LedgerEntry> entries;
  const Quotas& quotas;
};

struct Description {
  ApprovalNeed approval;
  // Its caller is named as in the policy, or is empty for the operator and the daemon.
  std::optional<AuditEvent> event;
  // For each version that is locked.
  std::function<absl::Status(VersionState&)> move;
  // For rows or a detail of the event that depend on the outcome. The witness has been written.
  std::function<absl::Status(WritableTables& rows, std::string& detail)> then;

  // Few operations need any of the rest.

  std::optional<Batch> batch;
  // Records who approved that the event's key promotes by itself, or forgets it.
  std::optional<bool> auto_promotes;

  std::optional<PolicySummary> policy;  // That the event tells of.

  std::vector<ApprovalRequest> opened;
  std::vector<ApprovalRequest> requests;  // That are locked, and that a move has changed.
  std::vector<int64_t> voided;            // Requests that only the witness is to close.

  // For the witness alone.
  std::function<void(WitnessIdentity&)> identity;
  VersionNumbers numbers;                              // Each is claimed unless it is taken.
  std::map<Digest, std::function<void(Mark&)>> marks;  // Of versions whose rows are not locked.
};

static_assert(!std::is_default_constructible_v<ApprovalNeed>);

inline AuditEvent EventOf(std::string_view method, std::string_view caller = "",
                          VersionRef ref = {}, std::string detail = "") {
  return {std::string(method), std::string(caller), std::move(ref), std::move(detail)};
}

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_CUSTODY_DESCRIPTION_H_
