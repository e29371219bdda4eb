// Which pending version this daemon generates next, by how long each would take.

#include <algorithm>
#include <atomic>
#include <ctime>
#include <list>
#include <map>
#include <span>
#include <string>
#include <thread>
#include <vector>

#include "absl/functional/function_ref.h"
#include "base/thread.h"
#include "storage/keys/generation_order.h"
#include "storage/keys/generator.h"
#include "storage/keys/new_version.h"
#include "storage/postgres/migrations.h"
#include "storage/tables/postgres_tables.h"

namespace leafkeep {
namespace {

constexpr absl::Duration kPoll = absl::Seconds(1);

// Signing comes first, and then a generation that has overtaken others.
constexpr int kUsualNiceness = 10;
constexpr int kOvertakingNiceness = 5;

// The versions that nobody is working on, and that are not among $2. A lease that ends far in the
// future was written under a wrong clock, and counts as run out.
const std::string kWaiting =
    " FROM key_version v WHERE state = 0 AND generation_failure = ''"
    " AND generating_until NOT BETWEEN now() AND now() + 2 * $1 AND id <> ALL($2)";
const std::string kIsSuccessor =
    "EXISTS (SELECT FROM key_version WHERE name = v.name AND state = 1)";

// Pending versions that are alike in how long they take, and in whether an enabled version of their
// key is waiting to be replaced.
struct PendingKind {
  std::string algorithm;
  bool successor;
};

absl::StatusOr<std::vector<PendingKind>> ReadWaitingKinds(sql::Pool& pool,
                                                          std::span<const int64_t> ours,
                                                          absl::Duration lease) {
  ASSIGN_OR_RETURN(const sql::Result rows,
                   pool.Run({"SELECT DISTINCT algorithm, " + kIsSuccessor + kWaiting,
                             {lease, sql::Param::Array(ours)}}));
  std::vector<PendingKind> kinds;
  for (int i = 0; i < rows.size(); ++i) {
    sql::Row row = rows[i];
    kinds.push_back({row.NextText(), row.Next<bool>()});
  }
  return kinds;
}

// Gives the id of the version that it took, if any.
sql::Statement LeaseOldest(const PendingKind& kind, std::span<const int64_t> ours,
                           absl::Duration lease) {
  return {std::string(kUpdateVersionSet) + "generating_until = now() + $1 WHERE id = (SELECT id" +
              kWaiting + " AND algorithm = $3 AND " + kIsSuccessor +
              " = $4 ORDER BY created LIMIT 1 FOR NO KEY UPDATE SKIP LOCKED) RETURNING id",
          {lease, sql::Param::Array(ours), kind.algorithm, kind.successor}};
}

absl::Duration ThreadTime() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return absl::DurationFromTimespec(now);
}

// Times one of a tree's jobs, which are all alike, and gives up on the rest.
absl::Duration EstimateTree(const Signer& signer, int layer) {
  absl::Duration estimate;
  const auto sample = [&](size_t count, absl::FunctionRef<void(size_t)> job) {
    const absl::Duration start = ThreadTime();
    job(0);
    estimate = (ThreadTime() - start) * count / std::min(static_cast<double>(count), CpuShare());
    return absl::CancelledError();
  };
  signer.BuildTree({layer, 0}, sample).IgnoreError();
  return estimate;
}

class GenerationQueue {
 public:
  explicit GenerationQueue(const Generator& parts) : parts_(parts) {}

  // Returns whether it started one.
  absl::StatusOr<bool> StartNext() {
    jobs_.remove_if([](const Job& job) { return job.done.load(); });
    // With the wrong witness it could not finish, and would keep the others from starting.
    if (ReasonOf(parts_.reports.catalog().Health().witness) == Reason::kWitnessBehind) return false;

    std::vector<int64_t> ours;
    for (const Job& job : jobs_) ours.push_back(job.id);
    const absl::Duration lease = parts_.trees.lease;
    ASSIGN_OR_RETURN(std::vector<PendingKind> kinds,
                     ReadWaitingKinds(parts_.trees.database, ours, lease));
    std::ranges::sort(kinds, GoesBefore, [&](const PendingKind& kind) { return WorkOf(kind); });

    for (const PendingKind& kind : kinds) {
      if (!HasRoomFor(kind)) continue;
      // A lease that this daemon cannot use would keep the version from a later release's.
      ASSIGN_OR_RETURN(const sql::Result schema, parts_.trees.database.Run(SelectSchemaNumber()));
      RETURN_IF_ERROR(CheckKnownDatabaseSchema(schema[0].Next()));
      ASSIGN_OR_RETURN(const sql::Result leased,
                       parts_.trees.database.RunLightly(LeaseOldest(kind, ours, lease)));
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
          parts_.operations.options().find_algorithm(kind.algorithm);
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
    job.thread = std::jthread([&parts = parts_, &job, niceness] {
      parts.Generate(job.id, niceness);
      job.done = true;
      parts.operations.generate_now.Ring();
    });
  }

  const Generator& parts_;
  std::map<std::string, absl::Duration> estimates_;  // By algorithm.
  std::list<Job> jobs_;
};

}  // namespace

absl::StatusOr<absl::Duration> EstimateGeneration(const Algorithm& algorithm) {
  ASSIGN_OR_RETURN(const auto signer, algorithm.NewSigner(FreshSecret(algorithm).secret));
  const int top = signer->layers() - 1;
  absl::Duration total = EstimateTree(*signer, top);
  for (int layer = 0; layer < top; ++layer) total += 2 * EstimateTree(*signer, layer);
  return total;
}

void Generator::RunQueue() const {
  SetThreadName("lk-generator");
  GenerationQueue queue(*this);
  while (!trees.stop.stop_requested()) {
    // The sweep reports a database that is down.
    if (!queue.StartNext().value_or(false)) operations.generate_now.Sleep(trees.stop, kPoll);
  }
}

}  // namespace leafkeep
