#include "core/simd/aes.h"

#include <numeric>
#include <vector>

#include "core/bytes.h"
#include "gtest/gtest.h"

namespace leafkeep::simd {
namespace {

Bytes Counting(size_t size) {
  Bytes bytes(size);
  for (size_t i = 0; i < size; ++i) bytes[i] = static_cast<uint8_t>(i + i / 256);
  return bytes;
}

class AesKernelTest : public testing::TestWithParam<const char*> {
 protected:
  const AesKernel& aes_ = AesKernelFor(*Cpu::Masked(GetParam()));
};
INSTANTIATE_TEST_SUITE_P(Mask, AesKernelTest, testing::Values("auto", "avx2", "portable"));

// From the PRUNE-HORST authors' code.
TEST_P(AesKernelTest, HarakaGivesTheKnownAnswers) {
  Bytes out(32);
  aes_.haraka256(Counting(32).data(), out.data(), 1);
  EXPECT_EQ(ToHex(out), "dd90045b92993274fff8ccf46903d1c8184b404cc83735551c80a72b5fb32045");
  aes_.haraka512(Counting(64).data(), out.data(), 1);
  EXPECT_EQ(ToHex(out), "0e27514e8ab7b4ee153c9a5413fb1e984a914f5b6fea17228541ce1707fc4e64");
}

// From `openssl enc -aes-256-ctr`, with the counter at 0x1020304 * 2 and at 0.
TEST_P(AesKernelTest, StreamIsAes256InCounterMode) {
  AesSchedule schedule;
  aes_.expand_key(Counting(32).data(), &schedule);
  const uint32_t pieces[] = {0x1020304, 0};
  Bytes out(64);
  aes_.stream(schedule, pieces, out.data(), 2);
  EXPECT_EQ(ToHex(out),
            "77c8de7394463e1af07ccd67a32c0e30a2109e7f60febfbbe5dd4e12eef75982"
            "f29000b62a499fd0a9f39a6add2e7780f05d76ae4ab99fe5a6f69b3148c2363d");
}

TEST_P(AesKernelTest, ABatchOfAnySizeMatchesSingleCallsAndWritesNoFurther) {
  AesSchedule schedule;
  aes_.expand_key(Counting(32).data(), &schedule);
  for (size_t count = 0; count <= 27; ++count) {
    const Bytes in = Counting(64 * count + 1);
    std::vector<uint32_t> pieces(count + 1);
    std::iota(pieces.rbegin(), pieces.rend(), 120);
    const auto check = [&](auto run) {
      Bytes batch(32 * (count + 1), 0xee);
      Bytes singles = batch;
      run(0, batch.data(), count);
      for (size_t i = 0; i < count; ++i) run(i, &singles[32 * i], 1);
      return batch == singles && batch[32 * count] == 0xee;
    };
    EXPECT_TRUE(check([&](size_t i, uint8_t* out, size_t n) {
      aes_.haraka256(&in[32 * i], out, n);
    })) << count;
    EXPECT_TRUE(check([&](size_t i, uint8_t* out, size_t n) {
      aes_.haraka512(&in[64 * i], out, n);
    })) << count;
    EXPECT_TRUE(check([&](size_t i, uint8_t* out, size_t n) {
      aes_.stream(schedule, &pieces[i], out, n);
    })) << count;
  }
}

}  // namespace
}  // namespace leafkeep::simd
