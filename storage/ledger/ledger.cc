#include "storage/ledger/ledger.h"

#include <map>

#include "absl/time/clock.h"
#include "base/lock_wait.h"
#include "core/mutex.h"
#include "storage/keys/succession.h"
#include "storage/ledger/batch.h"
#include "storage/ledger/key_queues.h"
#include "storage/ledger/spent_leaf_state.h"
#include "storage/trees/tree_cache.h"
#include "storage/types/stop.h"

namespace leafkeep {

// Makes a batch of each turn that a key gets.
class Ledger::Batches {
 public:
  Batches(Operations& operations, VersionCache& versions, KeyReports& reports, TreeCache& trees,
          std::stop_token stop)
      : operations_(operations),
        versions_(versions),
        reports_(reports),
        trees_(trees),
        stop_(std::move(stop)) {}

  KeyQueues& queues() { return queues_; }
  TreeCache& trees() { return trees_; }

 private:
  using Turn = KeyQueues::Turn;
  using Requests = KeyQueues::Requests;

  // The likeliest cause is a flipped bit in a cached tree or secret.
  void OnFault(const OpenVersion& key, const absl::Status& fault) {
    trees_.Evict(key.id);
    versions_.EvictIf([&](const OpenVersion& cached) { return &cached == &key && !cached.halted; });
    operations_.observer().Report(Event::kSelfCheckFailed, key.ref, fault.message());
  }

  // Only the key's turn uses it.
  Breaker& BreakerOf(const std::string& name) {
    const MutexLock lock(mutex_);
    return breakers_[name];
  }

  absl::Status Serve(Turn& turn) {
    Requests batch;
    absl::Status status = TryBatch(turn, batch);
    if (!status.ok() && !IsHeld(status)) versions_.Forget(turn.ref());

    // Only a bad ledger row is the fault of one batch's requests.
    if (!batch.empty() && ReasonOf(status) == Reason::kStateCorrupt) {
      for (SpendRequest& request : batch) Refuse(request, status);
      return absl::OkStatus();
    }
    if (!batch.empty()) turn.PutBack(std::move(batch));
    return status;
  }

  // Leaves in `batch` the requests that were taken and not answered.
  absl::Status TryBatch(Turn& turn, Requests& batch) {
    const VersionRef& ref = turn.ref();
    RETURN_IF_ERROR(CheckRunning(stop_));
    ASSIGN_OR_RETURN(const VersionCache::Resolved resolved, versions_.Resolve(ref));
    const OpenVersion& key = *resolved.key;
    RETURN_IF_ERROR(key.CheckUsable());
    // More leaves would only wait, and each caller that gave up would waste one.
    if (trees_.IsBuildingFor(key.id)) {
      turn.WaitWithoutLimit();
      return Held(Error(Reason::kOverloaded, "a tree of ", Describe(key.ref),
                        " is being built. Nothing was spent; retry after a pause."));
    }

    std::vector<Claim> claims;
    Instant first_deadline = Instant::Never();
    Breaker& breaker = BreakerOf(ref.key);
    const size_t size =
        breaker.BatchSize(BatchLimit(resolved.capacity), std::chrono::steady_clock::now());
    for (SpendRequest& request : turn.Take(size)) {
      const absl::Status wanted = request.interest.Check();
      absl::StatusOr<Claim> claim = wanted.ok() ? Claim::For(key, request) : wanted;
      if (claim.ok()) {
        first_deadline = std::min(first_deadline, request.interest.deadline);
        claims.push_back(*std::move(claim));
        batch.push_back(std::move(request));
      } else {
        Refuse(request, claim.status());
      }
    }
    if (batch.empty()) return absl::OkStatus();

    const LockWait wait(first_deadline - Instant::Now());
    ASSIGN_OR_RETURN(BatchResult result,
                     CommitBatch(operations_, resolved.key, breaker, batch, claims));
    if (result.stale || result.row.own_capacity() != resolved.capacity) versions_.Forget(ref);
    if (result.stale) return absl::OkStatus();
    return Answer(ref, resolved.key, result, claims, batch);
  }

  // Leaves in `batch` the requests that the next version may yet sign.
  absl::Status Answer(const VersionRef& ref, const std::shared_ptr<const OpenVersion>& key,
                      const BatchResult& result, std::span<Claim> claims, Requests& batch) {
    const VersionRow& row = result.row;
    if (!reports_.catalog().NoteCounters(ref.key, row.id, row.next_leaf, row.skipped)) {
      reports_.RefreshKey(ref.key).IgnoreError();  // Another replica made it since the last sweep.
    }
    const absl::StatusOr<bool> moved_on = FollowSuccession(result);
    const bool may_move_on = ref.version == 0 && moved_on.value_or(IsHeld(moved_on.status()));
    if (may_move_on) versions_.Forget(ref);

    Requests answered = std::exchange(batch, {});
    for (size_t i = 0; i < answered.size(); ++i) {
      const absl::StatusOr<Allotted>& outcome = result.outcomes[i];
      if (outcome.ok()) {
        Deliver(key, row, *outcome, std::move(claims[i]), std::move(answered[i]));
      } else if (may_move_on && ReasonOf(outcome.status()) == Reason::kKeyExhausted) {
        batch.push_back(std::move(answered[i]));
      } else {
        Refuse(answered[i], outcome.status());
      }
    }
    return batch.empty() ? absl::OkStatus() : moved_on.status();
  }

  // Acts at once on what the sweep would find later. Returns whether another version is primary.
  absl::StatusOr<bool> FollowSuccession(const BatchResult& result) {
    const VersionRow& row = result.row;
    const auto starts_successor = [&](const absl::StatusOr<Allotted>& outcome) {
      return outcome.ok() && !outcome->replayed && outcome->leaf + 1 == row.SuccessorStart();
    };
    if (std::ranges::any_of(result.outcomes, starts_successor)) operations_.sweep_now.Ring();
    if (!PromotionIsDue(row)) return false;
    ASSIGN_OR_RETURN(const uint32_t primary, PromoteIfDue(operations_, reports_, row.ref.key));
    return primary != row.ref.version;
  }

  // Waits for the leaf's trees, without holding a thread, and hands the leaf over.
  void Deliver(const std::shared_ptr<const OpenVersion>& key, const VersionRow& row,
               const Allotted& allotted, Claim claim, SpendRequest request) {
    SpentLeaf::Receipt receipt{key->ref.version, &key->algorithm, allotted.leaf, std::nullopt,
                               allotted.replayed};
    if (VersionInfo::IsBounded(key->algorithm, row.end())) {
      receipt.remaining = allotted.remaining;
    }
    auto state = std::make_unique<SpentLeaf::State>(
        std::bind_front(&Batches::OnFault, this), key, TreeSet(), allotted.leaf, claim.digest,
        request.stream_digest.has_value(), std::move(claim.frame), std::move(request.message));
    auto hand_over = [receipt, state = std::move(state),
                      done = std::move(request.done)](absl::StatusOr<TreeSet> trees) mutable {
      if (!trees.ok()) return std::move(done)(trees.status());
      state->trees = *std::move(trees);
      std::move(done)(SpentLeaf(receipt, std::move(state)));
    };
    trees_.Attach(key, {allotted.leaf, row.end(), allotted.replayed, std::move(request.interest),
                        std::move(hand_over)});
  }

  Operations& operations_;
  VersionCache& versions_;
  KeyReports& reports_;
  TreeCache& trees_;
  const std::stop_token stop_;
  Mutex mutex_;
  std::map<std::string, Breaker> breakers_ ABSL_GUARDED_BY(mutex_);
  KeyQueues queues_{operations_.options().lock_patience(),
                    [this](Turn& turn) { return Serve(turn); }};
};

Ledger::Ledger(Operations& operations, VersionCache& versions, KeyReports& reports,
               TreeCache& trees, std::stop_token stop)
    : batches_(std::make_unique<Batches>(operations, versions, reports, trees, std::move(stop))) {}
Ledger::~Ledger() = default;

void Ledger::Spend(SpendRequest request) { batches_->queues().Add({&request, 1}); }
void Ledger::Spend(std::vector<SpendRequest> requests) { batches_->queues().Add(requests); }

void Ledger::DropUnwanted() {
  batches_->queues().DropUnwanted();
  batches_->trees().DropUnwanted();
}

bool Ledger::MakeRoomFor(std::string_view key) { return batches_->queues().MakeRoomFor(key); }

}  // namespace leafkeep
