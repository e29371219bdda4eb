#include <immintrin.h>

#include <cstring>

#include "core/simd/aes.h"
#include "core/simd/target.h"

LK_BEGIN_TARGET("sse4.1,aes")

namespace leafkeep::simd {
namespace {

using Blocks = __m128i;
constexpr size_t kLanes = 1;
constexpr int kInFlight = 8;

LK_INLINE Blocks Load(const uint8_t* bytes, size_t /*stride*/) {
  return _mm_loadu_si128(reinterpret_cast<const __m128i*>(bytes));
}
LK_INLINE void Store(Blocks blocks, uint8_t* bytes, size_t /*stride*/) {
  _mm_storeu_si128(reinterpret_cast<__m128i*>(bytes), blocks);
}
LK_INLINE constexpr Blocks Broadcast(const uint32_t* words) {
  return Blocks{words[0] | int64_t{words[1]} << 32, words[2] | int64_t{words[3]} << 32};
}
LK_INLINE Blocks Counters(const uint32_t* pieces) {
  return _mm_set_epi32(static_cast<int>(__builtin_bswap32(2 * pieces[0])), 0, 0, 0);
}
LK_INLINE Blocks Round(Blocks s, Blocks key) { return _mm_aesenc_si128(s, key); }
LK_INLINE Blocks LastRound(Blocks s, Blocks key) { return _mm_aesenclast_si128(s, key); }
LK_INLINE Blocks Low32(Blocks a, Blocks b) { return _mm_unpacklo_epi32(a, b); }
LK_INLINE Blocks High32(Blocks a, Blocks b) { return _mm_unpackhi_epi32(a, b); }
LK_INLINE Blocks Low64(Blocks a, Blocks b) { return _mm_unpacklo_epi64(a, b); }
LK_INLINE Blocks High64(Blocks a, Blocks b) { return _mm_unpackhi_epi64(a, b); }

#include "core/simd/aes_inl.h"

}  // namespace

constinit const AesKernel kAesNi = NamedKernel("haraka-aesni");

}  // namespace leafkeep::simd

LK_END_TARGET
