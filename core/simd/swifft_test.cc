#include "core/simd/swifft.h"

#include <algorithm>
#include <array>
#include <random>

#include "gtest/gtest.h"

namespace leafkeep::simd {
namespace {

using Input = std::array<uint8_t, kSwifftInputSize>;
using Output = std::array<uint16_t, kSwifftOutputs>;

// What bit c of a row adds to output i, before the key.
int Term(int i, int c) {
  static const auto powers = [] {
    std::array<int, 128> table = {1};
    for (int e = 1; e < 128; ++e) table[e] = table[e - 1] * 42 % 257;
    return table;
  }();
  return powers[(2 * i + 1) * (c / 16 + c % 16 * 4) % 128];
}

Output ByDefinition(const SlicedBlocks& key, const Input& in) {
  Output out;
  for (int i = 0; i < 64; ++i) {
    uint32_t sum = 0;
    for (int n = 0; n < 1024; ++n) {
      const uint32_t key_byte = key.words[i / 4][n / 64] >> (i % 4 * 8) & 255;
      sum += (in[n / 8] >> (n % 8) & 1) * key_byte * Term(i, n % 64);
    }
    out[i] = sum % 257;
  }
  return out;
}

void ExpectDefinition(const SlicedBlocks& key, const Input& in) {
  const Output expected = ByDefinition(key, in);
  for (const char* mask : {"auto", "avx2", "portable"}) {
    Output out;
    SwifftKernelFor(*Cpu::Masked(mask)).evaluate(key, in.data(), 1, out.data());
    EXPECT_EQ(out, expected) << mask;
  }
}

TEST(SwifftKernelTest, MatchesTheDefinitionOnRandomKeysAndInputs) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 100; ++trial) {
    SlicedBlocks key;
    for (auto& words : key.words) std::ranges::generate(words, std::ref(random));
    Input in;
    std::ranges::generate(in, std::ref(random));
    ExpectDefinition(key, in);
  }
}

TEST(SwifftKernelTest, HashesEachOfSeveralInputsUnderOneKey) {
  std::mt19937 random(2);
  SlicedBlocks key;
  for (auto& words : key.words) std::ranges::generate(words, std::ref(random));
  std::array<Input, 3> inputs;
  for (Input& in : inputs) std::ranges::generate(in, std::ref(random));
  for (const char* mask : {"auto", "avx2", "portable"}) {
    std::array<Output, 3> out;
    SwifftKernelFor(*Cpu::Masked(mask)).evaluate(key, inputs[0].data(), 3, out[0].data());
    for (size_t i = 0; i < 3; ++i) EXPECT_EQ(out[i], ByDefinition(key, inputs[i])) << mask;
  }
}

// Equal rows under the largest key push the unreduced sums furthest, in either direction.
TEST(SwifftKernelTest, DoesNotOverflowWhenAllRowsPullOneWay) {
  SlicedBlocks key;
  for (auto& words : key.words) std::ranges::fill(words, 0xffffffff);
  Input in;
  for (const uint8_t byte : {0x00, 0xff}) {
    in.fill(byte);
    ExpectDefinition(key, in);
  }
  for (int i = 0; i < 64; ++i) {
    for (const bool negative : {false, true}) {
      in.fill(0);
      for (int n = 0; n < 1024; ++n) in[n / 8] |= ((Term(i, n % 64) > 128) == negative) << (n % 8);
      ExpectDefinition(key, in);
    }
  }
}

}  // namespace
}  // namespace leafkeep::simd
