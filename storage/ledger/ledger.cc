#include "storage/ledger/ledger.h"

#include <deque>
#include <map>

#include "absl/time/clock.h"
#include "base/worker_pool.h"
#include "core/mutex.h"
#include "storage/custody/key_report.h"
#include "storage/keys/succession.h"
#include "storage/ledger/batch.h"
#include "storage/ledger/spent_leaf_state.h"

namespace leafkeep {
namespace {

constexpr int kThreads = 4;  // So this many keys commit at once.

// These spare a store that is failing. The breaker is what spares the leaves.
constexpr absl::Duration kShortestPause = absl::Milliseconds(10);
constexpr absl::Duration kLongestPause = absl::Milliseconds(500);

void Refuse(SpendRequest& request, absl::Status status) {
  std::move(request.done)(std::move(status));
}

absl::Status CheckStillWanted(const SpendRequest& request, absl::Time now) {
  if (request.deadline <= now) {
    return absl::DeadlineExceededError("the deadline passed before a leaf was spent");
  }
  if (request.cancelled && request.cancelled()) {
    return absl::CancelledError("the call was cancelled before a leaf was spent");
  }
  return absl::OkStatus();
}

// The likeliest cause is a flipped bit in a cached tree or secret.
void OnFault(Custody& custody, const OpenVersion& key, const absl::Status& fault) {
  custody.trees.Evict(key.id);
  custody.versions.EvictIf(
      [&](const OpenVersion& cached) { return &cached == &key && !cached.halted; });
  custody.observer.Report(Event::kSelfCheckFailed, key.ref, fault.message());
}

}  // namespace

// A queue for each key that has requests waiting. A queue exists exactly while one task, queued or
// running, is responsible for it, so a key has one batch at a time and keys take turns.
class Ledger::Queues {
 public:
  explicit Queues(Custody& custody) : custody_(custody) {}

  void Add(std::span<SpendRequest> requests) {
    const MutexLock lock(mutex_);
    for (SpendRequest& request : requests) {
      const auto [queue, is_new] = queues_.try_emplace(request.ref.key);
      queue->second.push_back(std::move(request));
      if (is_new) Schedule(queue);
    }
  }

 private:
  using Queue = std::deque<SpendRequest>;
  using QueueMap = std::map<std::string, Queue>;
  using Requests = std::vector<SpendRequest>;

  void Schedule(QueueMap::iterator queue) {
    threads_.Submit([this, queue] {
      Serve(queue->first, queue->second);
      const MutexLock lock(mutex_);
      if (queue->second.empty()) {
        queues_.erase(queue);
      } else {
        Schedule(queue);
      }
    });
  }

  // Takes, in order, up to `most` of the requests that ask for `version`.
  Requests Take(Queue& queue, uint32_t version, size_t most) {
    const MutexLock lock(mutex_);
    Requests taken;
    for (auto next = queue.begin(); next != queue.end() && taken.size() < most;) {
      if (next->ref.version == version) {
        taken.push_back(std::move(*next));
        next = queue.erase(next);
      } else {
        ++next;
      }
    }
    return taken;
  }

  void PutBack(Queue& queue, const VersionRef& ref, Requests requests) {
    custody_.versions.Forget(ref);
    const MutexLock lock(mutex_);
    queue.insert(queue.begin(), std::make_move_iterator(requests.begin()),
                 std::make_move_iterator(requests.end()));
  }

  // Only the task that serves the key uses it.
  Breaker& BreakerOf(const std::string& name) {
    const MutexLock lock(mutex_);
    return breakers_[name];
  }

  // Runs one batch, for the version that the oldest request asks for.
  void Serve(const std::string& name, Queue& queue) {
    VersionRef ref{name};
    {
      const MutexLock lock(mutex_);
      ref.version = queue.front().ref.version;
    }
    Requests batch;
    const absl::Status status = TryBatch(ref, queue, batch);
    if (status.ok()) return;

    custody_.versions.Forget(ref);
    for (SpendRequest& request : batch) Refuse(request, status);
    // Those behind would meet the same error, each batch after its own wait. Only a bad ledger row
    // is the fault of one batch's requests.
    if (batch.empty() || ReasonOf(status) != Reason::kStateCorrupt) {
      for (SpendRequest& request : Take(queue, ref.version, SIZE_MAX)) Refuse(request, status);
    }
    if (absl::IsUnavailable(status) || absl::IsDataLoss(status)) Pause();
  }

  // On an error, `batch` has the requests that were taken and not answered.
  absl::Status TryBatch(const VersionRef& ref, Queue& queue, Requests& batch) {
    RETURN_IF_ERROR(custody_.CheckRunning());
    ASSIGN_OR_RETURN(const VersionCache::Resolved resolved, custody_.versions.Resolve(ref));
    const OpenVersion& key = *resolved.key;
    RETURN_IF_ERROR(key.CheckUsable());

    std::vector<Claim> claims;
    const absl::Time now = absl::Now();
    Breaker& breaker = BreakerOf(ref.key);
    const size_t size =
        breaker.BatchSize(BatchLimit(resolved.leaf_limit), std::chrono::steady_clock::now());
    for (SpendRequest& request : Take(queue, ref.version, size)) {
      const absl::Status wanted = CheckStillWanted(request, now);
      absl::StatusOr<Claim> claim = wanted.ok() ? Claim::For(key, request) : wanted;
      if (claim.ok()) {
        claims.push_back(*std::move(claim));
        batch.push_back(std::move(request));
      } else {
        Refuse(request, claim.status());
      }
    }
    if (batch.empty()) return absl::OkStatus();

    ASSIGN_OR_RETURN(const BatchResult result,
                     CommitBatch(custody_, resolved.key, breaker, ref.version == 0, claims));
    if (result.stale) {
      PutBack(queue, ref, std::move(batch));
      return absl::OkStatus();
    }
    failures_ = 0;
    const VersionRow& row = result.row;
    if (!custody_.catalog.NoteCounters(ref.key, row.id, row.next_leaf, row.skipped)) {
      RefreshKey(custody_, ref.key).IgnoreError();  // Another replica made it since the last sweep.
    }
    if (row.leaf_limit != resolved.leaf_limit) custody_.versions.Forget(ref);

    const bool moved_on = FollowSuccession(result);
    Requests for_successor;
    for (size_t i = 0; i < batch.size(); ++i) {
      const absl::StatusOr<Allotted>& outcome = result.outcomes[i];
      if (outcome.ok()) {
        Deliver(resolved.key, row, *outcome, std::move(claims[i]), std::move(batch[i]));
      } else if (moved_on && ref.version == 0 &&
                 ReasonOf(outcome.status()) == Reason::kKeyExhausted) {
        for_successor.push_back(std::move(batch[i]));
      } else {
        Refuse(batch[i], outcome.status());
      }
    }
    if (!for_successor.empty()) PutBack(queue, ref, std::move(for_successor));
    return absl::OkStatus();
  }

  // Acts at once on what the sweep would find later. Returns whether another version is primary.
  bool FollowSuccession(const BatchResult& result) {
    const VersionRow& row = result.row;
    const auto starts_successor = [&](const absl::StatusOr<Allotted>& outcome) {
      return outcome.ok() && !outcome->replayed && outcome->leaf + 1 == row.SuccessorStart();
    };
    if (std::ranges::any_of(result.outcomes, starts_successor)) custody_.sweep_now.Ring();
    if (!PromotionIsDue(row)) return false;
    return PromoteIfDue(custody_, row.ref.key).value_or(row.ref.version) != row.ref.version;
  }

  // Waits for the leaf's trees, without holding a thread, and hands the leaf over.
  void Deliver(const std::shared_ptr<const OpenVersion>& key, const VersionRow& row,
               const Allotted& allotted, Claim claim, SpendRequest request) {
    SpentLeaf::Receipt receipt{key->ref.version, &key->algorithm, allotted.leaf, std::nullopt,
                               allotted.replayed};
    if (VersionInfo::IsBounded(key->algorithm, row.leaf_limit)) {
      receipt.remaining = allotted.remaining;
    }
    auto state = std::make_unique<SpentLeaf::State>(
        [&custody = custody_](const OpenVersion& faulty, const absl::Status& fault) {
          OnFault(custody, faulty, fault);
        },
        key, TreeSet(), allotted.leaf, claim.digest, request.stream_digest.has_value(),
        std::move(claim.frame), std::move(request.message));
    custody_.trees.Attach(key, allotted.leaf, row.leaf_limit,
                          [receipt, state = std::move(state),
                           done = std::move(request.done)](absl::StatusOr<TreeSet> trees) mutable {
                            if (!trees.ok()) return std::move(done)(trees.status());
                            state->trees = *std::move(trees);
                            std::move(done)(SpentLeaf(receipt, std::move(state)));
                          });
  }

  void Pause() {
    const int doublings = std::min(failures_++, 10);
    Wakeup().Sleep(custody_.stop.get_token(),
                   std::min(kShortestPause * (1 << doublings), kLongestPause));
  }

  Custody& custody_;
  std::atomic<int> failures_ = 0;  // In a row.
  Mutex mutex_;
  QueueMap queues_ ABSL_GUARDED_BY(mutex_);
  std::map<std::string, Breaker> breakers_ ABSL_GUARDED_BY(mutex_);
  WorkerPool threads_{"lk-ledger", kThreads};
};

Ledger::Ledger(Custody& custody) : queues_(std::make_unique<Queues>(custody)) {}

Ledger::~Ledger() = default;

void Ledger::Spend(SpendRequest request) { queues_->Add({&request, 1}); }

void Ledger::Spend(std::vector<SpendRequest> requests) { queues_->Add(requests); }

}  // namespace leafkeep
