// Kernels built on the AES round: AES-256 in counter mode, and Haraka v2 with six rounds instead
// of the usual five. All run in constant time.

#ifndef LEAFKEEP_CORE_SIMD_AES_H_
#define LEAFKEEP_CORE_SIMD_AES_H_

#include <cstddef>
#include <cstdint>

#include "core/simd/cpu.h"

namespace leafkeep::simd {

// The round keys of AES-256, as little-endian words.
struct AesSchedule {
  uint32_t words[60];
};

struct AesKernel {
  const char* name;

  void (*expand_key)(const uint8_t key[32], AesSchedule* schedule);

  // The key stream, which starts from an all-zero counter, is cut into pieces of 32 bytes. Writes
  // the pieces with the given numbers, each of which is below 2^31.
  void (*stream)(const AesSchedule& schedule, const uint32_t* pieces, uint8_t* out, size_t count);

  // Hash `count` inputs, of 32 or of 64 bytes, to 32 bytes each. `out` may equal `in`.
  void (*haraka256)(const uint8_t* in, uint8_t* out, size_t count);
  void (*haraka512)(const uint8_t* in, uint8_t* out, size_t count);
};

extern const AesKernel kAesPortable;
extern const AesKernel kAesNi;
extern const AesKernel kAesVaes;

inline const AesKernel& AesKernelFor(Cpu cpu) {
  if (cpu.vaes) return kAesVaes;
  return cpu.aes_ni ? kAesNi : kAesPortable;
}

}  // namespace leafkeep::simd

#endif  // LEAFKEEP_CORE_SIMD_AES_H_
