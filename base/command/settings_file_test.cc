#include "base/command/settings_file.h"

#include "absl/strings/match.h"
#include "gtest/gtest.h"

namespace leafkeep {
namespace {

absl::StatusOr<Settings> Parsed(std::string_view text) { return ParseSettings(AsView(text), "f"); }

TEST(SettingsFile, ReadsWhatPeopleSave) {
  const Settings expected = {{"A", "x y"}, {"B", ""}};
  for (const char* text : {"A='x y'\nB=\n",
                           "\xef\xbb\xbf"
                           "A=\"x y\"\r\n\r\n# note\r\nB=''",
                           " export A = x y \nB=\"\""}) {
    EXPECT_EQ(Parsed(text).value(), expected) << text;
  }
  const std::string awkward = R"(a"b'c\d$e`f #g)";
  EXPECT_EQ(Parsed(SettingLine("A", awkward)).value(), (Settings{{"A", awkward}}));
}

TEST(SettingsFile, NamesALineThatAShellAndSystemdWouldReadDifferentlyAndHidesItsValue) {
  for (const std::string line : {"B=$secret", "B=\"$secret\"", "B=secret # note", "B='secret",
                                 "B='secret'x", "secret", "1=secret"}) {
    const absl::Status status = Parsed("A=1\n" + line).status();
    EXPECT_TRUE(absl::StrContains(status.message(), "line 2 of f")) << line;
    EXPECT_FALSE(absl::StrContains(status.message(), "secret")) << line;
  }
  EXPECT_FALSE(Parsed("# nothing\n").ok());
}

}  // namespace
}  // namespace leafkeep
