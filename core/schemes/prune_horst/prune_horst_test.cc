// Reproduces the tables and figures of the PRUNE-HORST paper. Known answers and properties of whole
// signatures are in tests/schemes.

#include "core/schemes/prune_horst/prune_horst.h"

#include <cmath>
#include <string>
#include <utility>

#include "core/schemes/throwaway_key.h"
#include "gtest/gtest.h"

namespace leafkeep::prune_horst {
namespace {

struct PaperRow {
  uint64_t limit;  // Table 2.1.
  size_t signature_size;
  size_t public_key_size;
  size_t hashes;  // Table 4.2.
  double octopus_hashes;
  double octopus_size;
  double classical;  // Section 3.2.
  double quantum;
};

// The paper slips twice. It lists the security of S and M in each other's place, and its 24,143
// bytes for M with an Octopus leave out the 32 of the seed.
constexpr PaperRow kPaper[] = {
    {100, 20768, 2048, 648, 614.03, 19681, 253.82, 128.79},
    {300, 23840, 4096, 744, 754.47, 24143 + 32, 243.76, 123.86},
    {600, 26656, 4096, 832, 839.81, 26906, 248.72, 126.36},
};

class PruneHorstTest : public testing::TestWithParam<int> {
 protected:
  const std::vector<std::unique_ptr<const Algorithm>> sets_ = PruneHorstSets(Cpu::Detect());
  const PaperRow& paper_ = kPaper[GetParam()];
  const Params& params_ = kParams[GetParam()];
  const Algorithm& plain_ = *sets_[GetParam()];
  const Algorithm& octopus_ = *sets_[GetParam() + 3];
  const Bytes secret_ = Bytes(64, 7);
};
INSTANTIATE_TEST_SUITE_P(Set, PruneHorstTest, testing::Range(0, 3));

TEST_P(PruneHorstTest, SizesAreThoseOfThePaper) {
  ThrowawayKey key(plain_, secret_);
  const Bytes signature = key.Sign(0, {});
  EXPECT_EQ(plain_.info().capacity, paper_.limit);
  EXPECT_EQ(plain_.info().secret_size, 64);
  EXPECT_EQ(key.PublicKey().size(), paper_.public_key_size);
  EXPECT_EQ(signature.size(), paper_.signature_size);
  EXPECT_EQ(signature.size() / kN - 1, paper_.hashes);
}

TEST_P(PruneHorstTest, MeanOctopusIsThatOfThePaper) {
  // A node is sent if no revealed leaf is under it, but one is under its sibling.
  const double t = std::exp2(params_.log_t);
  const auto none_among = [&](double leaves) {
    double chance = 1;
    for (int i = 0; std::cmp_less(i, params_.k); ++i) chance *= (t - leaves - i) / (t - i);
    return leaves == t ? 0 : chance;
  };
  auto hashes = static_cast<double>(params_.k);
  for (int level = 0; level < params_.log_t; ++level) {
    const double under = std::exp2(level);
    hashes += t / under * (none_among(under) - none_among(2 * under));
  }
  EXPECT_NEAR(hashes, paper_.octopus_hashes, 0.005);
  EXPECT_NEAR((hashes + 1) * kN, paper_.octopus_size, 1);

  // One size has a standard deviation near 400 bytes, so the tolerance is five of the mean's.
  constexpr int kMessages = 4000;
  ThrowawayKey key(octopus_, secret_);
  EXPECT_EQ(key.PublicKey().size(), kN);
  size_t total = 0;
  for (int i = 0; i < kMessages; ++i) {
    const size_t size = key.Sign(0, AsView(std::to_string(i))).size();
    ASSERT_LE(size, octopus_.info().signature_size);
    total += size;
  }
  EXPECT_NEAR(static_cast<double>(total) / kMessages, paper_.octopus_size, 32);
}

TEST_P(PruneHorstTest, SecurityAtTheLimitIsThatOfThePaper) {
  for (const Algorithm* algorithm : {&plain_, &octopus_}) {
    const Algorithm::SecurityBits bits = *algorithm->SecurityAfter(paper_.limit);
    EXPECT_NEAR(bits.classical, paper_.classical, 0.005);
    EXPECT_NEAR(bits.quantum, paper_.quantum, 0.005);
    EXPECT_TRUE(std::isinf(algorithm->SecurityAfter(0)->classical));
  }
}

// The same subkeys under another sk2 are what a forger would have who had collected enough of them.
TEST_P(PruneHorstTest, AValidSignatureWithAnotherSeedIsNotGenuine) {
  ThrowawayKey owner(plain_, secret_);
  Bytes collected = secret_;
  collected.back() ^= 1;
  const View message = AsView("message");
  const Bytes forged = ThrowawayKey(plain_, collected).Sign(0, message);
  ASSERT_TRUE(plain_.Verify(owner.PublicKey(), message, forged));

  const std::unique_ptr<Digester> digester = plain_.StartVerify(owner.PublicKey(), forged);
  digester->Update(message);
  const Bytes digest = digester->Finish();
  EXPECT_FALSE(owner.signer().IsGenuine(0, digest, forged));
  EXPECT_TRUE(owner.signer().IsGenuine(0, digest, owner.Sign(0, message)));
  EXPECT_FALSE(owner.signer().IsGenuine(0, digest, {}));
}

}  // namespace
}  // namespace leafkeep::prune_horst
