// One register holds a word of all sixteen blocks, so a whole state stays in registers. A quarter
// round needs no others, and two states fit.

#include <immintrin.h>

#include "core/simd/chacha.h"
#include "core/simd/target.h"

LK_BEGIN_TARGET("avx2,avx512f,avx512bw,avx512vl")

namespace leafkeep::simd {
namespace {

using Words = uint32_t __attribute__((vector_size(64), may_alias));

LK_INLINE const Words* WordsOf(const SlicedBlocks& blocks) {
  return reinterpret_cast<const Words*>(blocks.words);
}

// One line of each quarter round: row kSum += row kTerm, and row kRotated takes the sum in. The
// quarter rounds run down the columns (a slope of 0) or the diagonals (1).
template <int kSum, int kTerm, int kRotated, int kBits, size_t kCount>
LK_INLINE void Mix(Words (&states)[kCount][16], int slope) {
  LK_UNROLL for (auto& x : states) {
    LK_UNROLL for (int first = 0; first < 4; ++first) {
      const auto at = [&](int row) { return 4 * row + (first + slope * row) % 4; };
      x[at(kSum)] += x[at(kTerm)];
      const Words mixed = x[at(kRotated)] ^ x[at(kSum)];
      x[at(kRotated)] = mixed << kBits | mixed >> (32 - kBits);
    }
  }
}

// out[i] is the block of `states` with last[i] as its last word.
template <size_t kCount>
LK_INLINE void Run(const SlicedBlocks& states, const Words (&last)[kCount], SlicedBlocks* out) {
  const auto start = [&](size_t i, int w) -> const Words& {
    return w == 15 ? last[i] : WordsOf(states)[w];
  };
  Words x[kCount][16];
  LK_UNROLL for (size_t i = 0; i < kCount; ++i) {
    LK_UNROLL for (int w = 0; w < 16; ++w) x[i][w] = start(i, w);
  }
  for (int round = 0; round < 20; round += 2) {
    LK_UNROLL for (int slope = 0; slope < 2; ++slope) {
      Mix<0, 1, 3, 16>(x, slope);
      Mix<2, 3, 1, 12>(x, slope);
      Mix<0, 1, 3, 8>(x, slope);
      Mix<2, 3, 1, 7>(x, slope);
    }
  }
  asm volatile("" : : : "memory");  // Read the start again, and keep no copy of it.
  LK_UNROLL for (size_t i = 0; i < kCount; ++i) {
    LK_UNROLL for (int w = 0; w < 16; ++w) {
      *reinterpret_cast<Words*>(out[i].words[w]) = x[i][w] + start(i, w);
    }
  }
}

[[gnu::noinline]] void Blocks(const SlicedBlocks& states, SlicedBlocks* out) {
  Run(states, {WordsOf(states)[15]}, out);
}

void Series(SlicedBlocks* states, const uint32_t* last_words, size_t count, SlicedBlocks* out) {
  for (; count >= 2; count -= 2, last_words += 2, out += 2) {
    Run(*states, {Words{} + last_words[0], Words{} + last_words[1]}, out);
  }
  if (count == 0) return;
  *reinterpret_cast<Words*>(states->words[15]) = Words{} + last_words[0];
  Blocks(*states, out);
}

// A transpose of 16 by 16 words is four perfect shuffles.
void Unslice(const SlicedBlocks& blocks, uint8_t* out) {
  Words x[16];
  LK_UNROLL for (int w = 0; w < 16; ++w) x[w] = WordsOf(blocks)[w];
  LK_UNROLL for (int pass = 0; pass < 4; ++pass) {
    Words y[16];
    LK_UNROLL for (size_t i = 0; i < 8; ++i) {
      y[2 * i] = __builtin_shufflevector(x[i], x[i + 8], 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21,
                                         6, 22, 7, 23);
      y[2 * i + 1] = __builtin_shufflevector(x[i], x[i + 8], 8, 24, 9, 25, 10, 26, 11, 27, 12, 28,
                                             13, 29, 14, 30, 15, 31);
    }
    LK_UNROLL for (int i = 0; i < 16; ++i) x[i] = y[i];
  }
  LK_UNROLL for (size_t b = 0; b < 16; ++b) _mm512_storeu_si512(out + 64 * b, __m512i(x[b]));
}

}  // namespace

constinit const ChaChaKernel kChaChaAvx512 = {"chacha20-avx512", Blocks, Series, Unslice};

}  // namespace leafkeep::simd

LK_END_TARGET
