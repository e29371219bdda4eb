#include "storage/ledger/batch.h"

#include <algorithm>
#include <chrono>
#include <optional>
#include <set>
#include <string_view>
#include <utility>

#include "base/lock_wait.h"
#include "core/framing.h"
#include "proto/api_limits.h"
#include "storage/custody/operation.h"

namespace leafkeep {
namespace {

// Each further attempt follows a catch-up. Only a second database on this witness causes many.
constexpr int kMaxAttempts = 8;
constexpr int kMaxLateAttempts = 3;

absl::Status CheckTags(const OpenVersion& key, const std::vector<LedgerEntry>& entries) {
  for (const LedgerEntry& entry : entries) {
    if (entry.tag_valid && entry.kind == EntryKind::kSigned) continue;
    return Error(Reason::kStateCorrupt, "the ledger row for leaf ", entry.leaf, " of ",
                 Describe(key.ref), " was damaged or edited. Run `leafkeep audit check`.");
  }
  return absl::OkStatus();
}

// One try at a batch.
class Attempt {
 public:
  Attempt(Operations& operations, const std::shared_ptr<const OpenVersion>& key, Breaker& breaker)
      : operations_(operations), key_(key), breaker_(breaker), operation_(operations.Begin()) {}

  // Returns nothing if the batch must start again.
  absl::StatusOr<std::optional<BatchResult>> Run(bool must_be_primary,
                                                 std::span<const Claim> claims) {
    ASSIGN_OR_RETURN(BatchStart start, Lock(claims));
    if (!start.row.has_value() || (must_be_primary && !start.row->primary()))
      return BatchResult{.stale = true};
    const VersionRow& row = *start.row;
    RETURN_IF_ERROR(row.CheckEnabled());
    RETURN_IF_ERROR(operations_.observer().Noted(row.ref, CheckTags(*key_, start.earlier)));

    ASSIGN_OR_RETURN(Allotment::TakeApproval take_approval, LockApprovals(claims));
    Allotment allotment(row, key_->usage(), start.earlier, std::move(start.quotas),
                        std::move(take_approval));
    BatchResult result{.row = row};
    for (const Claim& claim : claims) result.outcomes.push_back(allotment.Decide(claim));
    result.row.next_leaf = allotment.next_leaf();
    const size_t count = allotment.fresh().size();
    if (count > 0 &&
        moves::MayAskForGrant(row, start.witness, operations_.Remembered(key_->fingerprint))) {
      ASSIGN_OR_RETURN(const bool spent,
                       Spend({row.id, row.next_leaf, count},
                             {result.row, allotment.fresh(), allotment.quotas()}));
      if (spent) return result;
      if (late()) return std::nullopt;  // The connection to the witness is there now.
    }

    // No grant. Even replays go ahead only if the witness agrees with the row.
    ASSIGN_OR_RETURN(const LockedVersion* locked,
                     operation_.Open(Operation::Start::kReconciled, key_));
    RETURN_IF_ERROR(operation_.CatchUp());
    if (locked->changed()) return std::nullopt;
    RETURN_IF_ERROR(moves::CheckMark(locked->state()));
    if (count > 0) return std::nullopt;
    // The rows to replay may be from a commit that no standby confirmed. Taking the lock was a
    // write, so this commit waits for the standby, which then has them too. A quota's row may have
    // had its date put right.
    if (std::ranges::any_of(result.outcomes, &absl::StatusOr<Allotted>::ok) ||
        !allotment.quotas().empty()) {
      RETURN_IF_ERROR(operation_.Perform({ApprovalNeed::None()}));
    }
    return result;
  }

  bool late() const { return operation_.late(); }

 private:
  absl::StatusOr<BatchStart> Lock(std::span<const Claim> claims) {
    std::vector<View> retry_keys;
    std::set<std::string_view> limited;
    for (const Claim& claim : claims) {
      std::ranges::copy(claim.retry.All(), std::back_inserter(retry_keys));
      for (const Claim::Limit& limit : claim.limits) limited.insert(limit.counter);
    }
    return operation_.LockBatch(key_, std::move(retry_keys), limited);
  }

  // Null unless the policy guards signing with this key.
  absl::StatusOr<Allotment::TakeApproval> LockApprovals(std::span<const Claim> claims) {
    if (operations_.options().quorum_for(key_->ref.key, Guarded::kSign).count == 0) return nullptr;
    const auto binding_of = [this](const Claim& claim) {
      return SubjectOf(*key_, claim).Binding();
    };
    std::vector<Digest> bindings(claims.size());
    std::ranges::transform(claims, bindings.begin(), binding_of);
    ASSIGN_OR_RETURN(cases_,
                     operation_.ReadRequests({.open = true, .bindings = bindings, .lock = true}));
    return [this, binding_of](const Claim& claim) -> std::optional<Approvers> {
      const std::optional<ApprovalRequest> used = moves::UseOne(cases_, binding_of(claim));
      if (!used.has_value()) return std::nullopt;
      return used_.emplace_back(*used).approvers;
    };
  }

  // Steps 4 and 5. Returns false if there was no grant.
  absl::StatusOr<bool> Spend(const Breaker::Batch& leaves, const Batch& batch) {
    RETURN_IF_ERROR(breaker_.Check(leaves, std::chrono::steady_clock::now()));
    absl::Status spent = operation_.Perform(
        {.approval = ApprovalNeed::ForEachLeaf(), .batch = batch, .requests = std::move(used_)});
    if (spent.ok()) {
      breaker_.Committed();
      return true;
    }
    if (operation_.granted() == false) return false;
    // A wait for the mark's lock that ran out has certainly granted nothing.
    if (operation_.granted() == true || !IsHeld(spent))
      breaker_.Failed(leaves, spent, std::chrono::steady_clock::now());
    return spent;
  }

  Operations& operations_;
  const std::shared_ptr<const OpenVersion>& key_;
  Breaker& breaker_;
  Operation operation_;
  std::vector<ApprovalCase> cases_;
  std::vector<ApprovalRequest> used_;
};

absl::StatusOr<BatchResult> Attempts(Operations& operations,
                                     const std::shared_ptr<const OpenVersion>& key,
                                     Breaker& breaker, bool must_be_primary,
                                     std::span<const Claim> claims) {
  int late = 0;
  for (int i = 0; i < kMaxAttempts; ++i) {
    // There is no grant while a restored database names an earlier witness.
    if (i > 0) RETURN_IF_ERROR(operations.KeepPaired().status());
    Attempt attempt(operations, key, breaker);
    ASSIGN_OR_RETURN(std::optional<BatchResult> result, attempt.Run(must_be_primary, claims));
    if (result.has_value()) return *std::move(result);
    if (attempt.late() && ++late == kMaxLateAttempts) {
      return Error(Reason::kWitnessUnavailable,
                   "the witness is too slow to reach. Check its hosts and its network, then retry "
                   "with the same request id.");
    }
  }
  return Error(Reason::kDatabaseUnavailable, "another database keeps spending leaves of ",
               Describe(key->ref),
               ". Retry with the same request id, and check that only one primary is running.");
}

}  // namespace

absl::StatusOr<BatchResult> CommitBatch(Operations& operations,
                                        const std::shared_ptr<const OpenVersion>& key,
                                        Breaker& breaker, std::span<const SpendRequest> requests,
                                        std::span<const Claim> claims) {
  ASSIGN_OR_RETURN(BatchResult result,
                   Attempts(operations, key, breaker, requests.front().ref.version == 0, claims));
  std::vector<size_t> lacking;
  std::vector<Subject> subjects;
  for (size_t i = 0; i < result.outcomes.size(); ++i) {
    if (ReasonOf(result.outcomes[i].status()) != Reason::kApprovalRequired) continue;
    const SpendRequest& request = requests[i];
    Subject& subject = subjects.emplace_back(SubjectOf(*key, claims[i]));
    subject.context = request.context;
    subject.file_name = request.file_name;
    if (!request.prehash.empty()) subject.prehash = (*FindPrehash(request.prehash))->name;
    if (!request.stream_digest.has_value() && request.message.size() <= kMaxShownMessageSize)
      subject.content = request.message;
    lacking.push_back(i);
  }
  if (lacking.empty()) return result;
  const auto errors = operations.AskForApprovals(subjects);
  for (size_t i = 0; i < lacking.size(); ++i)
    result.outcomes[lacking[i]] = errors.ok() ? (*errors)[i] : errors.status();
  return result;
}

}  // namespace leafkeep
