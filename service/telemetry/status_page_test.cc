#include "service/telemetry/status_page.h"

#include "absl/strings/match.h"
#include "core/schemes/registry.h"
#include "gtest/gtest.h"

namespace leafkeep {
namespace {

using absl::StrContains;

constexpr absl::Time kMade = absl::FromUnixSeconds(1'767'225'600);  // 2026-01-01.

absl::Time Day(int days) { return kMade + absl::Hours(24 * days); }

KeyInfo Key(const std::string& name, uint64_t next_leaf) {
  static const Registry registry{Cpu()};
  return {.name = name,
          .versions = {{.id = 1,
                        .key = name,
                        .version = 1,
                        .algorithm = registry.Find("XMSS-SHA2_16_256").value(),
                        .state = KeyState::kEnabled,
                        .primary = true,
                        .next_leaf = next_leaf,
                        .leaf_limit = 10'000,
                        .created = kMade,
                        .use = {{1, Day(10)}, {next_leaf / 2, Day(5)}, {next_leaf, Day(0)}}}}};
}

std::string PageOf(const std::vector<KeyInfo>& keys, const absl::Status& witness = {}) {
  return RenderStatusPage(keys, {absl::OkStatus(), witness, Instant::Now()}, {}, Day(10));
}

TEST(StatusPage, ShowsWhatIsLeftAndWhenItEnds) {
  const std::string page = PageOf({Key("k", 1000)});
  for (const char* part :
       {"9,000 of 10,000", "width:90.0%", "2026-04-11", "in 90 days", "Enabled"}) {
    EXPECT_TRUE(StrContains(page, part)) << part;
  }
  EXPECT_TRUE(StrContains(PageOf({}), "no keys yet"));
}

TEST(StatusPage, KeysThatNeedAttentionComeFirst) {
  const std::string page = PageOf({Key("a", 1), Key("b", 9500), Key("c", 10'000)});
  EXPECT_LT(page.find("Exhausted"), page.find("Running low"));
  EXPECT_LT(page.find("Running low"), page.find("Enabled"));
  EXPECT_TRUE(StrContains(page, "Enabled"));
}

TEST(StatusPage, AKeyIsLowByItsTimeIfThatIsKnown) {
  KeyInfo slow = Key("k", 9500);
  slow.versions[0].use = {{1, Day(10)}, {4, Day(-50)}, {8, Day(-110)}};
  EXPECT_FALSE(StrContains(PageOf({slow}), "Running low"));
  slow.versions[0].use.clear();
  EXPECT_TRUE(StrContains(PageOf({slow}), "Running low"));
}

TEST(StatusPage, TextFromTheStoresStaysText) {
  KeyInfo key = Key("<i>k", 0);
  key.versions[0].failure = absl::DataLossError("<script>&");
  const std::string page = PageOf({key});
  EXPECT_TRUE(StrContains(page, "&lt;i&gt;k"));
  EXPECT_TRUE(StrContains(page, "&lt;script&gt;&amp;"));
}

TEST(StatusPage, AStoreIsShownDownWithoutItsAddress) {
  KeyInfo key = Key("k", 0);
  key.versions[0].failure = Error(Reason::kWitnessUnavailable, "db.example refused");
  const std::string page = PageOf({key}, key.versions[0].failure);
  EXPECT_TRUE(StrContains(page, "Witness <b class=\"bad\">down"));
  EXPECT_FALSE(StrContains(page, "db.example"));
}

}  // namespace
}  // namespace leafkeep
