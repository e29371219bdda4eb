#include <sys/resource.h>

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

  // The largest peak among the programs that have ended so far.
  static int64_t ClientPeakKib() {
    rusage usage{};
    getrusage(RUSAGE_CHILDREN, &usage);
    return usage.ru_maxrss;
  }

  void SignAndVerify(const std::string& size) const {
    Ok("truncate -s " + size + " image && leafkeep sign --key $KEY image");
    Ok("leafkeep verify --key $KEY image && leafkeep verify --public-key key.pem image");
  }
};

TEST_F(LargeFileTest, TwoGibibytesGrowEachProcessByLessThan64Mebibytes) {
  CreateKey("XMSS-SHA2_10_256");
  Ok("leafkeep key public $KEY -o key.pem");
  SignAndVerify("1");
  const int64_t daemon_before = DaemonPeakKib();
  const int64_t client_before = ClientPeakKib();

  SignAndVerify("2G");
  Ok("head -c 200M image | leafkeep sign --key $KEY - -o part.sig");
  EXPECT_TRUE(Ends(Run("echo >> image; leafkeep verify --public-key key.pem image"), 1));

  std::cout << "Peak KiB: daemon " << daemon_before << " to " << DaemonPeakKib() << ", client "
            << client_before << " to " << ClientPeakKib() << "\n";
  EXPECT_LT(DaemonPeakKib() - daemon_before, kMaxGrowthKib);
  EXPECT_LT(ClientPeakKib() - client_before, kMaxGrowthKib);
}

}  // namespace
}  // namespace leafkeep::harness
