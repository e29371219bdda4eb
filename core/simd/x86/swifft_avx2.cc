// Lane 2r holds row r and lane 2r + 1 holds row r + 8, which is the cheapest order to reach from a
// sliced key. The only look-ups are VPSHUFB within a register, which takes constant time.

#include <immintrin.h>

#include "core/simd/swifft.h"
#include "core/simd/target.h"

LK_BEGIN_TARGET("avx2")

namespace leafkeep::simd {
namespace {

using Lanes = int16_t __attribute__((vector_size(32), may_alias));
using Unsigned = uint16_t __attribute__((vector_size(32)));
using Sums = int32_t __attribute__((vector_size(32)));

#include "core/simd/swifft_inl.h"
#include "core/simd/x86/swifft_table_inl.h"

constexpr Table kTables[8] = {Table(0), Table(1), Table(2), Table(3),
                              Table(4), Table(5), Table(6), Table(7)};

LK_INLINE Lanes LookUp(const Table& table, int d, Lanes nibbles) {
  const __m256i entries =
      _mm256_shuffle_epi8(*reinterpret_cast<const __m256i*>(table.entries[d]), __m256i(nibbles));
  return Lanes(_mm256_maddubs_epi16(entries, *reinterpret_cast<const __m256i*>(table.factors)));
}

// From a 32-bit word of rows 0 to 7 and the same word of rows 8 to 15, its halves in lane order.
LK_INLINE Unsigned LowHalves(__m256i first, __m256i last) {
  return Unsigned(_mm256_blend_epi16(first, _mm256_slli_epi32(last, 16), 0xaa));
}
LK_INLINE Unsigned HighHalves(__m256i first, __m256i last) {
  return Unsigned(_mm256_blend_epi16(_mm256_srli_epi32(first, 16), last, 0xaa));
}

// The first or second 32-bit word of eight rows.
template <int kWord>
LK_INLINE __m256i WordOfRows(const uint8_t* rows) {
  const auto* const words = reinterpret_cast<const float*>(rows);
  const __m256 picked =
      _mm256_shuffle_ps(_mm256_loadu_ps(words), _mm256_loadu_ps(words + 8), kWord ? 0xdd : 0x88);
  return _mm256_permute4x64_epi64(_mm256_castps_si256(picked), 0xd8);
}

// For each d, the two nibbles that LookUp wants, each in a byte.
LK_INLINE void SplitRows(const uint8_t* in, Lanes (&nibbles)[8]) {
  const __m256i first[2] = {WordOfRows<0>(in), WordOfRows<1>(in)};
  const __m256i last[2] = {WordOfRows<0>(in + 64), WordOfRows<1>(in + 64)};
  LK_UNROLL for (int d = 0; d < 4; ++d) {
    const Unsigned word = GroupBits(d % 2 == 0 ? LowHalves(first[d / 2], last[d / 2])
                                               : HighHalves(first[d / 2], last[d / 2]));
    nibbles[d] = Lanes(word & 0x0f0f);
    nibbles[d + 4] = Lanes(word >> 4 & 0x0f0f);
  }
}

// factors[i] has each row's key byte for output i.
LK_INLINE void SplitKey(const SlicedBlocks& key, Lanes* factors) {
  LK_UNROLL for (size_t w = 0; w < 16; ++w) {
    const auto* const words = reinterpret_cast<const __m256i*>(key.words[w]);
    const Unsigned halves[2] = {LowHalves(words[0], words[1]), HighHalves(words[0], words[1])};
    LK_UNROLL for (size_t i = 0; i < 2; ++i) {
      factors[4 * w + 2 * i] = Lanes(halves[i] & 255);
      factors[4 * w + 2 * i + 1] = Lanes(halves[i] >> 8);
    }
  }
}

LK_INLINE __m256i Add(__m256i a, __m256i b) { return __m256i(Sums(a) + Sums(b)); }

// In each half, the sums of that half of a, b, c and d.
LK_INLINE __m256i SumHalves(__m256i a, __m256i b, __m256i c, __m256i d) {
  const auto ab = __m256(Add(_mm256_blend_epi32(a, b, 0xcc), _mm256_alignr_epi8(b, a, 8)));
  const auto cd = __m256(Add(_mm256_blend_epi32(c, d, 0xcc), _mm256_alignr_epi8(d, c, 8)));
  return Add(__m256i(_mm256_shuffle_ps(ab, cd, 0x88)), __m256i(_mm256_shuffle_ps(ab, cd, 0xdd)));
}

// Outputs s + 8j before they are reduced, for j = 0, 2, 4, 6, 1, 3, 5, 7.
LK_INLINE __m256i EightSums(const Lanes (&nibbles)[8], const Lanes* factors, int s) {
  Lanes x[8];
  LK_UNROLL for (int d = 0; d < 8; ++d) x[d] = LookUp(kTables[s], d, nibbles[d]);
  Lanes y[8];
  Transform(x, y);
  y[0] -= *reinterpret_cast<const Lanes*>(kTables[s].excess);
  __m256i p[8];
  LK_UNROLL for (int j = 0; j < 8; ++j) {
    p[j] = _mm256_madd_epi16(__m256i(y[j]), __m256i(factors[s + 8 * j]));
  }
  const __m256i a = SumHalves(p[0], p[2], p[4], p[6]);
  const __m256i b = SumHalves(p[1], p[3], p[5], p[7]);
  return Add(_mm256_blend_epi32(a, b, 0xf0), _mm256_permute2x128_si256(a, b, 0x21));
}

// pairs[t] has outputs 2t + 8j and the next, with j in the order of EightSums.
LK_INLINE void StoreInOrder(const __m256i (&pairs)[4], uint16_t* out) {
  const __m256i y[4] = {
      _mm256_unpacklo_epi32(pairs[0], pairs[1]), _mm256_unpacklo_epi32(pairs[2], pairs[3]),
      _mm256_unpackhi_epi32(pairs[0], pairs[1]), _mm256_unpackhi_epi32(pairs[2], pairs[3])};
  auto* const to = reinterpret_cast<__m256i*>(out);
  LK_UNROLL for (int i = 0; i < 4; i += 2) {
    _mm256_storeu_si256(to + i, _mm256_unpacklo_epi64(y[i], y[i + 1]));
    _mm256_storeu_si256(to + i + 1, _mm256_unpackhi_epi64(y[i], y[i + 1]));
  }
}

void Evaluate(const SlicedBlocks& key, const uint8_t* in, size_t count, uint16_t* out) {
  Lanes factors[kSwifftOutputs];
  SplitKey(key, factors);
  for (; count > 0; --count, in += kSwifftInputSize, out += kSwifftOutputs) {
    Lanes nibbles[8];
    SplitRows(in, nibbles);
    __m256i sums[8];
    for (int s = 0; s < 8; ++s) sums[s] = EightSums(nibbles, factors, s);
    __m256i pairs[4];
    LK_UNROLL for (int t = 0; t < 4; ++t) {
      const Unsigned low = LowHalves(sums[2 * t], sums[2 * t + 1]);
      const Unsigned high = HighHalves(sums[2 * t], sums[2 * t + 1]);
      pairs[t] = __m256i(Canonical(Lanes((low & 255) - (low >> 8) + high)));
    }
    StoreInOrder(pairs, out);
  }
}

}  // namespace

constinit const SwifftKernel kSwifftAvx2 = {"swifft-avx2", Evaluate};

}  // namespace leafkeep::simd

LK_END_TARGET
