#include "core/hash/korean.h"

#include <cstring>

#include "core/simd/korean.h"

namespace leafkeep {
namespace {

constexpr uint32_t kLsh256Start[16] = {
    0x46a10f1f, 0xfddce486, 0xb41443a8, 0x198e6b9d, 0x3304388d, 0xb0f5a3c7, 0xb36061c4, 0x7adbd553,
    0x105d5378, 0x2f74de54, 0x5c2f2d95, 0xf2553fbe, 0x8051357a, 0x138668c8, 0x47aa4484, 0xe01afb41};
constexpr uint64_t kLsh512Start[16] = {
    0xadd50f3c7f07094e, 0xe3f3cee8f9418a4f, 0xb527ecde5b3d0ae9, 0x2ef6dec68076f501,
    0x8cb994cae5aca216, 0xfbb9eae4bba48cc7, 0x650a526174725fea, 0x1f9a61a73f8d8085,
    0xb6607378173b539b, 0x1bc99853b0c0b9ed, 0xdf727fc19b182d47, 0xdbef360cf893a457,
    0x4981f5e570147e80, 0xd00c4490ca7d3e30, 0x5d73940c0e4ae1ec, 0x894085e2edb2d819};
constexpr uint32_t kTandemStart[8] = {0x1a2a3a4a, 0x1b2b3b4b, 0x1c2c3c4c, 0x1d2d3d4d,
                                      0x12312312, 0x29292031, 0x28940321, 0x2afc2d3a};

template <const auto& kStart>
void Init(void* state) {
  std::memcpy(state, kStart, sizeof kStart);
}

// A one bit, zeros, and the length in bits, little-endian. LSH has no length field.
template <size_t kBlock, size_t kLength>
size_t Pad(uint64_t size, uint8_t* padding) {
  const size_t length_at = kBlock - (size + kLength) % kBlock;
  const uint64_t bits = 8 * size;
  std::memset(padding, 0, length_at);
  padding[0] = 0x80;
  std::memcpy(padding + length_at, &bits, kLength);
  return length_at + kLength;
}

constexpr HashSpec kLsh256 = {128, 32, Init<kLsh256Start>, Pad<128, 0>};
constexpr HashSpec kLsh512 = {256, 64, Init<kLsh512Start>, Pad<256, 0>};
constexpr HashSpec kTandemDm = {16, 32, Init<kTandemStart>, Pad<16, 8>};

}  // namespace

Hash Lsh256(Cpu cpu) {
  return {kLsh256, Widest(cpu, simd::kLsh256Portable, simd::kLsh256Avx2, simd::kLsh256Avx512)};
}

Hash Lsh512(Cpu cpu) {
  return {kLsh512, Widest(cpu, simd::kLsh512Portable, simd::kLsh512Avx2, simd::kLsh512Avx512)};
}

Hash TdmCham(Cpu cpu) {
  return {kTandemDm, Widest(cpu, simd::kTdmChamPortable, simd::kTdmChamAvx2, simd::kTdmChamAvx512)};
}

Hash TdmLea(Cpu cpu) {
  return {kTandemDm, Widest(cpu, simd::kTdmLeaPortable, simd::kTdmLeaAvx2, simd::kTdmLeaAvx512)};
}

}  // namespace leafkeep
