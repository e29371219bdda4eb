// The conformance run shows this scheme accepting a forgery that lattice reduction found.

#include "core/schemes/ksn_sum.h"

#include <algorithm>
#include <random>

#include "gtest/gtest.h"

namespace leafkeep::k2sn {
namespace {

class SummedKsnTest : public testing::Test {
 protected:
  Bytes Random(size_t size) {
    Bytes bytes(size);
    std::ranges::generate(bytes, std::ref(random_));
    return bytes;
  }

  std::mt19937 random_{1};
  const SummedKsn ksn_{Cpu::Detect(), Random(1024)};
  const Bytes secret_ = Random(kComponents * simd::kSwifftInputSize);
  const Rows components_{secret_, simd::kSwifftInputSize};
  const std::vector<Residues> images_ = ksn_.PublicKey(components_);
  const Bytes digest_ = Random(kDigestSize);
};

TEST_F(SummedKsnTest, AnHonestSignatureVerifiesForItsDigestOnly) {
  const Bytes signature = SummedKsn::Sign(components_, digest_);
  EXPECT_TRUE(ksn_.Verify(images_, digest_, signature));
  EXPECT_FALSE(ksn_.Verify(images_, Random(kDigestSize), signature));
}

TEST_F(SummedKsnTest, AChangedOrMissingCountFails) {
  Bytes signature = SummedKsn::Sign(components_, digest_);
  EXPECT_FALSE(ksn_.Verify(images_, digest_, View(signature).subspan(1)));
  ++signature[500];
  EXPECT_FALSE(ksn_.Verify(images_, digest_, signature));
}

TEST_F(SummedKsnTest, ACountAboveTheNumberOfComponentsFailsEvenIfTheSumsAgree) {
  for (const size_t count : {kOpened, kOpened + 1}) {
    Bytes signature(kInputBits);
    signature[0] = count;
    std::vector<Residues> images(kComponents);
    images[Subset(digest_).opened[0]] = ksn_.GeneralSwifft(signature);
    EXPECT_EQ(ksn_.Verify(images, digest_, signature), count == kOpened);
  }
}

}  // namespace
}  // namespace leafkeep::k2sn
