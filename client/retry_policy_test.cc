#include "client/retry_policy.h"

#include <gtest/gtest.h>

#include "client/errors.h"

namespace leafkeep::client {
namespace {

using absl::Milliseconds;
using absl::Seconds;

absl::Status Failure(Trouble trouble) {
  return ConnectionFailure{trouble, "a:1"}.ToStatus(absl::StatusCode::kUnavailable);
}

bool Repeats(const absl::Status& failure) {
  return RetryPolicy(Seconds(10), 1, 1).PauseAfter(failure, {}).has_value();
}

// How long a call goes on if every attempt fails at once.
absl::Duration TimeToGiveUp(RetryPolicy policy, const std::vector<absl::Status>& failures) {
  absl::Duration now;
  for (size_t i = 0;; ++i) {
    const std::optional<absl::Duration> pause =
        policy.PauseAfter(failures[i % failures.size()], now);
    if (!pause.has_value()) return now;
    EXPECT_LE(*pause, Milliseconds(500));
    now += *pause;
  }
}

TEST(RetryPolicy, RepeatsOnlyWhatMayPass) {
  EXPECT_TRUE(Repeats(Failure(Trouble::kNoAnswer)));
  EXPECT_TRUE(Repeats(Error(Reason::kWitnessUnavailable)));
  EXPECT_TRUE(Repeats(Error(Reason::kOverloaded)));
  EXPECT_FALSE(Repeats(Error(Reason::kQuotaExceeded)));
  EXPECT_FALSE(Repeats(Error(Reason::kKeyExhausted)));
  EXPECT_FALSE(Repeats(absl::OkStatus()));
}

TEST(RetryPolicy, GoesOnForItsTimeUnlessEveryServerTurnsItAway) {
  const RetryPolicy policy(Seconds(10), 2, 1);
  const absl::Status down = Failure(Trouble::kUnreachable), refusing = Failure(Trouble::kUntrusted);
  EXPECT_EQ(TimeToGiveUp(policy, {down}), Seconds(10));
  EXPECT_EQ(TimeToGiveUp(policy, {down, refusing}), Seconds(10));
  EXPECT_LT(TimeToGiveUp(policy, {refusing}), Seconds(1));
}

TEST(RetryPolicy, EachServerGetsItsTurnAtOnceHoweverLate) {
  RetryPolicy policy(Seconds(10), 3, 1);
  EXPECT_EQ(policy.PauseAfter(Failure(Trouble::kNoAnswer), Seconds(20)), absl::ZeroDuration());
  EXPECT_EQ(policy.PauseAfter(Failure(Trouble::kNoAnswer), Seconds(40)), absl::ZeroDuration());
  EXPECT_EQ(policy.PauseAfter(Failure(Trouble::kNoAnswer), Seconds(60)), std::nullopt);
}

TEST(RetryPolicy, ALongStreamThatBreaksStillGetsItsRetries) {
  RetryPolicy policy(Seconds(10), 1, 1);
  EXPECT_TRUE(policy.PauseAfter(Failure(Trouble::kNoAnswer), Seconds(600)));
  EXPECT_TRUE(policy.PauseAfter(Failure(Trouble::kUnreachable), Seconds(609)));
  EXPECT_FALSE(policy.PauseAfter(Failure(Trouble::kUnreachable), Seconds(610)));
}

}  // namespace
}  // namespace leafkeep::client
