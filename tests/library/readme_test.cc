#include <gtest/gtest.h>

#include "absl/strings/str_split.h"
#include "tests/cli/fixture.h"
#include "tests/harness/sockets.h"

namespace leafkeep::harness {
namespace {

using Readme = CliTest;

// Bazel cannot run within a test, so the two tools are replaced by what they end in.
TEST_F(Readme, InstallsStartsSignsAndVerifies) {
  const std::string page = ReadFile("README.md");
  Write("README.md", page);
  MustRun({"deploy/install", folder_ / "built"});
  const std::vector<std::string> blocks = absl::StrSplit(page, "```sh\n");
  const std::string address = FreeAddress();
  const Outcome outcome =
      Run(absl::StrCat(R"sh(set -e
    toolchain=$(dirname "$(dirname "$(command -v initdb)")")
    tools/install() { mv built "$1"; }
    tools/toolchain/prefix() { echo "$toolchain"; }
    unset LEAFKEEP_PLAINTEXT
    trap 'kill %1; wait' EXIT
    export HOME=$PWD PATH=/usr/bin:/bin LEAFKEEP_METRICS_LISTEN=127.0.0.1:0 )sh",
                       "LEAFKEEP_LISTEN=", address, " LEAFKEEP_SERVER=", address, "\n",
                       blocks.at(2).substr(0, blocks[2].find("```"))));
  EXPECT_TRUE(Ends(outcome, 0, "Valid"));
  EXPECT_EQ(Read("readme.sig").size(), 2500);
}

}  // namespace
}  // namespace leafkeep::harness
