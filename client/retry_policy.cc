#include "client/retry_policy.h"

#include <algorithm>

#include "client/errors.h"

namespace leafkeep::client {
namespace {

constexpr absl::Duration kLongestPause = absl::Milliseconds(500);
// A daemon that stops also hangs up, but then it no longer accepts connections.
constexpr absl::Duration kRefusalPatience = absl::Milliseconds(300);

}  // namespace

bool IsPassing(const absl::Status& failure) {
  return absl::IsUnavailable(failure) || ReasonOf(failure) == Reason::kOverloaded;
}

std::optional<absl::Duration> RetryPolicy::PauseAfter(const absl::Status& failure,
                                                      absl::Duration now) {
  const std::optional<ConnectionFailure> connection = ConnectionFailureOf(failure);
  const bool unsent = connection.has_value() && connection->unsent();
  if (!IsPassing(failure)) return std::nullopt;

  // The time that a long stream took before it broke does not count.
  if (++attempts_ == 1 && !unsent) start_ = now;
  turned_away_ = unsent && connection->turned_away() ? turned_away_ + 1 : 0;
  if (turned_away_ == 1) turned_away_since_ = now;
  if (turned_away_ >= servers_ && now - turned_away_since_ > kRefusalPatience) return std::nullopt;

  const absl::Duration left = start_ + retry_for_ - now;
  if (attempts_ >= servers_ && left <= absl::ZeroDuration()) return std::nullopt;
  if (attempts_ % servers_ != 0) return absl::ZeroDuration();
  const absl::Duration pause = pause_ * std::uniform_real_distribution(0.5, 1.0)(random_);
  pause_ = std::min(2 * pause_, kLongestPause);
  return std::min(pause, left);
}

}  // namespace leafkeep::client
