#include "core/hash/sha2.h"

#include <cstring>

#include "core/simd/sha2.h"

namespace leafkeep {
namespace {

template <typename Word>
void Init(void* state) {
  std::memcpy(state, simd::kSha2<Word>.initial, sizeof simd::kSha2<Word>.initial);
}

// A one bit, zeros, and the length in bits as two words (FIPS 180-4 section 5.1).
template <typename Word>
size_t Pad(uint64_t size, uint8_t* padding) {
  constexpr size_t kBlock = 16 * sizeof(Word);
  constexpr size_t kLength = 2 * sizeof(Word);
  const size_t total = kLength + kBlock - (size + kLength) % kBlock;
  std::memset(padding, 0, total);
  padding[0] = 0x80;
  StoreWord(size >> 29, padding + total - 8);
  StoreWord(size << 3, padding + total - 4);
  return total;
}

template <typename Word>
constexpr HashSpec kSpec = {16 * sizeof(Word), 8 * sizeof(Word), Init<Word>, Pad<Word>};

}  // namespace

Hash Sha256(Cpu cpu) {
  if (cpu.neon) return {kSpec<uint32_t>, cpu.arm_sha2 ? simd::kSha256ArmSha2 : simd::kSha256Neon};
  if (cpu.sha_ni) {
    return {kSpec<uint32_t>, cpu.avx512 ? simd::kSha256Avx512AndShaNi : simd::kSha256ShaNi};
  }
  return {kSpec<uint32_t>,
          Widest(cpu, simd::kSha256Portable, simd::kSha256Avx2, simd::kSha256Avx512)};
}

Hash Sha512(Cpu cpu) {
  return {kSpec<uint64_t>,
          Widest(cpu, simd::kSha512Portable, simd::kSha512Avx2, simd::kSha512Avx512)};
}

}  // namespace leafkeep
