#include "storage/rules/key_rules.h"

#include <gtest/gtest.h>

namespace leafkeep {
namespace {

const AlgorithmInfo kSet{.name = "SET", .capacity = 1024};

TEST(ChangeSettings, KeepsWhatItIsNotGiven) {
  const KeySettings before{100, 10, 80, true};
  const KeySettings after = moves::ChangeSettings(before, {.reserve = 0}, kSet).value();
  EXPECT_EQ(after.max_signatures, 100);
  EXPECT_EQ(after.reserve, 0);
  EXPECT_EQ(after.successor_at, 80);
  EXPECT_EQ(after.auto_promote, true);
}

TEST(ChangeSettings, ALimitOnlyFallsAndLeavesRoomBesideTheReserve) {
  const auto allowed = [](const KeySettings& before, const KeySettings& changes) {
    return moves::ChangeSettings(before, changes, kSet).ok();
  };
  EXPECT_TRUE(allowed({}, {.max_signatures = 1024}));
  EXPECT_FALSE(allowed({}, {.max_signatures = 1025}));
  EXPECT_FALSE(allowed({}, {.max_signatures = 0}));
  EXPECT_FALSE(allowed({.max_signatures = 100}, {.max_signatures = 101}));
  EXPECT_TRUE(allowed({.reserve = 10}, {.max_signatures = 11}));
  EXPECT_FALSE(allowed({.reserve = 10}, {.max_signatures = 10}));
  EXPECT_FALSE(allowed({}, {.successor_at = 101}));
}

}  // namespace
}  // namespace leafkeep
