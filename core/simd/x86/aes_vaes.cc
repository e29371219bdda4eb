// VAESENC and the 256-bit unpack instructions treat the halves of a register apart, so each half
// carries its own hash.

#include "core/simd/aes.h"

#include <immintrin.h>

#include <cstring>

#include "core/simd/target.h"

LK_BEGIN_TARGET("avx2,aes,vaes")

namespace leafkeep::simd {
namespace {

using Blocks = __m256i;
constexpr size_t kLanes = 2;
constexpr int kInFlight = 12;

LK_INLINE Blocks Load(const uint8_t* bytes, size_t stride) {
  return _mm256_loadu2_m128i(reinterpret_cast<const __m128i*>(bytes + stride),
                             reinterpret_cast<const __m128i*>(bytes));
}
LK_INLINE void Store(Blocks blocks, uint8_t* bytes, size_t stride) {
  _mm256_storeu2_m128i(reinterpret_cast<__m128i*>(bytes + stride),
                       reinterpret_cast<__m128i*>(bytes), blocks);
}
LK_INLINE constexpr Blocks Broadcast(const uint32_t* words) {
  const int64_t low = words[0] | int64_t{words[1]} << 32;
  const int64_t high = words[2] | int64_t{words[3]} << 32;
  return Blocks{low, high, low, high};
}
LK_INLINE Blocks Counters(const uint32_t* pieces) {
  const __m256i both = _mm256_broadcastq_epi64(_mm_loadu_si64(pieces));
  // The last word of each half takes the bytes of its own number, reversed. The rest are cleared.
  const __m256i order = _mm256_setr_epi32(-1, -1, -1, 0x00010203, -1, -1, -1, 0x04050607);
  return _mm256_shuffle_epi8(_mm256_slli_epi32(both, 1), order);
}
LK_INLINE Blocks Round(Blocks s, Blocks key) { return _mm256_aesenc_epi128(s, key); }
LK_INLINE Blocks LastRound(Blocks s, Blocks key) { return _mm256_aesenclast_epi128(s, key); }
LK_INLINE Blocks Low32(Blocks a, Blocks b) { return _mm256_unpacklo_epi32(a, b); }
LK_INLINE Blocks High32(Blocks a, Blocks b) { return _mm256_unpackhi_epi32(a, b); }
LK_INLINE Blocks Low64(Blocks a, Blocks b) { return _mm256_unpacklo_epi64(a, b); }
LK_INLINE Blocks High64(Blocks a, Blocks b) { return _mm256_unpackhi_epi64(a, b); }

#include "core/simd/aes_inl.h"

}  // namespace

constinit const AesKernel kAesVaes = NamedKernel("haraka-vaes");

}  // namespace leafkeep::simd

LK_END_TARGET
