// A word of the state is four vectors. Its bit 4i + k is byte i of vector k, whose eight bits
// belong to eight rows. The two halves of a vector hold rows 0 to 7 and rows 8 to 15.

#include "core/simd/x86/keccak_sliced.h"

#include <immintrin.h>

#include <algorithm>
#include <utility>

#include "core/simd/keccak.h"
#include "core/simd/target.h"

LK_BEGIN_TARGET("avx2")
#include "core/simd/keccak_inl.h"

namespace leafkeep::simd {
namespace {

using Slice [[gnu::vector_size(32)]] = uint8_t;
using Word = Slice[4];

// Vector kK of a word after a rotation to the left. `get(k)` is its vector k before.
template <int kCount, int kK>
LK_INLINE Slice Rotated(auto get) {
  constexpr int kFrom = (kK - kCount) & 3;
  constexpr int kBytes = (kFrom + kCount) / 4 % 16;
  const Slice x = get(kFrom);
  if constexpr (kBytes == 0) return x;
  return Slice(_mm256_alignr_epi8(__m256i(x), __m256i(x), 16 - kBytes));
}

// Vector k of a word that is the same in all rows.
LK_INLINE Slice Spread(uint64_t word, int k) {
  const __m256i doubled =
      _mm256_broadcastsi128_si256(_mm_set_epi8(7, 7, 6, 6, 5, 5, 4, 4, 3, 3, 2, 2, 1, 1, 0, 0));
  const auto bytes = Slice(_mm256_shuffle_epi8(__m256i(U64x4{} + word), doubled));
  const auto bits = Slice(U32x8{} + (0x10011001U << k));
  return Slice((bytes & bits) == bits);
}

struct RoundConstants {
  consteval RoundConstants() {
    for (int round = 0; round < kKeccakRounds; ++round) {
      for (int z = 0; z < 128; ++z) at[round][z % 4][z / 4] = -(kKeccak.iota[round] >> z % 64 & 1);
    }
  }
  alignas(32) uint8_t at[kKeccakRounds][4][32] = {};
};
constexpr RoundConstants kIota;

struct State {
  Word words[25];
  Word d[5];  // What theta will add to each column.
};

// Vector kK of the column sums has a share in two vectors of `d`. The first share to come sets one.
template <int kK>
LK_INLINE void AddSums(const Slice (&sums)[5], Word* d) {
  LK_UNROLL for (int x = 0; x < 5; ++x) {
    const Slice left = sums[(x + 4) % 5];
    const Slice right = Rotated<1, (kK + 1) % 4>([&](int) { return sums[(x + 1) % 5]; });
    d[x][kK] = kK == 0 ? left : d[x][kK] ^ left;
    d[x][(kK + 1) % 4] = kK < 3 ? right : d[x][0] ^ right;
  }
}

// Vector kK of word (kX, kY) after theta, rho and pi.
template <int kX, int kY, int kK>
LK_INLINE Slice MovedSlice(const State& in) {
  constexpr int kColumn = (kX + 3 * kY) % 5;
  constexpr int kFrom = kColumn + 5 * kX;
  return Rotated<kKeccak.rho[kFrom], kK>(
      [&](int k) { return in.words[kFrom][k] ^ in.d[kColumn][k]; });
}

// Finishes vector kK of planes kY to kEnd - 1, and sums the new columns in `sums`.
template <int kK, int kY, int kEnd>
LK_INLINE void SlicedPlanes(const State& in, int round, Word* out, Slice* sums) {
  const Slice b[5] = {MovedSlice<0, kY, kK>(in), MovedSlice<1, kY, kK>(in),
                      MovedSlice<2, kY, kK>(in), MovedSlice<3, kY, kK>(in),
                      MovedSlice<4, kY, kK>(in)};
  LK_UNROLL for (int x = 0; x < 5; ++x) {
    Slice bits = b[x] ^ (~b[(x + 1) % 5] & b[(x + 2) % 5]);
    if (x == 0 && kY == 0) bits ^= *reinterpret_cast<const Slice*>(kIota.at[round][kK]);
    out[x + 5 * kY][kK] = bits;
    sums[x] = kY == 0 ? bits : sums[x] ^ bits;
    asm volatile("" : "+x"(sums[x]));  // Or the compiler puts the sum off, and spills its terms.
  }
  asm volatile("" : : : "memory");
  if constexpr (kY + 1 < kEnd) SlicedPlanes<kK, kY + 1, kEnd>(in, round, out, sums);
}

template <int kPlanes, int kK = 0>
LK_INLINE void Round(const State& in, int round, State& out) {
  Slice sums[5];
  SlicedPlanes<kK, 0, kPlanes>(in, round, out.words, sums);
  if constexpr (kPlanes == 5) AddSums<kK>(sums, out.d);
  if constexpr (kK < 3) Round<kPlanes, kK + 1>(in, round, out);
}

template <int kK = 0>
LK_INLINE void SumColumns(State& state) {
  Slice sums[5] = {};
  LK_UNROLL for (int w = 0; w < 25; ++w) sums[w % 5] ^= state.words[w][kK];
  AddSums<kK>(sums, state.d);
  if constexpr (kK < 3) SumColumns<kK + 1>(state);
}

// Most digests lie within the first five words, and the last round can then skip the others.
[[gnu::noinline]] void PermuteSliced(State& state, bool first_plane_only) {
  State other;
  SumColumns(state);
  State* in = &state;
  State* out = &other;
  for (int round = 0; round < kKeccakRounds - (first_plane_only ? 1 : 0); ++round) {
    Round<5>(*in, round, *out);
    std::swap(in, out);
  }
  if (first_plane_only) Round<1>(other, kKeccakRounds - 1, state);
}

// Exchanges bit t of each byte of x[b] with its bit b in x[t].
LK_INLINE void TransposeBits(U64x4 (&x)[8]) {
  constexpr uint64_t kLow[3] = {0x5555555555555555, 0x3333333333333333, 0x0f0f0f0f0f0f0f0f};
  LK_UNROLL for (int n = 0; n < 24; ++n) {
    const int step = 1 << n / 8, b = n % 8;
    if (b & step) continue;
    const U64x4 moved = (x[b] >> step ^ x[b + step]) & kLow[n / 8];
    x[b + step] ^= moved;
    x[b] ^= moved << step;
  }
}

// The two words at `offset` of each row.
LK_INLINE void LoadPair(const uint8_t* const* rows, size_t offset, Word (&pair)[2]) {
  U64x4 x[8];
  LK_UNROLL for (int b = 0; b < 8; ++b) x[b] = LoadParts<32, 8>(rows + b, offset);
  TransposeBits(x);
  LK_UNROLL for (int k = 0; k < 4; ++k) {
    pair[0][k] = Slice(_mm256_unpacklo_epi8(__m256i(x[k]), __m256i(x[k + 4])));
    pair[1][k] = Slice(_mm256_unpackhi_epi8(__m256i(x[k]), __m256i(x[k + 4])));
  }
}

LK_INLINE void StorePair(const Word* pair, uint8_t* const* rows, size_t offset, size_t room) {
  U64x4 x[8];
  LK_UNROLL for (int t = 0; t < 8; ++t) {
    const auto bytes = [&](int w) {
      return __m256i(U32x8(pair[w][t % 4]) >> t / 4 * 8 & 0x00ff00ff);
    };
    x[t] = U64x4(_mm256_packus_epi16(bytes(0), bytes(1)));
  }
  TransposeBits(x);
  LK_UNROLL for (int b = 0; b < 8; ++b) StoreParts<8>(x[b], rows + b, offset, room);
}

// Adds in the block at `offset` of each row. Words that all rows share need no transposing.
LK_INLINE void AddBlock(size_t rate, const HashJob& job, const uint8_t* const* rows, size_t offset,
                        const uint64_t* start, Word* state) {
  const size_t words = rate / 8;
  const auto within = [&](size_t at) { return std::clamp(at, offset, offset + rate) - offset; };
  const size_t first = within(job.common) / 8;
  const size_t end = (within(job.in_size - job.padding) + 7) / 8;
  for (size_t w = 0; w < 25; ++w) {
    uint64_t shared = 0;
    if (w < first || (w >= end && w < words))
      __builtin_memcpy(&shared, rows[0] + offset + 8 * w, 8);
    if (offset == 0) {
      LK_UNROLL for (int k = 0; k < 4; ++k) state[w][k] = Spread(start[w] ^ shared, k);
    } else {
      LK_UNROLL for (int k = 0; k < 4; ++k) state[w][k] ^= Spread(shared, k);
    }
  }
  for (size_t w = first; w < end; w += 2) {
    const size_t from = w + 1 < words ? w : w - 1;  // The last pair must not leave the block.
    Word pair[2];
    LoadPair(rows, offset + 8 * from, pair);
    LK_UNROLL for (size_t i = 0; i < 2; ++i) {
      if (from + i < w || from + i >= end) continue;
      LK_UNROLL for (int k = 0; k < 4; ++k) state[from + i][k] ^= pair[i][k];
    }
  }
}

}  // namespace

void FinishSliced(size_t rate, const uint64_t* start, const HashJob& job, size_t first) {
  const uint8_t* rows[kSlicedRows];
  uint8_t* digests[kSlicedRows];
  for (size_t i = 0; i < kSlicedRows; ++i) {
    const size_t row = first + i < job.count ? first + i : job.count - 1;
    rows[i] = job.in + row * job.in_size;
    digests[i] = job.out + row * job.out_stride;
  }
  State state;
  for (size_t offset = 0; offset < job.in_size; offset += rate) {
    AddBlock(rate, job, rows, offset, start, state.words);
    PermuteSliced(state, offset + rate == job.in_size && job.out_size <= 5 * sizeof(uint64_t));
  }
  for (size_t offset = 0; offset < job.out_size; offset += 16) {
    StorePair(state.words + offset / 8, digests, offset, job.out_size - offset);
  }
}

}  // namespace leafkeep::simd
LK_END_TARGET
