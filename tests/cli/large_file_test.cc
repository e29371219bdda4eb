#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <iostream>

#include "tests/cli/fixture.h"

namespace leafkeep::harness {
namespace {

constexpr int64_t kMaxGrowthKib = 64 << 10;

class LargeFileTest : public CliTest {
 protected:
  static int64_t DaemonPeakKib() {
    const std::string status =
        ReadFile(absl::StrCat("/proc/", SharedDaemon().process().pid(), "/status"));
    constexpr std::string_view kLabel = "VmHWM:";
    return std::stoll(status.substr(status.find(kLabel) + kLabel.size()));
  }

  // The largest peak among the programs of a line of shell, which has to succeed.
  int64_t PeakKibOf(const std::string& line) const {
    Strings command = Join(Join({"env", "-C", folder_.path()}, Options().environment), Shell(line));
    std::vector<char*> words;
    for (std::string& word : command) words.push_back(word.data());
    words.push_back(nullptr);
    pid_t pid = 0;
    int status = 0;
    rusage usage{};
    LK_CHECK(posix_spawnp(&pid, words[0], nullptr, nullptr, words.data(), environ) == 0);
    LK_CHECK(wait4(pid, &status, 0, &usage) == pid);
    EXPECT_EQ(status, 0) << line;
    return usage.ru_maxrss;
  }

  int64_t PeakKibToSignAndVerify(const std::string& size) const {
    return PeakKibOf("truncate -s " + size + R"( image &&
        leafkeep sign --key $KEY image &&
        leafkeep verify --key $KEY image &&
        leafkeep verify --public-key key.pem image &&
        head -c 200M image | leafkeep sign --key $KEY - -o part.sig)");
  }
};

TEST_F(LargeFileTest, TwoGibibytesGrowEachProcessByLessThan64Mebibytes) {
  CreateKey("XMSS-SHA2_10_256");
  Ok("leafkeep key public $KEY -o key.pem");
  const int64_t client_before = PeakKibToSignAndVerify("1");
  const int64_t daemon_before = DaemonPeakKib();
  const int64_t client_after = PeakKibToSignAndVerify("2G");
  EXPECT_TRUE(Ends(Run("echo >> image; leafkeep verify --public-key key.pem image"), 1));

  std::cout << "Peak KiB: daemon " << daemon_before << " to " << DaemonPeakKib() << ", client "
            << client_before << " to " << client_after << "\n";
  EXPECT_LT(DaemonPeakKib() - daemon_before, kMaxGrowthKib);
  EXPECT_LT(client_after - client_before, kMaxGrowthKib);
}

}  // namespace
}  // namespace leafkeep::harness
