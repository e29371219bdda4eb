#include <immintrin.h>

#include "core/simd/chacha.h"
#include "core/simd/target.h"

LK_BEGIN_TARGET("avx2")

namespace leafkeep::simd {
namespace {

using Words = uint32_t __attribute__((vector_size(32), may_alias));

template <int kBits>
LK_INLINE Words RotateLeft(Words x) {
  if constexpr (kBits % 8 == 0) {
    // One byte shuffle, whose pattern is each word's own byte numbers, rotated.
    constexpr uint32_t kOrder = 0x03020100U << kBits | 0x03020100U >> (32 - kBits);
    const Words order = kOrder + Words{0, 4, 8, 12, 0, 4, 8, 12} * 0x01010101;
    return reinterpret_cast<Words>(
        _mm256_shuffle_epi8(reinterpret_cast<__m256i>(x), reinterpret_cast<__m256i>(order)));
  } else {
    return x << kBits | x >> (32 - kBits);
  }
}

#include "core/simd/chacha_inl.h"

// Takes eight words of four blocks at a time, as two 4 x 4 transposes side by side.
void Unslice(const SlicedBlocks& blocks, uint8_t* out) {
  LK_UNROLL for (size_t tile = 0; tile < 8; ++tile) {
    const size_t b = tile / 2 * 4;
    const size_t w = tile % 2 * 8;
    __m256i x[4];
    LK_UNROLL for (size_t i = 0; i < 4; ++i) {
      x[i] = _mm256_loadu2_m128i(reinterpret_cast<const __m128i*>(&blocks.words[w + 4 + i][b]),
                                 reinterpret_cast<const __m128i*>(&blocks.words[w + i][b]));
    }
    const __m256i y[4] = {_mm256_unpacklo_epi32(x[0], x[1]), _mm256_unpacklo_epi32(x[2], x[3]),
                          _mm256_unpackhi_epi32(x[0], x[1]), _mm256_unpackhi_epi32(x[2], x[3])};
    LK_UNROLL for (size_t i = 0; i < 4; i += 2) {
      auto* const row = reinterpret_cast<__m256i*>(out + 64 * (b + i) + 4 * w);
      _mm256_storeu_si256(row, _mm256_unpacklo_epi64(y[i], y[i + 1]));
      _mm256_storeu_si256(row + 2, _mm256_unpackhi_epi64(y[i], y[i + 1]));
    }
  }
}

}  // namespace

constinit const ChaChaKernel kChaChaAvx2 = {"chacha20-avx2", Blocks, Series, Unslice};

}  // namespace leafkeep::simd

LK_END_TARGET
