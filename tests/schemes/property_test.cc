// What must hold for every family, on one quick set of each and seeded random inputs.

#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <random>
#include <set>
#include <string>

#include "absl/strings/str_replace.h"
#include "core/schemes/registry.h"
#include "core/schemes/throwaway_key.h"

namespace leafkeep {
namespace {

constexpr const char* kSets[] = {
    "K2SN-MSS_10",           "XMSS-SHA2_10_192",        "XMSSMT-SHA2_20/4_256",
    "XMSS-i-SHA2_10_192",    "XMSSMT-i-SHA2_40/8_256",  "K-XMSS-LSH_10_256",
    "LMS-SHA256_M32_H5_W4",  "HSS-SHA256_M24_H5_W2_L3", "PRUNE-HORST-S",
    "PRUNE-HORST-S-OCTOPUS", "SLH-DSA-SHA2-128f",       "SPHINCS-A-SHA2-192f",
    "K-SPHINCS-LSH-256f",
};

const Registry& TheRegistry() {
  static const Registry& registry = *new Registry(Cpu::Detect());
  return registry;
}

Bytes RandomBytes(size_t size, std::mt19937_64& random) {
  Bytes bytes(size);
  for (uint8_t& byte : bytes) byte = random();
  return bytes;
}

// Tests share their keys, since building trees takes most of the time.
ThrowawayKey& KeyOf(const Algorithm& algorithm, int seed) {
  static auto& keys = *new std::map<std::pair<const Algorithm*, int>, ThrowawayKey>;
  std::mt19937_64 random(seed);
  const Bytes secret = RandomBytes(algorithm.info().secret_size, random);
  return keys.try_emplace({&algorithm, seed}, algorithm, secret).first->second;
}

Bytes Flipped(Bytes bytes, size_t bit) {
  bytes[bit / 8] ^= 1 << bit % 8;
  return bytes;
}

// Every way to add or drop a byte at either end or in the middle, and no bytes at all.
std::vector<Bytes> Resized(View bytes) {
  constexpr uint8_t kZero[] = {0};
  std::vector<Bytes> resized = {{}, Concat({bytes, kZero})};
  for (const size_t at : {size_t{0}, bytes.size() / 2, bytes.size() - 1}) {
    resized.push_back(Concat({bytes.first(at), kZero, bytes.subspan(at)}));
    resized.push_back(Concat({bytes.first(at), bytes.subspan(at + 1)}));
  }
  return resized;
}

class PropertyTest : public testing::TestWithParam<const char*> {
 protected:
  Bytes Random(size_t size) { return RandomBytes(size, random_); }
  bool Verifies(View signature) const {
    return algorithm_.Verify(public_key_, message_, signature);
  }
  Bytes InPieces(std::unique_ptr<Digester> digester, View message) {
    while (!message.empty()) {
      const View piece = message.first(random_() % (message.size() + 1));
      digester->Update(piece);
      message = message.subspan(piece.size());
    }
    return digester->Finish();
  }

  std::mt19937_64 random_{7};
  const Algorithm& algorithm_ = *TheRegistry().Find(GetParam()).value();
  const AlgorithmInfo& info_ = algorithm_.info();
  const bool stateful_ = info_.family->usage == Usage::kStateful;
  ThrowawayKey& key_ = KeyOf(algorithm_, 1);
  const Bytes public_key_ = key_.PublicKey();
  const uint64_t leaf_ = random_() % info_.capacity;
  const Bytes message_ = Random(40);
  const Bytes signature_ = key_.Sign(leaf_, message_);
};

TEST_P(PropertyTest, WhatIsSignedVerifiesAndNamesItsLeaf) {
  EXPECT_EQ(public_key_.size(), info_.public_key_size);
  for (const uint64_t leaf : {uint64_t{0}, random_() % info_.capacity, info_.capacity - 1}) {
    for (const size_t size : {uint64_t{0}, random_() % 700}) {
      const Bytes message = Random(size);
      const Bytes signature = key_.Sign(leaf, message);
      EXPECT_LE(signature.size(), info_.signature_size);
      EXPECT_TRUE(algorithm_.Verify(public_key_, message, signature)) << leaf << " " << size;
      EXPECT_EQ(algorithm_.LeafOf(signature), stateful_ ? std::optional(leaf) : std::nullopt);
    }
  }
}

TEST_P(PropertyTest, AFlippedBitInTheSignatureFails) {
  ASSERT_TRUE(Verifies(signature_));
  // Each bit of the head, where counts and types lie, and then one bit in each stretch.
  const size_t bits = 8 * signature_.size();
  const size_t stretch = std::max<size_t>(64, bits / 256);
  for (size_t bit = 0; bit < bits; bit += bit < 96 ? 1 : 1 + random_() % (2 * stretch)) {
    EXPECT_FALSE(Verifies(Flipped(signature_, bit))) << bit;
  }
  EXPECT_FALSE(Verifies(Flipped(signature_, bits - 1)));
}

TEST_P(PropertyTest, AFlippedBitInTheMessageOrKeyFails) {
  for (size_t byte = 0; byte < message_.size(); ++byte) {
    const Bytes message = Flipped(message_, 8 * byte + random_() % 8);
    EXPECT_FALSE(algorithm_.Verify(public_key_, message, signature_)) << byte;
  }
  // A PRUNE-HORST key is many roots, and one signature reaches only some of them.
  if (info_.family->usage == Usage::kFewTime) return;
  for (size_t byte = 0; byte < public_key_.size(); ++byte) {
    const Bytes public_key = Flipped(public_key_, 8 * byte + random_() % 8);
    EXPECT_FALSE(algorithm_.Verify(public_key, message_, signature_)) << byte;
  }
}

TEST_P(PropertyTest, AnAddedOrMissingByteFails) {
  const Bytes digest = InPieces(algorithm_.StartVerify(public_key_, signature_), message_);
  ASSERT_TRUE(algorithm_.VerifyDigest(public_key_, digest, signature_));
  for (const Bytes& signature : Resized(signature_)) {
    EXPECT_FALSE(Verifies(signature));
    EXPECT_FALSE(algorithm_.VerifyDigest(public_key_, digest, signature));
  }
  for (const Bytes& public_key : Resized(public_key_)) {
    EXPECT_FALSE(algorithm_.Verify(public_key, message_, signature_));
    EXPECT_FALSE(algorithm_.VerifyDigest(public_key, digest, signature_));
  }
  for (const Bytes& message : Resized(message_)) {
    EXPECT_FALSE(algorithm_.Verify(public_key_, message, signature_));
  }
  for (const Bytes& other : Resized(digest)) {
    EXPECT_FALSE(algorithm_.VerifyDigest(public_key_, other, signature_));
  }
  EXPECT_EQ(algorithm_.LeafOf({}), std::nullopt);
}

TEST_P(PropertyTest, AForeignKeyOrSignatureFails) {
  ThrowawayKey& other = KeyOf(algorithm_, 2);
  EXPECT_FALSE(algorithm_.Verify(other.PublicKey(), message_, signature_));
  EXPECT_FALSE(Verifies(other.Sign(leaf_, message_)));
  EXPECT_FALSE(Verifies(Random(signature_.size())));
  EXPECT_FALSE(Verifies(Bytes(signature_.size(), 0x00)));
  EXPECT_FALSE(Verifies(Bytes(signature_.size(), 0xff)));
}

TEST_P(PropertyTest, NoOtherSetAcceptsTheSignature) {
  for (const Algorithm* other : TheRegistry().All()) {
    if (other == &algorithm_) continue;
    EXPECT_FALSE(other->Verify(public_key_, message_, signature_)) << other->info().name;
  }
}

TEST_P(PropertyTest, OnlyItsOwnSignerCallsASignatureGenuine) {
  const Bytes digest = InPieces(key_.signer().StartSign(public_key_, leaf_), message_);
  EXPECT_TRUE(key_.signer().IsGenuine(leaf_, digest, signature_));
  EXPECT_FALSE(KeyOf(algorithm_, 2).signer().IsGenuine(leaf_, digest, signature_));
  EXPECT_FALSE(key_.signer().IsGenuine(leaf_, digest, {}));
  // A stateful scheme derives its randomiser from the leaf, and the others from the message.
  EXPECT_FALSE(stateful_ ? key_.signer().IsGenuine(leaf_ ^ 1, digest, signature_)
                         : key_.signer().IsGenuine(leaf_, Flipped(digest, 0), signature_));
}

TEST_P(PropertyTest, AMessageInPiecesGivesTheSameSignature) {
  const Bytes message = Random(1000);
  const Bytes signature = key_.Sign(leaf_, message);
  const Bytes digest = InPieces(key_.signer().StartSign(public_key_, leaf_), message);
  EXPECT_EQ(key_.signer().SignDigest(leaf_, key_.TreesFor(leaf_), digest, {}), signature);
  const Bytes verifiers = InPieces(algorithm_.StartVerify(public_key_, signature), message);
  EXPECT_TRUE(algorithm_.VerifyDigest(public_key_, verifiers, signature));
  EXPECT_LT(verifiers.size(), message.size());  // A verifier never holds the whole message.
}

TEST_P(PropertyTest, ASecretOfTheWrongSizeIsRefused) {
  for (const size_t size : {size_t{0}, info_.secret_size - 1, info_.secret_size + 1}) {
    EXPECT_EQ(ReasonOf(algorithm_.NewSigner(Secret(size)).status()), Reason::kBadRequest);
  }
}

INSTANTIATE_TEST_SUITE_P(Families, PropertyTest, testing::ValuesIn(kSets), [](const auto& info) {
  return absl::StrReplaceAll(info.param, {{"-", "_"}, {"/", "_"}});
});

TEST(PropertiesTest, CoverEveryFamily) {
  std::set<std::string_view> untested;
  for (const Algorithm* set : TheRegistry().All()) untested.insert(set->info().family->name);
  for (const char* set : kSets)
    untested.erase(TheRegistry().Find(set).value()->info().family->name);
  EXPECT_EQ(untested, std::set<std::string_view>());
}

TEST(PropertiesTest, EntropyChangesAStatelessSignatureThatStillVerifies) {
  const Algorithm& algorithm = *TheRegistry().Find("SLH-DSA-SHA2-128f").value();
  ThrowawayKey& key = KeyOf(algorithm, 1);
  const View message = AsView("hedged");
  const Bytes signature = key.Sign(0, message, Bytes(16, 1));
  EXPECT_NE(signature, key.Sign(0, message));
  EXPECT_TRUE(algorithm.Verify(key.PublicKey(), message, signature));
}

}  // namespace
}  // namespace leafkeep
