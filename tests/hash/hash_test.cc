#include "core/hash/hash.h"

#include <dlfcn.h>
#include <gtest/gtest.h>
#include <openssl/evp.h>
#include <ucontext.h>

#include <algorithm>
#include <functional>
#include <random>
#include <string>
#include <vector>

#include "core/hash/sha2.h"
#include "core/hash/shake.h"

namespace leafkeep {
namespace {

struct Subject {
  Hash hash;
  const char* name;  // OpenSSL's.
  const char* abc;   // The start of the digest of "abc", from NIST's examples.
};

std::vector<Subject> Subjects() {
  std::vector<Subject> subjects;
  // No mask picks SHA-NI alone where there is AVX-512, or the reverse.
  Cpu no_sha_ni = Cpu::Detect();
  no_sha_ni.sha_ni = false;
  Cpu no_avx512 = Cpu::Detect();
  no_avx512.avx512 = false;
  for (const Cpu cpu : {Cpu::Detect(), no_sha_ni, no_avx512, *Cpu::Masked("avx2"), Cpu{}}) {
    subjects.push_back({Sha256(cpu), "SHA256", "ba7816bf8f01cfea414140de5dae2223"});
    subjects.push_back({Sha512(cpu), "SHA512", "ddaf35a193617abacc417349ae204131"});
    subjects.push_back({Shake128(cpu), "SHAKE128", "5881092dd818bf5cf8a3ddb793fbcba7"});
    subjects.push_back({Shake256(cpu), "SHAKE256", "483366601360a8771c6863080cc4114d"});
  }
  return subjects;
}

class HashTest : public testing::TestWithParam<Subject> {
 protected:
  Bytes Random(size_t size) {
    Bytes bytes(size);
    for (uint8_t& byte : bytes) byte = random_();
    return bytes;
  }

  static std::string OpenSsl(View message, size_t size) {
    const EVP_MD* md = EVP_get_digestbyname(GetParam().name);
    const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> context(EVP_MD_CTX_new(),
                                                                          EVP_MD_CTX_free);
    Bytes digest(kMaxDigestSize);
    LK_CHECK(EVP_DigestInit(context.get(), md) == 1);
    LK_CHECK(EVP_DigestUpdate(context.get(), message.data(), message.size()) == 1);
    LK_CHECK(EVP_MD_xof(md) ? EVP_DigestFinalXOF(context.get(), digest.data(), size)
                            : EVP_DigestFinal(context.get(), digest.data(), nullptr));
    return ToHex(View(digest).first(size));
  }

  const Hash hash_ = GetParam().hash;
  std::mt19937 random_{1};
};

TEST_P(HashTest, GivesTheKnownAnswer) {
  Bytes digest(16);
  hash_.Digest({AsView("abc")}, digest);
  EXPECT_EQ(ToHex(digest), GetParam().abc);
}

TEST_P(HashTest, AgreesWithOpenSslAtEveryLengthHoweverItIsCut) {
  for (size_t size = 0; size <= 3 * hash_.block_size() + 1; ++size) {
    const Bytes message = Random(size);
    const size_t digest_size = 1 + size % hash_.digest_size();
    const View head = View(message).first(random_() % (size + 1));
    const std::unique_ptr<Digester> digester = hash_.NewDigester({head}, digest_size);
    for (View rest = View(message).subspan(head.size()); !rest.empty();) {
      const View piece = rest.first(random_() % (rest.size() + 1));
      digester->Update(piece);
      rest = rest.subspan(piece.size());
    }
    ASSERT_EQ(ToHex(digester->Finish()), OpenSsl(message, digest_size)) << size;
  }
}

TEST_P(HashTest, BatchesOfAnySizeAgreeWithOpenSslAndWriteNothingElse) {
  for (size_t count = 0; count <= 35; ++count) {
    for (size_t n = 8; n <= hash_.digest_size(); n += 8) {
      const Bytes prefix = Random(random_() % 300);
      const size_t width = 1 + random_() % 300;
      const Bytes in = Random(count * width);
      Bytes out((count + 1) * n, 0xaa);
      const OutRows digests(out, n);
      hash_.Batch(hash_.Absorb({prefix}), Rows(in, width), digests.Slice(0, count));
      for (size_t i = 0; i < count; ++i) {
        ASSERT_EQ(ToHex(digests[i]), OpenSsl(Concat({prefix, Rows(in, width)[i]}), n));
      }
      ASSERT_EQ(ToBytes(digests[count]), Bytes(n, 0xaa));
    }
  }
}

TEST_P(HashTest, DigestsMayOverwriteTheirOwnRows) {
  constexpr size_t kRows = 31;
  constexpr size_t kHashed = kRows - 1;
  const Midstate empty = hash_.Absorb({});
  HashBatch batch(hash_, empty, 50, kRows);
  std::vector<Bytes> before;
  for (size_t i = 0; i < kRows; ++i) Copy(before.emplace_back(Random(50)), batch[i]);
  batch.Run(kHashed, batch.Field(23, 24));
  for (size_t i = 0; i < kRows; ++i) {
    std::string expected = ToHex(before[i]);
    if (i < kHashed) expected.replace(2 * 23, 2 * 24, OpenSsl(before[i], 24));
    EXPECT_EQ(ToHex(batch[i]), expected);
  }
}

// Runs `work` on a stack of its own, and returns how deep it wrote.
size_t StackTakenBy(std::function<void()> work) {
  constexpr uint8_t kPaint = 0xa5;
  static std::function<void()> current;
  current = std::move(work);
  current();  // So that the dynamic linker has done its part.
  Bytes stack(1 << 18, kPaint);
  ucontext_t caller;
  ucontext_t callee;
  LK_CHECK(getcontext(&callee) == 0);
  callee.uc_stack = {.ss_sp = stack.data(), .ss_size = stack.size()};
  callee.uc_link = &caller;
  makecontext(&callee, [] { current(); }, 0);
  LK_CHECK(swapcontext(&caller, &callee) == 0);
  return stack.end() - std::ranges::find_if(stack, [](uint8_t byte) { return byte != kPaint; });
}

TEST_P(HashTest, WipeStackReachesBelowEveryKernel) {
  if (dlsym(RTLD_DEFAULT, "__asan_init") != nullptr) GTEST_SKIP() << "its frames are larger";
  constexpr size_t kFramesOfAScheme = 2048;
  const Midstate empty = hash_.Absorb({});
  HashBatch batch(hash_, empty, 64, 35);
  const size_t hashing = StackTakenBy([&] { batch.Run(35, batch.Field(0, 32)); });
  EXPECT_LT(hashing + kFramesOfAScheme, StackTakenBy(WipeStack));
}

INSTANTIATE_TEST_SUITE_P(Kernels, HashTest, testing::ValuesIn(Subjects()), [](const auto& info) {
  return absl::StrCat(info.param.name, "_", info.index);
});

}  // namespace
}  // namespace leafkeep
