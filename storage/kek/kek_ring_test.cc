#include "storage/kek/kek_ring.h"

#include <gtest/gtest.h>

#include "base/file.h"

namespace leafkeep {
namespace {

std::string KekFile(const std::string& name, View contents) {
  const std::string path = testing::TempDir() + name;
  LK_CHECK(ReplaceFile(path, contents).ok());
  return path;
}

KekRing Ring(const std::vector<std::string>& paths) { return KekRing::Load(paths).value(); }

class KekRingTest : public testing::Test {
 protected:
  const std::string zeros_ = KekFile("zeros", Bytes(kKekSize));
  const std::string other_ = KekFile("other", Bytes(kKekSize, 0x80));
  const Bytes aad_ = {1}, secret_ = {2, 3};
};

// Test case 14 of the GCM specification, by McGrew and Viega.
TEST_F(KekRingTest, OpensNonceCiphertextAndTagOfAes256Gcm) {
  const KekRing ring = Ring({zeros_});
  const Bytes wrapped =
      Concat({Bytes(kGcmNonceSize), *FromHex("cea7403d4d606b6e074ec5d3baf39d18"
                                             "d0d1c8a799996bf0265b98b5d48ab919")});
  EXPECT_TRUE(Equal(ring.Unwrap(ring.wrapping_id(), {}, wrapped).value().view(), Bytes(16)));
}

TEST_F(KekRingTest, NoticesAChangeToAnyByte) {
  const KekRing ring = Ring({zeros_});
  const Bytes wrapped = ring.Wrap(aad_, secret_).value();
  EXPECT_NE(wrapped, ring.Wrap(aad_, secret_).value());
  EXPECT_TRUE(absl::IsDataLoss(ring.Unwrap(ring.wrapping_id(), secret_, wrapped).status()));
  for (size_t i = 0; i < wrapped.size(); ++i) {
    Bytes changed = wrapped;
    changed[i] ^= 1;
    EXPECT_TRUE(absl::IsDataLoss(ring.Unwrap(ring.wrapping_id(), aad_, changed).status())) << i;
    EXPECT_TRUE(
        absl::IsDataLoss(ring.Unwrap(ring.wrapping_id(), aad_, View(wrapped).first(i)).status()));
  }
}

TEST_F(KekRingTest, TheFirstWrapsAndAnyUnwraps) {
  const KekRing old = Ring({zeros_}), both = Ring({other_, zeros_}), fresh = Ring({other_});
  const Bytes wrapped = old.Wrap(aad_, secret_).value();
  EXPECT_TRUE(Equal(both.Unwrap(old.wrapping_id(), aad_, wrapped).value().view(), secret_));
  EXPECT_TRUE(Equal(both.wrapping_id(), fresh.wrapping_id()));
  EXPECT_EQ(ReasonOf(fresh.Unwrap(old.wrapping_id(), aad_, wrapped).status()), Reason::kWrongKek);
}

TEST_F(KekRingTest, TheIdIsOfTheKeyAndNotOfItsSpelling) {
  const std::string hex = KekFile("hex", AsView(std::string(2 * kKekSize, '0') + "\r\n"));
  EXPECT_TRUE(Equal(Ring({hex}).wrapping_id(), Ring({zeros_}).wrapping_id()));
}

}  // namespace
}  // namespace leafkeep
