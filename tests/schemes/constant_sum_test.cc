// Tables and appendices are those of the paper that core/constant_sum.h cites.

#include "core/constant_sum.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <random>
#include <vector>

#include "core/schemes/registry.h"

namespace leafkeep {
namespace {

using Words = ConstantSumEncoding::Words;

Bytes Codeword(const Encoding& encoding, View digest) {
  Bytes digits(encoding.chains());
  encoding.Encode(digest, digits);
  return digits;
}

Bytes CodewordOfRank(const Encoding& encoding, uint64_t rank) {
  Bytes digest(8);
  StoreBe(rank, digest);
  return Codeword(encoding, digest);
}

TEST(ConstantSumTest, ListsTheTwelveCodewordsOfAppendixA) {
  const std::vector<Bytes> expected = {{0, 1, 3}, {0, 2, 2}, {0, 3, 1}, {1, 0, 3},
                                       {1, 1, 2}, {1, 2, 1}, {1, 3, 0}, {2, 0, 2},
                                       {2, 1, 1}, {2, 2, 0}, {3, 0, 1}, {3, 1, 0}};
  const ConstantSumEncoding encoding(4, 3);
  EXPECT_EQ(encoding.sum(), 4);
  for (size_t rank = 0; rank < expected.size(); ++rank) {
    EXPECT_EQ(CodewordOfRank(encoding, rank), expected[rank]);
  }
  EXPECT_DEATH(CodewordOfRank(encoding, expected.size()), "");
}

TEST(ConstantSumTest, TheShortestCodesAreThoseOfTable1) {
  // For each w, the lengths for 128, 192 and 256 bits.
  const std::map<int, std::vector<size_t>> table = {{8, {45, 66, 88}},  {16, {34, 50, 66}},
                                                    {24, {30, 44, 58}}, {32, {27, 40, 53}},
                                                    {40, {26, 38, 50}}, {48, {25, 36, 48}}};
  for (const auto& [w, lengths] : table) {
    int bits = 128;
    for (const size_t length : lengths) {
      const Bytes highest(bits / 8, 0xff);
      Bytes digits(length);
      ConstantSumEncoding(w, length).Encode(highest, digits);
      EXPECT_DEATH(ConstantSumEncoding(w, length - 1).Encode(highest, Out(digits).subspan(1)),
                   "check failed")
          << w;
      bits += 64;
    }
  }
}

TEST(ConstantSumTest, SphincsAlphaHasTheSizesOfTable4) {
  const std::map<std::string, size_t> table = {{"128s", 6880},  {"128f", 16720}, {"192s", 14568},
                                               {"192f", 34896}, {"256s", 27232}, {"256f", 49312}};
  const Registry registry(Cpu{});
  for (const auto& [set, size] : table) {
    for (const char* prefix : {"SPHINCS-A-SHA2-", "SPHINCS-A-SHAKE-"}) {
      EXPECT_EQ(registry.Find(prefix + set).value()->info().signature_size, size) << set;
    }
  }
}

// The table's private keys hold the state of a tree traversal, which Leafkeep does without.
TEST(ConstantSumTest, XmssMtHasTheSizesOfTable11) {
  constexpr const char* kShapes[] = {"20/2", "20/4", "40/4", "40/8", "60/6", "60/12"};
  constexpr size_t kOidSize = 4;  // The table leaves it out of the public key.
  struct Row {
    int bits;
    std::vector<const char*> hashes;
    size_t public_key;
    std::vector<size_t> signatures;
  };
  const Row table[] = {
      {192, {"SHA2", "SHAKE256"}, 48, {2907, 5307, 5789, 10589, 8672, 15872}},
      {256, {"SHA2", "SHAKE", "SHAKE256"}, 64, {4899, 9123, 9765, 18213, 14632, 27304}},
      {512, {"SHA2", "SHAKE"}, 128, {17987, 34627, 35909, 69189, 53832, 103752}}};
  const Registry registry(Cpu{});
  for (const Row& row : table) {
    for (const char* hash : row.hashes) {
      for (size_t i = 0; i < std::size(kShapes); ++i) {
        const std::string name = absl::StrCat("XMSSMT-i-", hash, "_", kShapes[i], "_", row.bits);
        const AlgorithmInfo& info = registry.Find(name).value()->info();
        EXPECT_EQ(info.public_key_size, kOidSize + row.public_key) << name;
        EXPECT_EQ(info.signature_size, row.signatures[i]) << name;
      }
    }
  }
}

TEST(ConstantSumTest, CodewordsHaveTheSumAndKeepTheOrderOfTheirRanks) {
  struct Code {
    int w;
    size_t chains, n;
  };
  constexpr Code kCodesInUse[] = {{2, 262, 32}, {8, 66, 24},  {14, 36, 16},
                                  {16, 50, 24}, {16, 66, 32}, {16, 130, 64},
                                  {73, 22, 16}, {77, 32, 24}, {79, 42, 32}};
  std::mt19937 random(1);
  for (const auto [w, chains, n] : kCodesInUse) {
    // Big-endian ranks: the ends of the range, and random ones with a neighbour each.
    std::vector<Bytes> ranks = {Bytes(n, 0x00), Bytes(n, 0xff)};
    for (int i = 0; i < 100; ++i) {
      Bytes rank(n);
      for (uint8_t& byte : rank) byte = random();
      ranks.push_back(rank);
      rank.back() ^= 1;
      ranks.push_back(rank);
    }
    std::ranges::sort(ranks);

    const ConstantSumEncoding encoding(w, chains, Words::kLittleEndian);
    Bytes previous;
    for (const Bytes& rank : ranks) {
      const Bytes digits = Codeword(encoding, Bytes(rank.rbegin(), rank.rend()));
      ASSERT_EQ(std::accumulate(digits.begin(), digits.end(), size_t{0}), chains * (w - 1) / 2);
      ASSERT_LT(std::ranges::max(digits), w);
      ASSERT_LT(previous, digits);
      previous = digits;
    }
  }
}

}  // namespace
}  // namespace leafkeep
