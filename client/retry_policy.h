// When to repeat a call, from its status code and reason alone.

#ifndef LEAFKEEP_CLIENT_RETRY_POLICY_H_
#define LEAFKEEP_CLIENT_RETRY_POLICY_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <random>

#include "absl/status/status.h"
#include "absl/time/time.h"

namespace leafkeep::client {

// Whether the same request may well succeed in a moment, or on another replica.
bool IsPassing(const absl::Status& failure);

// For the attempts of one call, which take the servers in turn. It reads no clock.
class RetryPolicy {
 public:
  RetryPolicy(absl::Duration retry_for, size_t servers, uint32_t seed)
      : retry_for_(retry_for), servers_(servers), random_(seed) {}

  // The pause before the next attempt, or nothing to give up. `now` counts from the call's start.
  // Each server gets one attempt however late it is, and there is a pause only after the last.
  std::optional<absl::Duration> PauseAfter(const absl::Status& failure, absl::Duration now);

 private:
  const absl::Duration retry_for_;
  const size_t servers_;
  std::minstd_rand random_;

  size_t attempts_ = 0;
  absl::Duration start_;
  absl::Duration pause_ = absl::Milliseconds(20);
  // Of the attempts up to now, if each of them was turned away: how many, and since when.
  size_t turned_away_ = 0;
  absl::Duration turned_away_since_;
};

}  // namespace leafkeep::client

#endif  // LEAFKEEP_CLIENT_RETRY_POLICY_H_
