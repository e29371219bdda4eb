// What XMSS^MT and HSS add to the behaviour of every scheme: layers, and sets named by type codes.

#include <gtest/gtest.h>

#include <numeric>
#include <string>

#include "core/hash/sha2.h"
#include "core/schemes/lms/lms_params.h"
#include "core/schemes/lms/lms_tree.h"
#include "core/schemes/registry.h"
#include "core/schemes/throwaway_key.h"
#include "core/schemes/xmss/xmss_sets.h"

namespace leafkeep {
namespace {

const Registry& TheRegistry() {
  static const Registry registry(Cpu::Detect());
  return registry;
}

const Algorithm& Set(std::string_view name) { return *TheRegistry().Find(name).value(); }

ThrowawayKey KeyOf(const Algorithm& algorithm, Derivation derivation = Derivation::kCurrent) {
  Bytes secret(algorithm.info().secret_size);
  std::iota(secret.begin(), secret.end(), 1);
  return {algorithm, secret, derivation};
}

const View kMessage = AsView("a message");

// The bottom trees of all these sets have 32 leaves.
class LayersTest : public testing::TestWithParam<const char*> {
 protected:
  const Algorithm& algorithm_ = Set(GetParam());
  ThrowawayKey key_ = KeyOf(algorithm_);
};

TEST_P(LayersTest, SignsAcrossTreeBordersAndWithTheLastLeaf) {
  for (const uint64_t leaf : {0UL, 31UL, 32UL, 1023UL, 1024UL, algorithm_.info().capacity - 1}) {
    const Bytes signature = key_.Sign(leaf, kMessage);
    EXPECT_TRUE(algorithm_.Verify(key_.PublicKey(), kMessage, signature)) << leaf;
    EXPECT_EQ(algorithm_.LeafOf(signature), leaf);
    EXPECT_TRUE(key_.signer().IsGenuine(leaf, {}, signature));
    EXPECT_FALSE(key_.signer().IsGenuine(leaf ^ 32, {}, signature));
  }
}

TEST_P(LayersTest, AnEndorsementHoldsOnlyForItsPlaceAndRoots) {
  const std::vector<const EndorsedTree*> trees = key_.TreesFor(32);
  const View root = trees[0]->tree.root();
  const View parent = trees[1]->tree.root();
  const Bytes& endorsement = trees[0]->endorsement;
  const Signer& signer = key_.signer();
  EXPECT_TRUE(signer.CheckEndorsement({0, 1}, root, endorsement, parent));
  EXPECT_FALSE(signer.CheckEndorsement({0, 0}, root, endorsement, parent));
  EXPECT_FALSE(signer.CheckEndorsement({0, 33}, root, endorsement, parent));
  EXPECT_FALSE(signer.CheckEndorsement({0, 1}, parent, endorsement, parent));
  EXPECT_FALSE(signer.CheckEndorsement({0, 1}, root, endorsement, root));
  EXPECT_FALSE(signer.CheckEndorsement({0, 1}, {}, endorsement, parent));
  EXPECT_FALSE(signer.CheckEndorsement({0, 1}, root, View(endorsement).subspan(1), parent));
  for (size_t i = 0; i < endorsement.size(); i += 23) {
    Bytes damaged = endorsement;
    damaged[i] ^= 1;
    EXPECT_FALSE(signer.CheckEndorsement({0, 1}, root, damaged, parent)) << i;
  }
}

INSTANTIATE_TEST_SUITE_P(Sets, LayersTest,
                         testing::Values("XMSSMT-SHA2_60/12_192", "XMSSMT-i-SHA2_20/4_256",
                                         "HSS-SHAKE_M24_H5_W1_L3",
                                         "HSS-SHA256_M32_H10_W2_H5_W8_H5_W4_L3"));

TEST(XmssTest, OidsNameTheStandardSets) {
  using enum xmss::Kind;
  EXPECT_EQ(xmss::NameOfOid(kSingleTree, 0x01), "XMSS-SHA2_10_256");
  EXPECT_EQ(xmss::NameOfOid(kSingleTree, 0x15), "XMSS-SHAKE256_20_192");
  EXPECT_EQ(xmss::NameOfOid(kMultiTree, 0x01), "XMSSMT-SHA2_20/2_256");
  EXPECT_EQ(xmss::NameOfOid(kMultiTree, 0x38), "XMSSMT-SHAKE256_60/12_192");
  EXPECT_EQ(xmss::NameOfOid(kSingleTree, 0), std::nullopt);
  EXPECT_EQ(xmss::NameOfOid(kSingleTree, 0x16), std::nullopt);
  EXPECT_EQ(xmss::NameOfOid(kMultiTree, 0x39), std::nullopt);
  EXPECT_EQ(xmss::OidOfName("XMSSMT-SHAKE_40/4_512"), 0x1c);
  EXPECT_EQ(xmss::OidOfName("XMSS-i-SHA2_10_256"), std::nullopt);
}

TEST(XmssTest, TheLegacyDerivationGivesAnotherKeyThatVerifiesAlike) {
  const Algorithm& algorithm = Set("XMSSMT-SHA2_20/4_256");
  ThrowawayKey legacy = KeyOf(algorithm, Derivation::kLegacyXmss);
  EXPECT_NE(legacy.PublicKey(), KeyOf(algorithm).PublicKey());
  EXPECT_TRUE(algorithm.Verify(legacy.PublicKey(), kMessage, legacy.Sign(77, kMessage)));
  EXPECT_FALSE(Set("XMSS-i-SHA2_10_256").Supports(Derivation::kLegacyXmss));
}

TEST(HssTest, NamesBecomeCanonical) {
  EXPECT_EQ(&Set("hss-sha256_m32_h10_w4_h10_w4_l2"), &Set("HSS-SHA256_M32_H10_W4_L2"));
  const Algorithm& mixed = Set("hss-shake_m24_h15_w1_h5_w8_l2");
  EXPECT_EQ(mixed.info().name, "HSS-SHAKE_M24_H15_W1_H5_W8_L2");
  EXPECT_EQ(mixed.info().capacity, 1 << 20);
  EXPECT_EQ(&Set(mixed.info().name), &mixed);
}

TEST(HssTest, ABadNameGetsTheRule) {
  for (const char* name :
       {"HSS-SHA256_M32_H10_W4", "HSS-SHA256_M32_H10_W4_L0", "HSS-SHA256_M32_H10_W4_L9",
        "HSS-SHA256_M32_H10_W4_L22", "HSS-SHA256_M32_L1", "HSS-SHA256_M32_H10_W4_H5_W8_L3",
        "HSS-SHA256_M32_H12_W4_L2", "HSS-SHA256_M32_H10_W16_L2", "HSS-SHA512_M32_H10_W4_L2",
        "LMS-SHA256_M32_H10_W4_L1", "LMS-SHA256_M32_H10_W4_H5_W8", "LMS-SHA256_M32"}) {
    const absl::Status status = TheRegistry().Find(name).status();
    EXPECT_EQ(ReasonOf(status), Reason::kUnknownAlgorithm) << name;
    EXPECT_TRUE(status.message().ends_with(lms::kNameRule)) << name;
  }
}

TEST(HssTest, CapacityIsCappedAndTallTreesHaveAFloor) {
  EXPECT_EQ(Set("HSS-SHA256_M32_H20_W4_L3").info().capacity, uint64_t{1} << 60);
  EXPECT_EQ(Set("HSS-SHA256_M32_H25_W4_L8").info().capacity, kMaxCapacity);
  const ThrowawayKey key = KeyOf(Set("HSS-SHA256_M32_H25_W4_H20_W4_L2"));
  EXPECT_EQ(key.signer().ShapeOf(0), (TreeShape{32, 20, 1, 0}));
  EXPECT_EQ(key.signer().ShapeOf(1), (TreeShape{32, 25, 1, 5}));
}

TEST(HssTest, ATreeWithAFloorSignsLikeAWholeOne) {
  const lms::Level level = {lms::HashType::kSha256M32, 10, 2};
  const lms::SecretHasher hasher(Sha256(Cpu::Detect()), level, Bytes(lms::kMaxSecretSize, 7));
  const Tree whole = merkle::Build({32, 10}, hasher, RunSerially).value();
  const Tree cut = merkle::Build({32, 10, 1, 5}, hasher, RunSerially).value();
  const auto sign = [&](const Tree& tree, uint32_t q) {
    Bytes signature(level.signature_size());
    hasher.Sign(tree, q, Bytes(32, 9), signature);
    return signature;
  };
  for (const uint32_t q : {0, 31, 32, 1023}) EXPECT_EQ(sign(cut, q), sign(whole, q)) << q;
}

TEST(HssTest, ALeafBeyondTheCapIsNotNamed) {
  const Algorithm& algorithm = Set("HSS-SHA256_M24_H10_W1_L7");
  ThrowawayKey key = KeyOf(algorithm);
  Bytes signature = key.Sign(kMaxCapacity - 1, kMessage);
  EXPECT_TRUE(algorithm.Verify(key.PublicKey(), kMessage, signature));
  EXPECT_EQ(algorithm.LeafOf(signature), kMaxCapacity - 1);
  ++signature[7];  // The top tree's leaf.
  EXPECT_EQ(algorithm.LeafOf(signature), std::nullopt);
}

TEST(HssTest, TypeCodesNameTheSet) {
  constexpr std::string_view kName = "HSS-SHA256_M24_H5_W2_H5_W4_H5_W1_L3";
  ThrowawayKey key = KeyOf(Set(kName));
  const Bytes public_key = key.PublicKey();
  const Bytes signature = key.Sign(0, kMessage);
  EXPECT_EQ(lms::ParamsOfHssKey(public_key, signature).value().Name(), kName);
  EXPECT_EQ(lms::ParamsOfHssKey(public_key, {}).value().Name(), "HSS-SHA256_M24_H5_W2_L3");
  EXPECT_EQ(lms::ParamsOfLmsKey(View(public_key).subspan(4)).value().Name(),
            "LMS-SHA256_M24_H5_W2");
  EXPECT_FALSE(lms::ParamsOfHssKey(public_key, View(signature).first(3000)));
  EXPECT_FALSE(lms::ParamsOfHssKey(View(public_key).first(51), signature));
  EXPECT_FALSE(lms::ParamsOfLmsKey(public_key));

  const lms::TypeCodes codes[] = {{0x18, 0x10}, {0x14, 0x0d}, {0x05, 0x01}, {0x05, 0x05}};
  const auto hss = [&](size_t first, size_t count) {
    return lms::ParamsOfTypes(std::span(codes).subspan(first, count), lms::Format::kHss);
  };
  EXPECT_EQ(hss(0, 2).value().Name(), "HSS-SHAKE_M24_H25_W8_H5_W1_L2");
  EXPECT_FALSE(hss(1, 2)) << "levels with different hashes";
  EXPECT_FALSE(hss(3, 1)) << "a tree and chains with different hashes";
  EXPECT_FALSE(hss(0, 0));
}

}  // namespace
}  // namespace leafkeep
