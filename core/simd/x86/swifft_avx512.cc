// Lanes r and r + 16 hold row r: the first for some s below 4, and the second for s + 4. The only
// look-ups are VPSHUFB within a register, which takes constant time.

#include <immintrin.h>

#include "core/simd/swifft.h"
#include "core/simd/target.h"

LK_BEGIN_TARGET("avx2,avx512f,avx512bw,avx512vl")

namespace leafkeep::simd {
namespace {

using Lanes = int16_t __attribute__((vector_size(64), may_alias));
using Unsigned = uint16_t __attribute__((vector_size(64)));
using Sums = int32_t __attribute__((vector_size(64)));

#include "core/simd/swifft_inl.h"
#include "core/simd/x86/swifft_table_inl.h"

constexpr Table kTables[4] = {Table(0), Table(1), Table(2), Table(3)};

// For each lane, which of the 64 lanes of two vectors it takes.
struct alignas(Lanes) Order {
  constexpr explicit Order(int (*source)(int lane)) {
    for (int i = 0; i < 32; ++i) sources[i] = static_cast<int16_t>(source(i));
  }
  int16_t sources[32] = {};
};

LK_INLINE Unsigned Pick(const void* two_vectors, const Order& order, int16_t offset) {
  const auto* const from = static_cast<const __m512i*>(two_vectors);
  const Lanes sources = *reinterpret_cast<const Lanes*>(order.sources) + offset;
  return Unsigned(_mm512_permutex2var_epi16(_mm512_loadu_si512(from), __m512i(sources),
                                            _mm512_loadu_si512(from + 1)));
}

constexpr int FirstWordOfRow(int lane) { return lane % 16 * 4; }
constexpr int LowHalfOfWord(int lane) { return 2 * lane; }
// Where Evaluate leaves output s + 4h + 8j, for j below 4. The other half lies 16 lanes further on.
constexpr int PlaceOfOutput(int i) { return i / 2 % 2 * 32 + i / 4 % 2 * 8 + i / 8 * 2 + i % 2; }
constexpr Order kRows(FirstWordOfRow), kLowHalves(LowHalfOfWord), kOutputs(PlaceOfOutput);

LK_INLINE Lanes LookUp(const Table& table, int d, Lanes nibbles) {
  const __m512i entries =
      _mm512_shuffle_epi8(_mm512_load_si512(table.entries[d]), __m512i(nibbles));
  return Lanes(_mm512_maddubs_epi16(entries, _mm512_load_si512(table.factors)));
}

// In each quarter, the sums of that quarter of p[0] to p[3].
LK_INLINE Sums SumQuarters(const Sums* p) {
  const auto pairs = [](__m512i a, __m512i b) {
    return __m512(Sums(_mm512_mask_blend_epi64(0xaa, a, b)) + Sums(_mm512_alignr_epi8(b, a, 8)));
  };
  const __m512 ab = pairs(__m512i(p[0]), __m512i(p[1]));
  const __m512 cd = pairs(__m512i(p[2]), __m512i(p[3]));
  return Sums(_mm512_shuffle_ps(ab, cd, 0x88)) + Sums(_mm512_shuffle_ps(ab, cd, 0xdd));
}

// Outputs s + 4h + 8j before they are reduced, each at place 8 * (j / 4) + 4h + j % 4.
LK_INLINE Sums SixteenSums(const Lanes (&nibbles)[8], const Lanes (&factors)[8],
                           const Table& table) {
  Lanes x[8];
  LK_UNROLL for (int d = 0; d < 8; ++d) x[d] = LookUp(table, d, nibbles[d]);
  Lanes y[8];
  Transform(x, y);
  y[0] -= *reinterpret_cast<const Lanes*>(table.excess);
  Sums p[8];
  LK_UNROLL for (int j = 0; j < 8; ++j) {
    p[j] = Sums(_mm512_madd_epi16(__m512i(y[j]), __m512i(factors[j])));
  }
  const Sums a = SumQuarters(p);
  const Sums b = SumQuarters(p + 4);
  return __builtin_shufflevector(a, b, 0, 1, 2, 3, 8, 9, 10, 11, 16, 17, 18, 19, 24, 25, 26, 27) +
         __builtin_shufflevector(a, b, 4, 5, 6, 7, 12, 13, 14, 15, 20, 21, 22, 23, 28, 29, 30, 31);
}

// The residues of both, interleaved.
LK_INLINE Lanes Reduce(Sums even, Sums odd) {
  constexpr __mmask32 kOddLanes = 0xaaaaaaaa;
  using Words = uint32_t __attribute__((vector_size(64)));
  const auto low =
      Unsigned(_mm512_mask_blend_epi16(kOddLanes, __m512i(even), __m512i(Words(odd) << 16)));
  const auto high = Unsigned(_mm512_mask_blend_epi16(kOddLanes, __m512i(even >> 16), __m512i(odd)));
  return Canonical(Lanes((low & 255) - (low >> 8) + high));
}

void Evaluate(const SlicedBlocks& key, const uint8_t* in, size_t count, uint16_t* out) {
  Lanes factors[4][8];  // Each row's key bytes for outputs s + 8j and s + 4 + 8j.
  LK_UNROLL for (size_t j = 0; j < 8; ++j) {
    LK_UNROLL for (int16_t half = 0; half < 2; ++half) {
      const Unsigned bytes = Pick(&key.words[2 * j], kLowHalves, half);
      factors[half + half][j] = Lanes(bytes & 255);
      factors[half + half + 1][j] = Lanes(bytes >> 8);
    }
  }
  for (; count > 0; --count, in += kSwifftInputSize, out += kSwifftOutputs) {
    Lanes nibbles[8];
    LK_UNROLL for (int16_t d = 0; d < 4; ++d) {
      const Unsigned word = GroupBits(Pick(in, kRows, d));
      nibbles[d] = Lanes(word & 0x0f0f);
      nibbles[d + 4] = Lanes(word >> 4 & 0x0f0f);
    }
    Sums sums[4];
    LK_UNROLL for (int s = 0; s < 4; ++s) sums[s] = SixteenSums(nibbles, factors[s], kTables[s]);
    const Lanes residues[2] = {Reduce(sums[0], sums[1]), Reduce(sums[2], sums[3])};
    _mm512_storeu_si512(out, __m512i(Pick(residues, kOutputs, 0)));
    _mm512_storeu_si512(out + 32, __m512i(Pick(residues, kOutputs, 16)));
  }
}

}  // namespace

constinit const SwifftKernel kSwifftAvx512 = {"swifft-avx512", Evaluate};

}  // namespace leafkeep::simd

LK_END_TARGET
