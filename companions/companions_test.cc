#include <gtest/gtest.h>
#include <malloc.h>
#include <openssl/crypto.h>
#include <openssl/sha.h>

#include <algorithm>
#include <cstdlib>
#include <set>

#include "companions/algorithms.h"
#include "companions/ecdsa.h"
#include "companions/self_test.h"
#include "companions/sets.h"
#include "core/framing.h"
#include "core/schemes/throwaway_key.h"
#include "core/verifier.h"

namespace leafkeep::companions {
namespace {

// Watches OpenSSL's heap for some bytes, in either order.
struct Heap {
  static bool Holds(void* block) {
    const std::string_view bytes(static_cast<char*>(block), malloc_usable_size(block));
    return !sought.empty() &&
           (bytes.find(sought) != std::string_view::npos ||
            bytes.find(std::string(sought.rbegin(), sought.rend())) != std::string_view::npos);
  }
  static void* Allocate(size_t size, const char* /*file*/, int /*line*/) {
    void* block = std::calloc(1, size);
    std::ranges::fill(Out(static_cast<uint8_t*>(block), malloc_usable_size(block)), 0);
    return *live.insert(block).first;
  }
  static void Free(void* block, const char* /*file*/, int /*line*/) {
    if (block == nullptr) return;
    unwiped += Holds(block) ? 1 : 0;
    live.erase(block);
    std::free(block);
  }
  static void* Resize(void* block, size_t size, const char* file, int line) {
    void* other = Allocate(size, file, line);
    if (block != nullptr) std::memcpy(other, block, std::min(size, malloc_usable_size(block)));
    Free(block, file, line);
    return other;
  }

  static inline std::set<void*>& live = *new std::set<void*>;
  static inline std::string& sought = *new std::string;
  static inline int unwiped = 0;
  static inline const bool kWatching = CRYPTO_set_mem_functions(Allocate, Resize, Free) == 1;
};

const Registry& TheRegistry() {
  static const Registry registry(Cpu::Detect(), Algorithms());
  return registry;
}
const Algorithm& Named(std::string_view name) { return *TheRegistry().Find(name).value(); }
Bytes Hex(std::string_view hex) { return FromHex(hex).value(); }

std::string Sha256Hex(View bytes) {
  Bytes digest(32);
  SHA256(bytes.data(), bytes.size(), digest.data());
  return ToHex(digest);
}

Bytes Sign(const Algorithm& algorithm, View secret, View message,
           const VerifyOptions& options = {}) {
  const Bytes frame =
      FrameFor(algorithm.info(), options.context, options.prehash, message.size()).value();
  return ThrowawayKey(algorithm, secret).Sign(0, Concat({frame, message}));
}

TEST(Companions, PassTheirSelfTest) { EXPECT_EQ(SelfTest(TheRegistry()), absl::OkStatus()); }

// RFC 6979, A.2.5 and A.2.6; RFC 8032, 7.1.
TEST(Companions, GiveTheAnswersOfTheRfcs) {
  const struct {
    const char *set, *secret, *public_key, *message, *signature;
  } kCases[] = {
      {"ECDSA-P256-SHA256", "c9afa9d845ba75166b5c215767b1d6934e50c3db36e89b127b8a622b120f6721",
       "0460fed4ba255a9d31c961eb74c6356d68c049b8923b61fa6ce669622e60f29fb67903fe1008b8bc99a41ae9e95"
       "628bc64f2f1b20c2d7e9f5177a3c294d4462299",
       "73616d706c65",
       "efd48b2aacb6a8fd1140dd9cd45e81d69d2c877b56aaf991c34d0ea84eaf3716f7cb1c942d657c41d436c7a1b6e"
       "29f65f3e900dbb9aff4064dc4ab2f843acda8"},
      {"ECDSA-P256-SHA256", "c9afa9d845ba75166b5c215767b1d6934e50c3db36e89b127b8a622b120f6721",
       "0460fed4ba255a9d31c961eb74c6356d68c049b8923b61fa6ce669622e60f29fb67903fe1008b8bc99a41ae9e95"
       "628bc64f2f1b20c2d7e9f5177a3c294d4462299",
       "74657374",
       "f1abb023518351cd71d881567b1ea663ed3efcf6c5132b354f28d3b0b7d38367019f4113742a2b14bd25926b49c"
       "649155f267e60d3814b4c0cc84250e46f0083"},
      {"ECDSA-P384-SHA384",
       "6b9d3dad2e1b8c1c05b19875b6659f4de23c3b667bf297ba9aa47740787137d896d5724e4c70a825f872c9ea60d"
       "2edf5",
       "04ec3a4e415b4e19a4568618029f427fa5da9a8bc4ae92e02e06aae5286b300c64def8f0ea9055866064a254515"
       "480bc138015d9b72d7d57244ea8ef9ac0c621896708a59367f9dfb9f54ca84b3f1c9db1288b231c3ae0d4fe7344"
       "fd2533264720",
       "73616d706c65",
       "94edbb92a5ecb8aad4736e56c691916b3f88140666ce9fa73d64c4ea95ad133c81a648152e44acf96e36dd1e80f"
       "abe4699ef4aeb15f178cea1fe40db2603138f130e740a19624526203b6351d0a3a94fa329c145786e679e7b82c7"
       "1a38628ac8"},
      {"ECDSA-P384-SHA384",
       "6b9d3dad2e1b8c1c05b19875b6659f4de23c3b667bf297ba9aa47740787137d896d5724e4c70a825f872c9ea60d"
       "2edf5",
       "04ec3a4e415b4e19a4568618029f427fa5da9a8bc4ae92e02e06aae5286b300c64def8f0ea9055866064a254515"
       "480bc138015d9b72d7d57244ea8ef9ac0c621896708a59367f9dfb9f54ca84b3f1c9db1288b231c3ae0d4fe7344"
       "fd2533264720",
       "74657374",
       "8203b63d3c853e8d77227fb377bcf7b7b772e97892a80f36ab775d509d7a5feb0542a7f0812998da8f1dd3ca3cf"
       "023dbddd0760448d42d8a43af45af836fce4de8be06b485e9b61b827c2f13173923e06a739f040649a667bf3b82"
       "8246baa5a5"},
      {"Ed25519", "9d61b19deffd5a60ba844af492ec2cc44449c5697b326919703bac031cae7f60",
       "d75a980182b10ab7d54bfed3c964073a0ee172f3daa62325af021a68f707511a", "",
       "e5564300c360ac729086e2cc806e828a84877f1eb8e5d974d873e065224901555fb8821590a33bacc61e39701cf"
       "9b46bd25bf5f0595bbe24655141438e7a100b"},
      {"Ed25519", "4ccd089b28ff96da9db6c346ec114e0f5b8a319f35aba624da8cf6ed4fb8a6fb",
       "3d4017c3e843895a92b70aa74d1b7ebc9c982ccf2ec4968cc0cd55f12af4660c", "72",
       "92a009a9f0d4cab8720e820b5f642540a2b27b5416503f8fb3762223ebdb69da085ac1e43e15996e458f3613d0f"
       "11d8c387b2eaeb4302aeeb00d291612bb0c00"},
      {"Ed25519", "c5aa8df43f9f837bedb7442f31dcb7b166d38535076f094b85ce3a2e0b4458f7",
       "fc51cd8e6218a1a38da47ed00230f0580816ed13ba3303ac5deb911548908025", "af82",
       "6291d657deec24024827e69c3abe01a30ce548a284743a445e3680d7db5ac3ac18ff9b538d16f290ae67f760984"
       "dc6594a7c15e9716ed28dc027beceea1ec40a"},
  };
  for (const auto& one : kCases) {
    const Algorithm& algorithm = Named(one.set);
    EXPECT_EQ(ToHex(ThrowawayKey(algorithm, Hex(one.secret)).PublicKey()), one.public_key);
    const Bytes signature = Sign(algorithm, Hex(one.secret), Hex(one.message));
    EXPECT_TRUE(Verifier(algorithm, Hex(one.public_key), signature).Finish(Hex(one.message)).valid);
    if (!IsEcdsa(algorithm.info())) {
      EXPECT_EQ(ToHex(signature), one.signature);
      continue;
    }
    EXPECT_EQ(ToFixedWidth(algorithm.info(), signature), Hex(one.signature));
    EXPECT_EQ(FromFixedWidth(algorithm.info(), Hex(one.signature)), signature);
    const auto hash = NewOwnHash(algorithm.info());
    hash->Update(Hex(one.message));
    EXPECT_EQ(
        Sign(algorithm, Hex(one.secret), hash->Finish(), {.prehash = algorithm.info().own_prehash}),
        signature);
  }
}

struct Hashed {
  const char *set, *seed, *sha256;
};

// NIST's ACVP-Server, ML-DSA-keyGen-FIPS204.
TEST(MlDsa, MakesNistsPublicKeys) {
  const Hashed kCases[] = {
      {"ML-DSA-44", "93ef2e6ef1fb08999d142abe0295482370d3f43bdb254a78e2b0d5168eca065f",
       "6995b20ecd5cde41719035028a712ccf35b1adf53b913030423d9d6fa188d673"},  // tcId 1
      {"ML-DSA-65", "70cefb9aed5b68e018b079da8284b9d5cad5499ed9c265ff73588005d85c225c",
       "646b26b8d09dbc9e865b6a006c693a3127b065e62fab5fbe8b159c416462feb6"},  // tcId 26
      {"ML-DSA-87", "38359fbcd79582cffe609e137ee2efe8a8dbcbad18ba92bb433ab4f09b49299d",
       "ea374a09356e5f89be784f28f4ef938e8976cb5c4db00fbacb257663491748d4"},  // tcId 51
  };
  for (const auto& [set, seed, sha256] : kCases) {
    EXPECT_EQ(Sha256Hex(ThrowawayKey(Named(set), Hex(seed)).PublicKey()), sha256);
  }
}

// The first case of each kat_MLDSA_*_det_pure.rsp of post-quantum-cryptography/KAT. NIST's own
// signing cases have no seed.
TEST(MlDsa, MakesThePublishedDeterministicSignatures) {
  const Hashed kCases[] = {
      {"ML-DSA-44", "f696484048ec21f96cf50a56d0759c448f3779752f0383d37449690694cf7a68",
       "e8a1941380e7cadb3c8dfb31dd3f3986568d26e4bf2d975610e81df300267c37"},
      {"ML-DSA-65", "f696484048ec21f96cf50a56d0759c448f3779752f0383d37449690694cf7a68",
       "413e6b4eac737e0406fa3849b9263480667ad6123580f80e4fd3da81bda993bb"},
      {"ML-DSA-87", "f696484048ec21f96cf50a56d0759c448f3779752f0383d37449690694cf7a68",
       "8c05ed511a746a00f603cc61ee3e967b85ac2320aab03ce2035915823e608465"},
  };
  const Bytes context = Hex("480c658c0cb3e040bde084345cef0df7");
  for (const auto& [set, seed, sha256] : kCases) {
    EXPECT_EQ(
        Sha256Hex(Sign(Named(set), Hex(seed), Hex("6dbbc4375136df3b07f7c70e639e223e"), {context})),
        sha256);
  }
}

TEST(Companions, VerifyInPiecesAndRefuseAnyChange) {
  for (const Set& set : kSets) {
    SCOPED_TRACE(set.name);
    const Algorithm& algorithm = Named(set.name);
    const Bytes secret(set.secret_size, 7);
    const Bytes key = ThrowawayKey(algorithm, secret).PublicKey();
    const Bytes message(100, 1);
    const Bytes signature = Sign(algorithm, secret, message);
    const auto valid = [&](View one_key, View one_message, View one_signature) {
      Verifier verifier(algorithm, one_key, one_signature);
      for (size_t i = 0; i < one_message.size(); ++i) verifier.Update(one_message.subspan(i, 1));
      return std::move(verifier).Finish().valid;
    };
    const auto changed = [](Bytes bytes, size_t at) {
      bytes[at % bytes.size()] ^= 1;
      return bytes;
    };
    EXPECT_TRUE(valid(key, message, signature));
    for (size_t at = 0; at < 3000; at += 97) {
      EXPECT_FALSE(valid(changed(key, at), message, signature));
      EXPECT_FALSE(valid(key, changed(message, at), signature));
      EXPECT_FALSE(valid(key, message, changed(signature, at)));
    }
    EXPECT_FALSE(valid(key, message, Concat({signature, Bytes{0}})));
    EXPECT_FALSE(valid(key, message, View(signature).first(signature.size() - 1)));
    EXPECT_FALSE(valid(key, message, {}));
    EXPECT_FALSE(valid(Bytes{0}, message, signature));
  }
}

TEST(Ecdsa, TakesOnlyAScalarBelowTheOrderAndADigestOfItsOwnHash) {
  const Algorithm& algorithm = Named("ECDSA-P256-SHA256");
  Bytes order = Hex("ffffffff00000000ffffffffffffffffbce6faada7179e84f3b9cac2fc632551");
  EXPECT_FALSE(algorithm.NewSigner(Secret(order)).ok());
  EXPECT_FALSE(algorithm.NewSigner(Secret(32)).ok());
  --order.back();
  EXPECT_TRUE(algorithm.NewSigner(Secret(order)).ok());
  EXPECT_FALSE(FrameFor(algorithm.info(), {}, "sha384", 48).ok());
  EXPECT_FALSE(FrameFor(algorithm.info(), {}, "sha256", 31).ok());
  EXPECT_FALSE(FrameFor(algorithm.info(), order, "", 1).ok());
  EXPECT_EQ(ToFixedWidth(algorithm.info(), Hex("3006020101020102")),
            Concat({Bytes(31), Bytes{1}, Bytes(31), Bytes{2}}));
  EXPECT_EQ(ToFixedWidth(algorithm.info(), Hex("300702020001020102")), std::nullopt);
}

TEST(Companions, LeaveNoCopyOfASecretInOpenSslsMemory) {
  ASSERT_TRUE(Heap::kWatching);
  for (const Set& set : kSets) {
    SCOPED_TRACE(set.name);
    Bytes secret(set.secret_size);
    for (size_t i = 0; i < secret.size(); ++i) secret[i] = 37 * i + 11;
    Heap::sought = AsText(secret).substr(8, 16);
    ThrowawayKey key(Named(set.name), secret);
    EXPECT_FALSE(key.Sign(0, Bytes(10)).empty());
    EXPECT_EQ(std::ranges::count_if(Heap::live, Heap::Holds), 0);
    EXPECT_EQ(Heap::unwiped, 0);
  }
  OPENSSL_free(OPENSSL_memdup(Heap::sought.data(), Heap::sought.size()));
  EXPECT_EQ(Heap::unwiped, 1);  // The watch works.
}

}  // namespace
}  // namespace leafkeep::companions
