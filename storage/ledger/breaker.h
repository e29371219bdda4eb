// Bounds the leaves that a failing store can waste: in any hour, at most two batches and 30 leaves.
//
// A batch that fails after it has asked for a grant may have lost its leaves. The next batch is a
// probe of one leaf, and each further loss doubles the pause before the next probe, up to four
// minutes. A commit ends that. Losses are remembered for an hour, against faults that come and go.

#ifndef LEAFKEEP_STORAGE_LEDGER_BREAKER_H_
#define LEAFKEEP_STORAGE_LEDGER_BREAKER_H_

#include <chrono>
#include <cstdint>
#include <deque>
#include <optional>

#include "core/status.h"

namespace leafkeep {

// One key's, in one daemon. It reads no clock. Not thread-safe.
class Breaker {
 public:
  using Time = std::chrono::steady_clock::time_point;

  struct Batch {
    int64_t version_id;
    uint64_t first;
    uint64_t count;
  };

  // How many leaves the next batch may ask for, of the usual `batch_limit`.
  uint64_t BatchSize(uint64_t batch_limit, Time now) const;

  // Call it under the row's lock, before asking for a grant. During a pause it fails, for the same
  // reason as the batch that was lost.
  absl::Status Check(const Batch& batch, Time now);

  void Committed();
  void Failed(const Batch& batch, absl::Status error, Time now);

 private:
  struct Failure {
    Batch batch;
    Time at;
  };

  void CountLoss(const Failure& failure);

  // Not yet known to have lost anything: a witness that is down grants nothing.
  std::optional<Failure> doubt_;
  absl::Status error_;  // Of the latest failure.
  int losses_in_a_row_ = 0;
  Time paused_until_;
  Time singles_paid_at_;         // Each lost single leaf takes four minutes to pay off.
  std::deque<Failure> batches_;  // Losses of more than one leaf, in the last hour.
};

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_LEDGER_BREAKER_H_
