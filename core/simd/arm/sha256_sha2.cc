// SHA-256 on the SHA2 extension. Its rounds wait for each other, so two rows are hashed at once.
// No branch or address depends on the data.

#include "core/simd/sha2.h"

#include <arm_neon.h>

#include <cstddef>
#include <cstdint>

#include "core/simd/target.h"

LK_BEGIN_TARGET("+crypto")
namespace leafkeep::simd {
namespace {

struct State {
  uint32x4_t abcd;
  uint32x4_t efgh;
};

LK_INLINE uint32x4_t LoadWords(const uint8_t* bytes) {
  return vreinterpretq_u32_u8(vrev32q_u8(vld1q_u8(bytes)));
}
LK_INLINE uint8x16_t BytesOf(uint32x4_t words) { return vrev32q_u8(vreinterpretq_u8_u32(words)); }

LK_INLINE void StoreDigest(State state, uint8_t* out, size_t size) {
  uint8x16_t next = BytesOf(state.abcd);
  if (size >= 16) {
    vst1q_u8(out, next);
    out += 16;
    next = BytesOf(state.efgh);
  }
  if (size == 32) vst1q_u8(out, next);
  if (size % 16 == 8) vst1_u8(out, vget_low_u8(next));
}

// Advances each state over one block, of which the next state's lies `stride` bytes further on.
template <size_t kCount>
LK_INLINE void Compress(State* states, const uint8_t* block, size_t stride) {
  State v[kCount];
  uint32x4_t w[kCount][4];
  LK_UNROLL for (size_t s = 0; s < kCount; ++s) {
    v[s] = states[s];
    LK_UNROLL for (size_t i = 0; i < 4; ++i) w[s][i] = LoadWords(block + s * stride + 16 * i);
  }
  LK_UNROLL for (size_t t = 0; t < 16; ++t) {  // Rounds 4t to 4t + 3.
    const uint32x4_t constants = vld1q_u32(kSha2<uint32_t>.round + 4 * t);
    LK_UNROLL for (size_t s = 0; s < kCount; ++s) {
      uint32x4_t& words = w[s][t % 4];
      const uint32x4_t input = vaddq_u32(words, constants);
      v[s] = {vsha256hq_u32(v[s].abcd, v[s].efgh, input),
              vsha256h2q_u32(v[s].efgh, v[s].abcd, input)};
      if (t >= 12) continue;
      words = vsha256su1q_u32(vsha256su0q_u32(words, w[s][(t + 1) % 4]), w[s][(t + 2) % 4],
                              w[s][(t + 3) % 4]);
    }
  }
  LK_UNROLL for (size_t s = 0; s < kCount; ++s) {
    states[s] = {vaddq_u32(states[s].abcd, v[s].abcd), vaddq_u32(states[s].efgh, v[s].efgh)};
  }
}

void Absorb(void* words, const uint8_t* blocks, size_t size) {
  State state;
  __builtin_memcpy(&state, words, sizeof state);
  for (size_t at = 0; at < size; at += 64) Compress<1>(&state, blocks + at, 0);
  __builtin_memcpy(words, &state, sizeof state);
}

// Takes rows kCount at a time, and leaves the rest in `job`.
template <size_t kCount>
LK_INLINE void FinishRows(State start, HashJob& job) {
  for (; job.count >= kCount; job.count -= kCount, job.in += kCount * job.in_size) {
    State states[kCount];
    LK_UNROLL for (State& state : states) state = start;
    for (size_t at = 0; at < job.in_size; at += 64)
      Compress<kCount>(states, job.in + at, job.in_size);
    LK_UNROLL for (const State& state : states) {
      StoreDigest(state, job.out, job.out_size);
      job.out += job.out_stride;
    }
  }
}

void Finish(const void* words, const HashJob& job) {
  State start;
  __builtin_memcpy(&start, words, sizeof start);
  HashJob rest = job;
  FinishRows<2>(start, rest);
  FinishRows<1>(start, rest);
}

}  // namespace

constexpr HashKernel kSha256ArmSha2 = {"sha256-sha2", Absorb, Finish};

}  // namespace leafkeep::simd
LK_END_TARGET
