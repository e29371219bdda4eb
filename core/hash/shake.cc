#include "core/hash/shake.h"

#include <cstring>

#include "core/simd/keccak.h"

namespace leafkeep {
namespace {

// The suffix 1111, and then pad10*1 (FIPS 202 sections 5.1 and 6.2).
template <size_t kRate>
size_t Pad(uint64_t size, uint8_t* padding) {
  const size_t total = kRate - size % kRate;
  std::memset(padding, 0, total);
  padding[0] = 0x1f;
  padding[total - 1] |= 0x80;
  return total;
}

template <size_t kRate>
constexpr HashSpec kSpec = {kRate, kMaxDigestSize, [](void* /*state*/) {}, Pad<kRate>};

}  // namespace

Hash Shake128(Cpu cpu) {
  if (cpu.arm_sha3) return {kSpec<simd::kShake128Rate>, simd::kShake128ArmSha3};
  return {kSpec<simd::kShake128Rate>,
          Widest(cpu, simd::kShake128Portable, simd::kShake128Avx2, simd::kShake128Avx512)};
}

Hash Shake256(Cpu cpu) {
  if (cpu.arm_sha3) return {kSpec<simd::kShake256Rate>, simd::kShake256ArmSha3};
  return {kSpec<simd::kShake256Rate>,
          Widest(cpu, simd::kShake256Portable, simd::kShake256Avx2, simd::kShake256Avx512)};
}

}  // namespace leafkeep
