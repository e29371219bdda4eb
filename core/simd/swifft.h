// SWIFFT (Lyubashevsky, Micciancio, Peikert and Rosen, FSE 2008) with 16 rows of 64 bits, modulo
// 257, in constant time. docs/formats/k2sn-mss.md defines the order of bits and outputs.

#ifndef LEAFKEEP_CORE_SIMD_SWIFFT_H_
#define LEAFKEEP_CORE_SIMD_SWIFFT_H_

#include <cstddef>
#include <cstdint>

#include "core/simd/chacha.h"
#include "core/simd/cpu.h"

namespace leafkeep::simd {

inline constexpr size_t kSwifftInputSize = 128;
inline constexpr size_t kSwifftOutputs = 64;

struct SwifftKernel {
  const char* name;
  // Hashes `count` inputs under one key. Block r of that multiplies row r, so ChaCha20's output
  // serves as it is. Each output is 0 to 256. Leaves traces of `in` on the stack.
  void (*evaluate)(const SlicedBlocks& key, const uint8_t* in, size_t count, uint16_t* out);
};

extern const SwifftKernel kSwifftPortable, kSwifftAvx2, kSwifftAvx512;

inline const SwifftKernel& SwifftKernelFor(Cpu cpu) {
  if (cpu.avx512) return kSwifftAvx512;
  return cpu.avx2 ? kSwifftAvx2 : kSwifftPortable;
}

}  // namespace leafkeep::simd

#endif  // LEAFKEEP_CORE_SIMD_SWIFFT_H_
