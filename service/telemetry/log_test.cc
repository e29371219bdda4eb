#include "service/telemetry/log.h"

#include <string>
#include <vector>

#include "gtest/gtest.h"

namespace leafkeep {
namespace {

class LogTest : public testing::Test {
 protected:
  std::vector<std::string> lines_;
  absl::Time now_ = absl::FromUnixSeconds(86400);
  Log log_{[this](std::string_view line) { lines_.emplace_back(line); }, [this] { return now_; }};
};

TEST_F(LogTest, TextCannotEndItsStringOrItsLine) {
  log_.Write(Level::kWarning, "refused", {{"key", "a\"}\n\\\xff"}, {"none", ""}, {"n", 7U}});
  EXPECT_EQ(lines_.at(0),
            R"({"time":"1970-01-02T00:00:00.000Z","level":"warning","event":"refused",)"
            R"("key":"a\"}\\x0a\\\\xff","n":7})"
            "\n");
}

TEST_F(LogTest, LongTextIsCut) {
  log_.Write(Level::kInfo, "e", {{"key", std::string(1 << 20, '\n')}});
  EXPECT_LT(lines_.at(0).size(), 2048);
  EXPECT_TRUE(lines_.at(0).ends_with("...\"}\n"));
}

TEST_F(LogTest, AFloodIsCountedAndHidesNoOtherTopic) {
  for (int i = 0; i < Log::kBurst + 1000; ++i) log_.WriteLimited("flood", Level::kInfo, "e", {});
  EXPECT_EQ(lines_.size(), Log::kBurst);
  log_.WriteLimited("rare", Level::kInfo, "e", {});
  EXPECT_EQ(lines_.size(), Log::kBurst + 1);

  now_ += Log::kInterval;
  for (int i = 0; i < 2; ++i) log_.WriteLimited("flood", Level::kInfo, "e", {});
  EXPECT_EQ(lines_.size(), Log::kBurst + 2);
  EXPECT_TRUE(lines_.back().ends_with(",\"suppressed\":1000}\n")) << lines_.back();
}

}  // namespace
}  // namespace leafkeep
