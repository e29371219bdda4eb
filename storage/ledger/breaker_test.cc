#include "storage/ledger/breaker.h"

#include <gtest/gtest.h>

#include <functional>
#include <random>
#include <vector>

namespace leafkeep {
namespace {

using std::chrono::hours;
using std::chrono::milliseconds;
using std::chrono::minutes;

enum class Outcome : uint8_t { kCommits, kLosesTheGrant, kGrantsNothing };

// A key under callers that never stop asking, on a clock that the test turns.
class BusyKey {
 public:
  explicit BusyKey(uint64_t batch_limit) : batch_limit_(batch_limit) {}

  void Run(milliseconds length, const std::function<Outcome(uint64_t count)>& store) {
    for (const Breaker::Time end = now_ + length; now_ < end; now_ += milliseconds(100)) {
      const Breaker::Batch batch{1, next_leaf_, breaker_.BatchSize(batch_limit_, now_)};
      if (!breaker_.Check(batch, now_).ok()) continue;
      const Outcome outcome = store(batch.count);
      if (outcome != Outcome::kGrantsNothing) next_leaf_ += batch.count;
      if (outcome == Outcome::kCommits) {
        breaker_.Committed();
        signed_leaves += batch.count;
        continue;
      }
      if (outcome == Outcome::kLosesTheGrant) losses_.emplace_back(now_, batch.count);
      breaker_.Failed(batch, Error(Reason::kWitnessUnavailable, "no"), now_);
    }
  }
  void Run(milliseconds length, Outcome outcome) {
    Run(length, [=](uint64_t) { return outcome; });
  }

  uint64_t WorstHour() const {
    uint64_t worst = 0;
    for (const auto& first : losses_) {
      uint64_t sum = 0;
      for (const auto& [at, count] : losses_) {
        if (at >= first.first && at <= first.first + hours(1)) sum += count;
      }
      worst = std::max(worst, sum);
    }
    return worst;
  }

  uint64_t signed_leaves = 0;

 private:
  const uint64_t batch_limit_;
  Breaker breaker_;
  Breaker::Time now_ = Breaker::Time() + hours(1);
  uint64_t next_leaf_ = 0;
  std::vector<std::pair<Breaker::Time, uint64_t>> losses_;
};

TEST(Breaker, ALastingFaultCostsOneBatchAndSomeProbesAndSigningResumes) {
  BusyKey key(128);
  key.Run(hours(3), Outcome::kLosesTheGrant);
  EXPECT_GT(key.WorstHour(), 128 + 10);
  EXPECT_LE(key.WorstHour(), 128 + 30);
  key.Run(minutes(4) + milliseconds(200), Outcome::kCommits);
  EXPECT_GT(key.signed_leaves, 0);
}

TEST(Breaker, NoPatternOfFaultsCostsMoreThanTwoBatchesAnd30LeavesInAnHour) {
  for (uint32_t seed = 0; seed < 60; ++seed) {
    std::mt19937 random(seed);
    const uint64_t batch_limit = uint64_t{1} << seed % 9;
    BusyKey key(batch_limit);
    for (int spell = 0; spell < 12; ++spell) {
      const uint64_t one_in = uint64_t{1} << random() % 10;
      const uint64_t smallest_to_fail = 1 + random() % 2;
      key.Run(minutes(1 + random() % 30), [&](uint64_t count) {
        if (count < smallest_to_fail || random() % one_in != 0) return Outcome::kCommits;
        return random() % 4 == 0 ? Outcome::kGrantsNothing : Outcome::kLosesTheGrant;
      });
    }
    EXPECT_LE(key.WorstHour(), 2 * batch_limit + 30) << "seed " << seed;
    EXPECT_GT(key.signed_leaves, 0) << "seed " << seed;
  }
}

TEST(Breaker, AnOutageThatGrantsNothingLeavesNoPause) {
  BusyKey key(128);
  key.Run(hours(1), Outcome::kGrantsNothing);
  key.Run(milliseconds(200), Outcome::kCommits);
  EXPECT_EQ(key.signed_leaves, 1 + 128);
}

TEST(Breaker, APauseNamesTheStoreThatFailed) {
  Breaker breaker;
  const Breaker::Time now = Breaker::Time() + hours(1);
  for (const uint64_t leaf : {0, 1}) {
    ASSERT_TRUE(breaker.Check({1, leaf, 1}, now).ok());
    breaker.Failed({1, leaf, 1}, Error(Reason::kWitnessUnavailable, "slow."), now);
  }
  EXPECT_EQ(ReasonOf(breaker.Check({1, 2, 1}, now)), Reason::kWitnessUnavailable);
}

}  // namespace
}  // namespace leafkeep
