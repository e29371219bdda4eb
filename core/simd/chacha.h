// The ChaCha20 block function (RFC 8439, section 2.3), on 16 unrelated states at once.

#ifndef LEAFKEEP_CORE_SIMD_CHACHA_H_
#define LEAFKEEP_CORE_SIMD_CHACHA_H_

#include <cstddef>
#include <cstdint>

#include "core/simd/cpu.h"

namespace leafkeep::simd {

// Sixteen blocks of 64 bytes as vector code wants them: words[w][b] is little-endian word w of
// block b.
struct alignas(64) SlicedBlocks {
  static constexpr size_t kCount = 16;
  uint32_t words[16][kCount];
};

struct ChaChaKernel {
  const char* name;
  void (*blocks)(const SlicedBlocks& states, SlicedBlocks* out);
  // Fills out[i] as `blocks` would, once each lane's last word is set to last_words[i].
  void (*series)(SlicedBlocks* states, const uint32_t* last_words, size_t count, SlicedBlocks* out);
  // Writes the blocks one after another: 1024 bytes.
  void (*unslice)(const SlicedBlocks& blocks, uint8_t* out);
};

extern const ChaChaKernel kChaChaPortable, kChaChaAvx2, kChaChaAvx512;

inline const ChaChaKernel& ChaChaKernelFor(Cpu cpu) {
  if (cpu.avx512) return kChaChaAvx512;
  return cpu.avx2 ? kChaChaAvx2 : kChaChaPortable;
}

}  // namespace leafkeep::simd

#endif  // LEAFKEEP_CORE_SIMD_CHACHA_H_
