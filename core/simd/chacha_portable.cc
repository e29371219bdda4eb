#include <cstring>

#include "core/simd/chacha.h"
#include "core/simd/target.h"

namespace leafkeep::simd {
namespace {

using Words = uint32_t __attribute__((vector_size(16), may_alias));

template <int kBits>
LK_INLINE Words RotateLeft(Words x) {
  return x << kBits | x >> (32 - kBits);
}

#include "core/simd/chacha_inl.h"

void Unslice(const SlicedBlocks& blocks, uint8_t* out) {
  for (size_t b = 0; b < SlicedBlocks::kCount; ++b) {
    for (size_t w = 0; w < 16; ++w) std::memcpy(out + 64 * b + 4 * w, &blocks.words[w][b], 4);
  }
}

}  // namespace

constinit const ChaChaKernel kChaChaPortable = {"chacha20-portable", Blocks, Series, Unslice};

}  // namespace leafkeep::simd
