#include "storage/keys/prober.h"

#include <algorithm>

#include "base/instant.h"
#include "base/thread.h"

namespace leafkeep {
namespace {

constexpr absl::Duration kShortestPause = absl::Milliseconds(500);
constexpr const char* kTouch = "SELECT FROM installation FOR NO KEY UPDATE SKIP LOCKED";
constexpr std::string_view kNoCommit =
    " does not finish a write. Check its disk, its network and any synchronous standby.";

}  // namespace

void Prober::Probe() {
  const auto start = [](Part& part, auto probe) {
    if (!part.attempt.valid()) part.attempt = std::async(std::launch::async, probe);
  };
  start(database_, [this] { return pool_.ProveWritable({kTouch}); });
  start(witness_, [this] { return operations_.witness().ProveWritable(); });
  start(kek_, [this] { return keks_.Probe(); });

  const Instant deadline = Instant::Now() + operations_.options().stall_timeout;
  const auto finish = [&](Part& part, absl::Status outcome) {
    const auto left = absl::ToChronoMicroseconds(deadline - Instant::Now());
    if (part.attempt.wait_for(left) == std::future_status::ready) outcome = part.attempt.get();
    if (!outcome.ok() && outcome != part.outcome) {
      operations_.observer().Report(Event::kBackgroundFailed, {}, outcome.message());
    }
    return part.outcome = outcome;
  };
  catalog_.SetProbed(
      {finish(database_, Error(Reason::kDatabaseUnavailable, "the database", kNoCommit)),
       finish(witness_, Error(Reason::kWitnessUnavailable, "the witness", kNoCommit)),
       finish(kek_, Error(Reason::kKekUnavailable, "the HSM does not answer. Check it."))});
}

void Prober::Run(const std::stop_token& stop) {
  SetThreadName("lk-prober");
  const absl::Duration interval = std::max(operations_.options().sweep_interval, kShortestPause);
  while (Wakeup().Sleep(
      stop, database_.outcome.ok() && witness_.outcome.ok() ? interval : kShortestPause)) {
    Probe();
  }
}

}  // namespace leafkeep
