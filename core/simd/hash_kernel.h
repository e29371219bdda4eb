// What a block hash needs from its kernel. Padding and buffering are in core/hash.

#ifndef LEAFKEEP_CORE_SIMD_HASH_KERNEL_H_
#define LEAFKEEP_CORE_SIMD_HASH_KERNEL_H_

#include <cstddef>
#include <cstdint>

#include "core/simd/cpu.h"

namespace leafkeep::simd {

// `count` padded rows, back to back, and where their digests go. A digest may overwrite part of
// its own row. Nothing is aligned.
struct HashJob {
  const uint8_t* in;
  size_t in_size;  // Of one row: one or more whole blocks.
  uint8_t* out;
  size_t out_stride;
  size_t out_size;  // A multiple of 8, and at most the digest size.
  size_t count;
  size_t common = 0;   // All rows start with the same this many bytes,
  size_t padding = 0;  // and end with the same this many.
};

// `state` is the hash's chaining value: its words in order, as they lie in memory.
struct HashKernel {
  const char* name;
  // Advances the state over `size` bytes, which are whole blocks.
  void (*absorb)(void* state, const uint8_t* blocks, size_t size);
  // Hashes each row, starting from the same state.
  void (*finish)(const void* state, const HashJob& job);
  // If not 0, `finish` is much the fastest on a multiple of this many rows.
  size_t lanes = 0;
};

// NOLINTBEGIN(bugprone-return-const-ref-from-parameter): kernels are static.
constexpr const HashKernel& Widest(Cpu cpu, const HashKernel& portable, const HashKernel& avx2,
                                   const HashKernel& avx512) {
  if (cpu.avx512) return avx512;
  return cpu.avx2 ? avx2 : portable;
}
// NOLINTEND(bugprone-return-const-ref-from-parameter)

}  // namespace leafkeep::simd

#endif  // LEAFKEEP_CORE_SIMD_HASH_KERNEL_H_
