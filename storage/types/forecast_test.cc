#include "storage/types/forecast.h"

#include <map>

#include "core/schemes/registry.h"
#include "gtest/gtest.h"
#include "storage/types/ledger_walk.h"

namespace leafkeep {
namespace {

absl::Time Day(double days) {
  return absl::FromUnixSeconds(1'767'225'600) + absl::Hours(24) * days;
}

// A key with its ledgers, whose newest version is the primary.
class History {
 public:
  explicit History(uint64_t capacity) : capacity_(capacity) { Rotate(0); }

  void Rotate(double day) {
    static const Registry registry{Cpu()};
    for (VersionInfo& version : key_.versions) version.primary = false;
    key_.versions.push_back({.id = std::ssize(ledgers_),
                             .algorithm = registry.Find("XMSS-SHA2_20_256").value(),
                             .state = KeyState::kEnabled,
                             .primary = true,
                             .next_leaf = 0,
                             .leaf_limit = capacity_,
                             .skipped = 0,
                             .created = Day(day)});
    ledgers_.emplace_back();
  }

  // Evenly, the last of them at the end.
  void Sign(uint64_t count, double from, double to) {
    for (uint64_t i = 1; i <= count; ++i)
      Add(EntryKind::kSigned, 1,
          from + (to - from) * static_cast<double>(i) / static_cast<double>(count));
  }
  void Add(EntryKind kind, uint64_t span, double day) {
    ledgers_.back()[newest().next_leaf] = {newest().next_leaf, span, kind, Day(day)};
    newest().next_leaf += span;
    if (kind != EntryKind::kSigned) newest().skipped += span;
  }
  // Puts one entry in the place of those from `first` to `end`.
  void Replace(EntryKind kind, uint64_t first, uint64_t end, double day) {
    auto& ledger = ledgers_.back();
    ledger.erase(ledger.lower_bound(first), ledger.lower_bound(end));
    ledger[first] = {first, end - first, kind, Day(day)};
    if (kind == EntryKind::kLost) newest().skipped += end - first;
  }

  // -1 for no forecast. By default, of the primary.
  double On(double day, std::optional<size_t> index = std::nullopt) {
    VersionInfo& version = key_.versions[index.value_or(ledgers_.size() - 1)];
    LedgerWalk walk(key_, version.id);
    for (steps = 0; const std::optional<LedgerPlace> place = walk.Next(); ++steps)
      walk.See(std::prev(ledgers_[place->version_id].upper_bound(place->leaf))->second);
    version.use = walk.use();
    return DaysLeft(version, Day(day)).value_or(-1);
  }

  VersionInfo& newest() { return key_.versions.back(); }
  int steps = 0;

 private:
  uint64_t capacity_;
  KeyInfo key_;
  std::vector<std::map<uint64_t, EntryGlimpse>> ledgers_;
};

TEST(Forecast, BurstsAreWithinAFactorOfTwoOnEveryDayFromTheThird) {
  for (const auto& [burst, capacity] :
       {std::pair(20, 1024), {2, 1024}, {70, 32768}, {256, 32768}}) {
    History key(capacity);
    for (int day = 0; std::cmp_greater(key.newest().remaining(), 2 * burst); ++day) {
      if (day % 15 == 0) key.Sign(burst, day, day + 0.002);
      const double truth = static_cast<double>(key.newest().remaining()) / burst * 15;
      const double forecast = key.On(day + 0.01);
      if (day < 30) {
        ASSERT_EQ(forecast, -1) << burst << " on day " << day;
      } else {
        ASSERT_TRUE(forecast > truth / 2 && forecast < truth * 2)
            << burst << " on day " << day << ": " << forecast << " for " << truth;
      }
    }
  }
}

TEST(Forecast, NeedsHistory) {
  History key(1024);
  EXPECT_EQ(key.On(0), -1);
  key.Sign(2, 0, 0.0001);
  for (const double day : {0.0001, 0.01, 1.0, 400.0}) EXPECT_EQ(key.On(day), -1);
  key.Sign(20, 0.001, 0.02);  // Someone tries it out for half an hour.
  EXPECT_EQ(key.On(0.02), -1);
}

TEST(Forecast, ARushShowsWhileItLasts) {
  constexpr double kHour = 1.0 / 24;
  History young(65536);
  young.Sign(950, 0, 7.0 / 60 * kHour);
  EXPECT_NEAR(young.On(7.0 / 60 * kHour), 8 * kHour, kHour / 4);
  EXPECT_EQ(young.On(kHour), -1);

  History old(65536);
  old.Sign(15'536, 0, 300);
  old.Sign(10'000, 300, 300 + 2 * kHour);
  EXPECT_NEAR(old.On(300 + 2 * kHour), 8 * kHour, kHour / 4);
  EXPECT_GT(old.On(301), 100);
}

TEST(Forecast, FollowsALastingChangeOfPaceLongBeforeTheEnd) {
  History key(1 << 20);
  key.Sign(7000, 0, 700);
  key.Sign(40'000, 700, 900);
  EXPECT_NEAR(key.On(900), 5008, 10);
}

TEST(Forecast, LeavesOutTheReserveAndLeavesThatDidNotSign) {
  History key(10'000);
  key.Add(EntryKind::kSkipped, 3000, 0);
  key.Sign(300, 0, 30);
  key.Add(EntryKind::kHanded, 2000, 30);
  key.Sign(200, 30, 50);
  key.Add(EntryKind::kSkipped, 1000, 50);
  EXPECT_NEAR(key.On(50), 350, 5);
  key.newest().reserve = 500;
  EXPECT_NEAR(key.On(50), 300, 5);
}

TEST(Forecast, OutlivesPruningARestoreAndAPromotion) {
  const auto steady = [] {
    History key(10'000);
    key.Add(EntryKind::kSkipped, 3000, 0);
    key.Sign(2000, 0, 200);
    return key;
  };
  for (const uint64_t end : {4000, 4990, 5000}) {
    History pruned = steady();
    pruned.Replace(EntryKind::kPruned, 0, end, static_cast<double>(end - 3000) / 10);
    EXPECT_NEAR(pruned.On(200), 500, 10) << end;
  }
  for (const uint64_t first : {3000, 4000, 4990}) {
    History restored = steady();
    restored.Replace(EntryKind::kLost, first, 5000, 200);
    EXPECT_NEAR(restored.On(200), 500, 10) << first;
  }
  History promoted = steady();
  promoted.Rotate(200);
  EXPECT_NEAR(promoted.On(200), 1000, 10);
  promoted.Sign(100, 200, 210);
  EXPECT_NEAR(promoted.On(210), 990, 10);
  EXPECT_GT(promoted.On(201, 0), 0);
  EXPECT_EQ(promoted.On(210, 0), -1);  // Nobody names it any more.
}

TEST(Forecast, LooksAtFewEntries) {
  History key(1 << 20);
  key.Sign(200'000, 0, 1000);
  EXPECT_NEAR(key.On(1000), 4243, 10);
  EXPECT_LT(key.steps, 20);
  for (int i = 0; i < 1000; ++i) key.Add(EntryKind::kSkipped, 1, 1000);
  key.On(1000);
  EXPECT_LE(key.steps, 48);
}

}  // namespace
}  // namespace leafkeep
