// Lane 2r holds row r and lane 2r + 1 holds row r + 8, which is the cheapest order to reach from a
// sliced key. The only look-ups are VPSHUFB within a register, which takes constant time.

#include <immintrin.h>

#include "core/simd/swifft.h"
#include "core/simd/target.h"

LK_BEGIN_TARGET("avx2")

namespace leafkeep::simd {
namespace {

using Lanes = int16_t __attribute__((vector_size(32)));
using Sums = int32_t __attribute__((vector_size(32)));

#include "core/simd/swifft_inl.h"

// x[s][d] = plus[n] - minus[n'], where the nibbles n and n' hold the bits m = 0, 2, 1, 3 and
// m = 4, 6, 5, 7. A byte cannot hold the residue 256, so both tables get the least offset that
// avoids it. The offset cancels, and so does entry 0, which the high byte of each lane looks up.
struct TablePair {
  constexpr TablePair() = default;
  constexpr TablePair(int s, int d) {
    int values[2][16] = {};
    bool taken[kModulus] = {};
    for (int half = 0; half < 2; ++half) {
      constexpr int kBitOfM[4] = {1, 4, 2, 8};
      for (int m = 0; m < 4; ++m) {
        const int weight = Weight(s, d, 4 * half + m);
        for (int n = 0; n < 16; ++n) {
          if (n & kBitOfM[m]) values[half][n] += half == 0 ? weight : kModulus - weight;
        }
      }
      for (const int value : values[half]) taken[value % kModulus] = true;
    }
    int offset = 0;
    while (taken[256 - offset]) ++offset;
    for (int n = 0; n < 16; ++n) {
      plus[n] = (values[0][n] + offset) % kModulus;
      minus[n] = (values[1][n] + offset) % kModulus;
    }
  }
  alignas(16) uint8_t plus[16] = {};
  alignas(16) uint8_t minus[16] = {};
};

struct Tables {
  constexpr Tables() {
    for (int i = 0; i < 64; ++i) at[i / 8][i % 8] = TablePair(i / 8, i % 8);
  }
  TablePair at[8][8];
};
constexpr Tables kTables;

LK_INLINE Lanes LookUp(const uint8_t* table, Lanes nibbles) {
  const __m256i entries =
      _mm256_broadcastsi128_si256(_mm_load_si128(reinterpret_cast<const __m128i*>(table)));
  return reinterpret_cast<Lanes>(_mm256_shuffle_epi8(entries, reinterpret_cast<__m256i>(nibbles)));
}

// From a 32-bit word of rows 0 to 7 and the same word of rows 8 to 15, its halves in lane order.
LK_INLINE __m256i LowHalves(__m256i first, __m256i last) {
  return _mm256_blend_epi16(first, _mm256_slli_epi32(last, 16), 0xaa);
}
LK_INLINE __m256i HighHalves(__m256i first, __m256i last) {
  return _mm256_blend_epi16(_mm256_srli_epi32(first, 16), last, 0xaa);
}

// The first or second 32-bit word of eight rows.
template <int kWord>
LK_INLINE __m256i WordOfRows(const uint8_t* rows) {
  const auto* const words = reinterpret_cast<const float*>(rows);
  const __m256 picked =
      _mm256_shuffle_ps(_mm256_loadu_ps(words), _mm256_loadu_ps(words + 8), kWord ? 0xdd : 0x88);
  return _mm256_permute4x64_epi64(_mm256_castps_si256(picked), 0xd8);
}

LK_INLINE void TransformRows(const uint8_t* in, Lanes* y) {
  const __m256i first[2] = {WordOfRows<0>(in), WordOfRows<1>(in)};
  const __m256i last[2] = {WordOfRows<0>(in + 64), WordOfRows<1>(in + 64)};
  Lanes low[8];
  Lanes high[8];
  LK_UNROLL for (int d = 0; d < 8; ++d) {
    const int k = d % 4 / 2;
    const auto word = reinterpret_cast<Lanes>(d % 2 == 0 ? LowHalves(first[k], last[k])
                                                         : HighHalves(first[k], last[k]));
    const Lanes bits = word >> (d / 4) & 0x5555;
    const Lanes nibbles = bits | bits >> 3;
    low[d] = nibbles & 15;
    high[d] = nibbles >> 8 & 15;
  }
  for (int s = 0; s < 8; ++s) {
    Lanes x[8];
    LK_UNROLL for (int d = 0; d < 8; ++d) {
      x[d] = LookUp(kTables.at[s][d].plus, low[d]) - LookUp(kTables.at[s][d].minus, high[d]);
    }
    Transform(x, y + s);
  }
}

LK_INLINE __m256i Add(__m256i a, __m256i b) {
  return reinterpret_cast<__m256i>(reinterpret_cast<Sums>(a) + reinterpret_cast<Sums>(b));
}

// Outputs 4w to 4w + 3. Each half of the result has their sums over half of the rows.
LK_INLINE __m256i FourOutputs(const SlicedBlocks& key, const Lanes* y, int w) {
  const auto* const words = reinterpret_cast<const __m256i*>(key.words[w]);
  const __m256i halves[2] = {LowHalves(words[0], words[1]), HighHalves(words[0], words[1])};
  __m256i pairs[2];
  LK_UNROLL for (int i = 0; i < 2; ++i) {
    const auto* const values = reinterpret_cast<const __m256i*>(y + 4 * w + 2 * i);
    const __m256i a = _mm256_madd_epi16(values[0], halves[i] & _mm256_set1_epi16(255));
    const __m256i b = _mm256_madd_epi16(values[1], _mm256_srli_epi16(halves[i], 8));
    pairs[i] = Add(_mm256_unpacklo_epi32(a, b), _mm256_unpackhi_epi32(a, b));
  }
  return Add(_mm256_unpacklo_epi64(pairs[0], pairs[1]), _mm256_unpackhi_epi64(pairs[0], pairs[1]));
}

// Outputs 4w to 4w + 3 and 4w + 8 to 4w + 11, which is the order that VPACKSSDW wants.
LK_INLINE __m256i EightOutputs(const SlicedBlocks& key, const Lanes* y, int w) {
  const __m256i a = FourOutputs(key, y, w);
  const __m256i b = FourOutputs(key, y, w + 2);
  const __m256i sums = Add(_mm256_blend_epi32(a, b, 0xf0), _mm256_permute2x128_si256(a, b, 0x21));
  return reinterpret_cast<__m256i>(FoldSum(reinterpret_cast<Sums>(sums)));
}

void Evaluate(const SlicedBlocks& key, const uint8_t* in, uint16_t* out) {
  Lanes y[kSwifftOutputs];
  TransformRows(in, y);
  for (int w = 0; w < 16; w += 4) {
    const __m256i z = _mm256_packs_epi32(EightOutputs(key, y, w), EightOutputs(key, y, w + 1));
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(out + 4 * w),
                        reinterpret_cast<__m256i>(Canonical(reinterpret_cast<Lanes>(z))));
  }
}

}  // namespace

constinit const SwifftKernel kSwifftAvx2 = {"swifft-avx2", Evaluate};

}  // namespace leafkeep::simd

LK_END_TARGET
