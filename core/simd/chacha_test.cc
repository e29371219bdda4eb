#include "core/simd/chacha.h"

#include "core/bytes.h"
#include "gtest/gtest.h"

namespace leafkeep::simd {
namespace {

// RFC 8439, section 2.3.2.
constexpr uint32_t kState[16] = {
    0x61707865, 0x3320646e, 0x79622d32, 0x6b206574, 0x03020100, 0x07060504, 0x0b0a0908, 0x0f0e0d0c,
    0x13121110, 0x17161514, 0x1b1a1918, 0x1f1e1d1c, 0x00000001, 0x09000000, 0x4a000000, 0x00000000};
constexpr std::string_view kBlock =
    "10f1e7e4d13b5915500fdd1fa32071c4c7d1f4c733c068030422aa9ac3d46c4e"
    "d2826446079faa0914c2d705d98b02a2b5129cd1de164eb9cbd083e8a2503c4e";

TEST(ChaChaKernelTest, EachLaneGivesTheBlockOfTheRfc) {
  for (const char* mask : {"auto", "avx2", "portable"}) {
    const ChaChaKernel& chacha = ChaChaKernelFor(*Cpu::Masked(mask));
    for (size_t lane = 0; lane < SlicedBlocks::kCount; ++lane) {
      SCOPED_TRACE(testing::Message() << mask << " " << lane);
      const auto block_in = [&](const SlicedBlocks& blocks) {
        Bytes bytes(sizeof blocks);
        chacha.unslice(blocks, bytes.data());
        return ToHex(Rows(bytes, 64)[lane]);
      };
      SlicedBlocks states = {};
      for (int w = 0; w < 16; ++w) states.words[w][lane] = kState[w];
      SlicedBlocks blocks[3];
      chacha.blocks(states, blocks);
      EXPECT_EQ(block_in(blocks[0]), kBlock);

      states.words[15][lane] = 5;
      const uint32_t last_words[3] = {7, kState[15], kState[15]};
      chacha.series(&states, last_words, 3, blocks);
      EXPECT_NE(block_in(blocks[0]), kBlock);
      EXPECT_EQ(block_in(blocks[1]), kBlock);
      EXPECT_EQ(block_in(blocks[2]), kBlock);
    }
  }
}

}  // namespace
}  // namespace leafkeep::simd
