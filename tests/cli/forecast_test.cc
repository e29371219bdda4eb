// The forecast, from real daemons whose clock is stepped between restarts.

#include <filesystem>

#include "tests/cli/fixture.h"
#include "tests/harness/client.h"
#include "tests/service/fixture.h"

namespace leafkeep::harness {
namespace {

constexpr int64_t kMinute = 60, kDay = 86400;

class ForecastTest : public CliTest {
 protected:
  static ProcessOptions After(int64_t seconds) {
    return {
        .environment = {
            "LD_PRELOAD=" + std::filesystem::absolute("tests/harness/shifted_clock.so").string(),
            absl::StrCat("CLOCK_SHIFT=", seconds)}};
  }

  void StartAfter(int64_t seconds) {
    daemon_.reset();
    daemon_.emplace(stores_, Strings{"--sweep-interval=0.2"}, After(seconds));
    server_ = daemon_->address();
  }
  void Sign(int count) { Ok(absl::StrCat("leafkeep bench --key k --count ", count)); }

  // -1 if there is none. The command line, the metrics and the page must agree on it.
  double Forecast() {
    const std::string shown = Field(Ok("leafkeep key show k --json"), "/versions/0/days_left");
    const std::optional<double> gauge = daemon_->Metric("leafkeep_key_days_left");
    const std::string page = daemon_->Get("/").body, text = Ok("leafkeep key show k");
    if (shown == "absent") {
      EXPECT_FALSE(gauge.has_value() || Contains(page, "<small>in ") || Contains(text, "Runs out"));
      return -1;
    }
    const double days = std::stod(shown);
    EXPECT_NEAR(gauge.value_or(-1), days, days / 100);
    const size_t start = text.find(" in ") + 1;
    EXPECT_TRUE(Contains(page, "<small>" + text.substr(start, text.find(',', start) - start)));
    return days;
  }

  FreshStores stores_;
  std::optional<Daemon> daemon_;
};

TEST_F(ForecastTest, OfAKeyThatSignsInBurstsSurvivesRestartsARestoreAndPruning) {
  StartAfter(0);
  Ok("leafkeep key create k --algorithm LMS-SHA256_M32_H10_W2");
  Sign(2);
  EXPECT_EQ(Forecast(), -1);
  EXPECT_FALSE(Contains(daemon_->Get("/").body, "Running low"));
  Sign(18);
  std::string backup;
  for (int burst = 1; burst < 22; ++burst) {
    StartAfter(burst * 15 * kDay);
    if (burst == 18) backup = Dump(stores_.database);
    Sign(20);
  }
  const auto expect_about_right = [&] {
    constexpr double kTruth = (1024 - 22 * 20) / 20.0 * 15;  // 438 days.
    EXPECT_NEAR(Forecast(), kTruth, kTruth / 4);
    EXPECT_FALSE(Contains(daemon_->Get("/").body, "Running low"));
  };
  for (const int day : {315, 316, 323, 329}) {
    StartAfter(day * kDay + 10 * kMinute);
    expect_about_right();
  }
  // To the kernel, this daemon is one whose clock has been set back a year. It must still sweep.
  Restore(stores_.database, backup);
  ASSERT_TRUE(daemon_->WaitForLog("rollback_seen")) << daemon_->Log();
  expect_about_right();

  const double bytes = daemon_->Metric("leafkeep_ledger_bytes").value();
  EXPECT_GE(bytes, SqlNumber(stores_.database, "SELECT pg_relation_size('ledger')"));
  MustRun(stores_.Command("prune", {"--keep-days=1", "--yes"}), After(329 * kDay));
  EXPECT_EQ(SqlNumber(stores_.database, "SELECT count(*) FROM ledger"), 2);
  StartAfter(329 * kDay);
  expect_about_right();
}

TEST_F(ForecastTest, OfAKeyWithEightHoursLeftSaysSo) {
  StartAfter(0);
  Ok("leafkeep key create k --algorithm LMS-SHA256_M32_H10_W2");
  for (int step = 0; step < 20; ++step) {  // 100 an hour, for two hours.
    StartAfter(step * 6 * kMinute);
    Sign(10);
  }
  EXPECT_NEAR(Forecast() * 24, 8, 0.5);
  EXPECT_TRUE(Contains(Ok("leafkeep key show k"), "version 1 in 8 hours"));
  EXPECT_TRUE(Contains(daemon_->Get("/").body, "Running low"));
}

}  // namespace
}  // namespace leafkeep::harness
