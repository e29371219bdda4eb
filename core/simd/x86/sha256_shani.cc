// SHA-256 on the SHA extensions. A round instruction takes several times as long to finish as to
// issue, so three rows are hashed at once. No branch or address depends on the data.

#include <immintrin.h>

#include <cstddef>
#include <cstdint>

#include "core/simd/sha2.h"
#include "core/simd/target.h"

LK_BEGIN_TARGET("sha,sse4.1")
namespace leafkeep::simd {
namespace {

constexpr size_t kStreams = 3;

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

LK_INLINE __m128i LoadWords(const uint8_t* bytes) {
  const __m128i swap = _mm_set_epi8(12, 13, 14, 15, 8, 9, 10, 11, 4, 5, 6, 7, 0, 1, 2, 3);
  return _mm_shuffle_epi8(Load(bytes), swap);
}

// Rounds 4t to 4t + 3.
LK_INLINE void FourRounds(size_t t, __m128i words, State& v) {
  const __m128i input = _mm_add_epi32(words, Load(kSha2<uint32_t>.round + 4 * t));
  v.cdgh = _mm_sha256rnds2_epu32(v.cdgh, v.abef, input);
  v.abef = _mm_sha256rnds2_epu32(v.abef, v.cdgh, _mm_shuffle_epi32(input, 0x0e));
}

// Words 4t to 4t + 3 of a block's schedule, given the four before them. `w` has all earlier ones.
LK_INLINE __m128i NextWords(size_t t, const uint8_t* block, const __m128i* w, __m128i before) {
  if (t < 4) return LoadWords(block + 16 * t);
  const __m128i sum =
      _mm_add_epi32(_mm_sha256msg1_epu32(w[t - 4], w[t - 3]), _mm_alignr_epi8(before, w[t - 2], 4));
  return _mm_sha256msg2_epu32(sum, before);
}

// Advances each state over one block, of which the next state's lies `stride` bytes further on. The
// first 4 * kDone rounds are not run: `begun` is their result.
template <size_t kCount, size_t kDone = 0>
LK_INLINE void Compress(State* states, const uint8_t* block, size_t stride,
                        const State* begun = nullptr) {
  State v[kCount];
  __m128i words[kCount];
  __m128i schedules[kCount][15];
  LK_UNROLL for (size_t s = 0; s < kCount; ++s) {
    v[s] = kDone > 0 ? *begun : states[s];
    words[s] = LoadWords(block + s * stride);
  }
  LK_UNROLL for (size_t t = 0; t < 16; ++t) {
    LK_UNROLL for (size_t s = 0; s < kCount; ++s) {
      if (t >= kDone) FourRounds(t, words[s], v[s]);
      if (t == 15) continue;
      schedules[s][t] = words[s];
      words[s] = NextWords(t + 1, block + s * stride, schedules[s], words[s]);
      // Three schedules do not fit the registers. The compiler's own spills would cost more.
      if constexpr (kCount > 2) asm volatile("" : : "r"(schedules) : "memory");
    }
  }
  LK_UNROLL for (size_t s = 0; s < kCount; ++s) {
    states[s].abef = _mm_add_epi32(states[s].abef, v[s].abef);
    states[s].cdgh = _mm_add_epi32(states[s].cdgh, v[s].cdgh);
  }
}

void Absorb(void* words, const uint8_t* blocks, size_t size) {
  State state = LoadState(words);
  for (size_t at = 0; at < size; at += 64) Compress<1>(&state, blocks + at, 0);
  Store(ReverseWords(Abcd(state)), words);
  Store(ReverseWords(Efgh(state)), static_cast<uint8_t*>(words) + 16);
}

// Takes rows kCount at a time, and passes the rest on to a narrower twin.
template <size_t kCount, size_t kDone>
[[gnu::noinline]] void FinishRows(const State& start, const State& begun, HashJob job) {
  for (; job.count >= kCount; job.count -= kCount, job.in += kCount * job.in_size) {
    State states[kCount];
    LK_UNROLL for (State& state : states) state = start;
    Compress<kCount, kDone>(states, job.in, job.in_size, &begun);
    for (size_t at = 64; at < job.in_size; at += 64)
      Compress<kCount>(states, job.in + at, job.in_size);
    LK_UNROLL for (const State& state : states) {
      StoreDigest(state, job.out, job.out_size);
      job.out += job.out_stride;
    }
  }
  if constexpr (kCount > 1) {
    if (job.count > 0) FinishRows<kCount - 1, kDone>(start, begun, job);
  }
}

// The rounds that read only what all rows have in common are run once. That is 16 bytes in the
// chains of LMS, and 16 or 32 in those of XMSS.
void Finish(const void* words, const HashJob& job) {
  const State start = LoadState(words);
  State begun = start;
  if (job.common < 16 || job.count == 0) return FinishRows<kStreams, 0>(start, begun, job);
  FourRounds(0, LoadWords(job.in), begun);
  if (job.common < 32) return FinishRows<kStreams, 1>(start, begun, job);
  FourRounds(1, LoadWords(job.in + 16), begun);
  FinishRows<kStreams, 2>(start, begun, job);
}

}  // namespace

constexpr HashKernel kSha256ShaNi = {"sha256-shani", Absorb, Finish};

}  // namespace leafkeep::simd
LK_END_TARGET
