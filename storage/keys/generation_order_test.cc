#include "storage/keys/generation_order.h"

#include <gtest/gtest.h>

#include <vector>

namespace leafkeep {
namespace {

constexpr GenerationWork kHour{absl::Hours(1), false};
constexpr GenerationWork kMinute{absl::Minutes(1), false};
constexpr GenerationWork kMoment{absl::Milliseconds(5), false};
constexpr GenerationWork kLongSuccessor{absl::Hours(2), true};

bool Starts(GenerationWork work, const std::vector<GenerationWork>& running) {
  return MayStart(work, running);
}

TEST(GenerationOrder, SuccessorsGoFirstAndThenTheShortest) {
  EXPECT_TRUE(GoesBefore(kLongSuccessor, kMoment));
  EXPECT_TRUE(GoesBefore(kMinute, kHour));
  EXPECT_FALSE(GoesBefore(kHour, kHour));
}

TEST(GenerationOrder, OnlyOneSuccessorAndMuchShorterWorkOvertake) {
  EXPECT_TRUE(Starts(kHour, {kHour}));
  EXPECT_FALSE(Starts(kHour, {kHour, kHour}));
  EXPECT_TRUE(Starts(kLongSuccessor, {kHour, kHour}));
  EXPECT_FALSE(Starts(kLongSuccessor, {kHour, kHour, kLongSuccessor}));
  EXPECT_TRUE(Starts(kMoment, {kHour, kHour, kLongSuccessor, kMinute}));
  EXPECT_FALSE(Starts(kMinute, {kHour, kHour, kMinute}));
  EXPECT_FALSE(Starts({}, {kHour, kHour, kMoment}));
}

}  // namespace
}  // namespace leafkeep
