// SHA-256 on the SHA extensions. A round instruction takes twice as long to finish as to issue, so
// rows are hashed in interleaved pairs. No branch or address depends on the data.

#include <immintrin.h>

#include <cstddef>
#include <cstdint>

#include "core/simd/sha2.h"
#include "core/simd/target.h"

LK_BEGIN_TARGET("sha,sse4.1")
namespace leafkeep::simd {
namespace {

constexpr size_t kStreams = 2;

// The working variables as the instructions want them, highest word first.
struct State {
  __m128i abef;
  __m128i cdgh;
};

LK_INLINE __m128i Load(const void* from) {
  return _mm_loadu_si128(static_cast<const __m128i*>(from));
}
LK_INLINE void Store(__m128i value, void* to) {
  _mm_storeu_si128(static_cast<__m128i*>(to), value);
}
LK_INLINE __m128i ReverseWords(__m128i x) { return _mm_shuffle_epi32(x, 0x1b); }

LK_INLINE State LoadState(const void* words) {
  const __m128i abcd = ReverseWords(Load(words));
  const __m128i efgh = ReverseWords(Load(static_cast<const uint8_t*>(words) + 16));
  return {_mm_unpackhi_epi64(efgh, abcd), _mm_unpacklo_epi64(efgh, abcd)};
}
LK_INLINE __m128i Abcd(State state) { return _mm_unpackhi_epi64(state.cdgh, state.abef); }
LK_INLINE __m128i Efgh(State state) { return _mm_unpacklo_epi64(state.cdgh, state.abef); }

LK_INLINE void StoreDigest(State state, uint8_t* out, size_t size) {
  const __m128i reverse = _mm_set_epi8(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  __m128i next = _mm_shuffle_epi8(Abcd(state), reverse);
  if (size >= 16) {
    Store(next, out);
    out += 16;
    next = _mm_shuffle_epi8(Efgh(state), reverse);
  }
  if (size == 32) Store(next, out);
  if (size % 16 == 8) _mm_storeu_si64(out, next);
}

// Advances each state over its own `size` bytes, which follow those of the state before.
template <size_t kCount>
LK_INLINE void Compress(State* states, const uint8_t* rows, size_t size) {
  const __m128i swap = _mm_set_epi8(12, 13, 14, 15, 8, 9, 10, 11, 4, 5, 6, 7, 0, 1, 2, 3);
  for (const uint8_t* block = rows; block < rows + size; block += 64) {
    State v[kCount];
    __m128i schedule[kCount][4];  // The last 16 words.
    LK_UNROLL for (size_t s = 0; s < kCount; ++s) v[s] = states[s];
    LK_UNROLL for (size_t t = 0; t < 16; ++t) {
      LK_UNROLL for (size_t s = 0; s < kCount; ++s) {
        __m128i* w = schedule[s];
        if (t < 4) {
          w[t] = _mm_shuffle_epi8(Load(block + s * size + 16 * t), swap);
        } else {
          const __m128i sum = _mm_add_epi32(_mm_sha256msg1_epu32(w[t % 4], w[(t + 1) % 4]),
                                            _mm_alignr_epi8(w[(t + 3) % 4], w[(t + 2) % 4], 4));
          w[t % 4] = _mm_sha256msg2_epu32(sum, w[(t + 3) % 4]);
        }
        const __m128i input = _mm_add_epi32(w[t % 4], Load(kSha2<uint32_t>.round + 4 * t));
        v[s].cdgh = _mm_sha256rnds2_epu32(v[s].cdgh, v[s].abef, input);
        v[s].abef = _mm_sha256rnds2_epu32(v[s].abef, v[s].cdgh, _mm_shuffle_epi32(input, 0x0e));
      }
    }
    LK_UNROLL for (size_t s = 0; s < kCount; ++s) {
      states[s].abef = _mm_add_epi32(states[s].abef, v[s].abef);
      states[s].cdgh = _mm_add_epi32(states[s].cdgh, v[s].cdgh);
    }
  }
}

void Absorb(void* words, const uint8_t* blocks, size_t size) {
  State state = LoadState(words);
  Compress<1>(&state, blocks, size);
  Store(ReverseWords(Abcd(state)), words);
  Store(ReverseWords(Efgh(state)), static_cast<uint8_t*>(words) + 16);
}

// Takes rows kCount at a time, and passes the rest on to a narrower twin.
template <size_t kCount>
LK_INLINE void FinishRows(State start, HashJob job) {
  for (; job.count >= kCount; job.count -= kCount, job.in += kCount * job.in_size) {
    State states[kCount];
    LK_UNROLL for (State& state : states) state = start;
    Compress<kCount>(states, job.in, job.in_size);
    LK_UNROLL for (const State& state : states) {
      StoreDigest(state, job.out, job.out_size);
      job.out += job.out_stride;
    }
  }
  if constexpr (kCount > 1) FinishRows<kCount - 1>(start, job);
}

void Finish(const void* words, const HashJob& job) { FinishRows<kStreams>(LoadState(words), job); }

}  // namespace

constexpr HashKernel kSha256ShaNi = {"sha256-shani", Absorb, Finish};

}  // namespace leafkeep::simd
LK_END_TARGET
