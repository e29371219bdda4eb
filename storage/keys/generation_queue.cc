#include "storage/keys/generation_queue.h"

#include <algorithm>
#include <atomic>
#include <list>
#include <map>
#include <thread>

#include "base/thread.h"
#include "storage/keys/estimate.h"
#include "storage/keys/generator.h"
#include "storage/postgres/migrations.h"
#include "storage/rules/generation_order.h"
#include "storage/tables/generation_rows.h"

namespace leafkeep {
namespace {

constexpr absl::Duration kPoll = absl::Seconds(1);

// Signing comes first, and then a generation that has overtaken others.
constexpr int kUsualNiceness = 10;
constexpr int kOvertakingNiceness = 5;

class GenerationQueue {
 public:
  explicit GenerationQueue(Custody& custody) : custody_(custody) {}

  // Returns whether it started one.
  absl::StatusOr<bool> StartNext() {
    jobs_.remove_if([](const Job& job) { return job.done.load(); });
    // With the wrong witness it could not finish, and would keep the others from starting.
    if (ReasonOf(custody_.catalog.Health().witness) == Reason::kWitnessBehind) return false;

    std::vector<int64_t> ours;
    for (const Job& job : jobs_) ours.push_back(job.id);
    const absl::Duration lease = custody_.options.stall_timeout;
    ASSIGN_OR_RETURN(std::vector<PendingKind> kinds,
                     ReadWaitingKinds(custody_.database, ours, lease));
    std::ranges::sort(kinds, GoesBefore, [&](const PendingKind& kind) { return WorkOf(kind); });

    for (const PendingKind& kind : kinds) {
      if (!HasRoomFor(kind)) continue;
      // A lease that this daemon cannot use would keep the version from a later release's.
      ASSIGN_OR_RETURN(const sql::Result schema, custody_.database.Run(SelectSchemaNumber()));
      RETURN_IF_ERROR(CheckKnownDatabaseSchema(schema[0].Next()));
      ASSIGN_OR_RETURN(const sql::Result leased,
                       custody_.database.RunLightly(LeaseOldest(kind, ours, lease)));
      if (leased.empty()) continue;
      Start(leased[0].Next<int64_t>(), kind);
      return true;
    }
    return false;
  }

 private:
  struct Job {
    int64_t id;
    PendingKind kind;
    std::atomic<bool> done = false;
    std::jthread thread;
  };

  // An estimate costs some hashing, so none is made until there is a choice.
  GenerationWork WorkOf(const PendingKind& kind) {
    const auto [known, is_new] = estimates_.try_emplace(kind.algorithm);
    if (is_new) {
      const absl::StatusOr<const Algorithm*> algorithm =
          custody_.options.find_algorithm(kind.algorithm);
      if (algorithm.ok())
        known->second = EstimateGeneration(**algorithm).value_or(absl::ZeroDuration());
    }
    return {known->second, kind.successor};
  }

  bool HasRoomFor(const PendingKind& kind) {
    if (jobs_.size() < kUsualGenerations) return true;
    std::vector<GenerationWork> running;
    for (const Job& job : jobs_) running.push_back(WorkOf(job.kind));
    return MayStart(WorkOf(kind), running);
  }

  void Start(int64_t id, const PendingKind& kind) {
    const int niceness = jobs_.size() < kUsualGenerations ? kUsualNiceness : kOvertakingNiceness;
    Job& job = jobs_.emplace_back(id, kind);
    job.thread = std::jthread([&custody = custody_, &job, niceness] {
      Generate(custody, job.id, niceness);
      job.done = true;
      custody.generate_now.Ring();
    });
  }

  Custody& custody_;
  std::map<std::string, absl::Duration> estimates_;  // By algorithm.
  std::list<Job> jobs_;
};

}  // namespace

void RunGenerationQueue(Custody& custody) {
  SetThreadName("lk-generator");
  GenerationQueue queue(custody);
  const std::stop_token stop = custody.stop.get_token();
  while (!stop.stop_requested()) {
    // The sweep reports a database that is down.
    if (!queue.StartNext().value_or(false)) custody.generate_now.Sleep(stop, kPoll);
  }
}

}  // namespace leafkeep
