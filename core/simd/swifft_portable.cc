#include <cstring>

#include "core/simd/swifft.h"
#include "core/simd/target.h"

namespace leafkeep::simd {
namespace {

using Lanes = int16_t __attribute__((vector_size(16)));
constexpr size_t kLanes = 8;
constexpr size_t kHalves = SlicedBlocks::kCount / kLanes;

#include "core/simd/swifft_inl.h"

struct Weights {
  constexpr Weights() {
    for (int i = 0; i < 512; ++i) {
      // Centred, so that eight of them fold to at most 259.
      const auto w =
          static_cast<int16_t>((Weight(i / 64, i / 8 % 8, i % 8) + 128) % kModulus - 128);
      at[i / 64][i % 64] = Lanes{w, w, w, w, w, w, w, w};
    }
  }
  Lanes at[8][64] = {};  // [s][8d + m]
};
constexpr Weights kWeights;

// Each input bit becomes a mask that keeps or drops its weight.
void TransformRows(const uint8_t* rows, Lanes* y) {
  int16_t words[kLanes][4];
  std::memcpy(words, rows, sizeof words);
  Lanes masks[64];
  for (int k = 0; k < 4; ++k) {
    Lanes word = {};
    LK_UNROLL for (size_t r = 0; r < kLanes; ++r) word[r] = words[r][k];
    LK_UNROLL for (int bit = 0; bit < 16; ++bit) {
      masks[8 * (k + bit % 2 * 4) + bit / 2] = -(word >> bit & 1);
    }
  }
  for (int s = 0; s < 8; ++s) {
    Lanes x[8] = {};
    LK_UNROLL for (int i = 0; i < 64; ++i) x[i / 8] += masks[i] & kWeights.at[s][i];
    LK_UNROLL for (Lanes& value : x) value = Fold(value);
    Lanes transformed[8];
    Transform(x, transformed);
    LK_UNROLL for (int j = 0; j < 8; ++j) y[s + 8 * j] = transformed[j];
  }
}

void EvaluateOne(const SlicedBlocks& key, const uint8_t* in, uint16_t* out) {
  Lanes y[kHalves][kSwifftOutputs];
  for (size_t half = 0; half < kHalves; ++half) TransformRows(in + 8 * kLanes * half, y[half]);

  Lanes sums[kSwifftOutputs / kLanes];
  for (size_t w = 0; w < 16; ++w) {
    LK_UNROLL for (size_t byte = 0; byte < 4; ++byte) {
      const size_t i = 4 * w + byte;
      int16_t values[SlicedBlocks::kCount];
      for (size_t half = 0; half < kHalves; ++half) {
        std::memcpy(values + kLanes * half, &y[half][i], sizeof(Lanes));
      }
      int32_t sum = 0;
      for (size_t r = 0; r < SlicedBlocks::kCount; ++r) {
        sum += values[r] * static_cast<int16_t>(key.words[w][r] >> (8 * byte) & 255);
      }
      // 256 = -1, and |sum| < 2^27.
      sums[i / kLanes][i % kLanes] =
          static_cast<int16_t>((sum & 255) - (sum >> 8 & 255) + (sum >> 16));
    }
  }
  for (Lanes& sum : sums) sum = Canonical(sum);
  std::memcpy(out, sums, sizeof sums);
}

void Evaluate(const SlicedBlocks& key, const uint8_t* in, size_t count, uint16_t* out) {
  for (size_t i = 0; i < count; ++i)
    EvaluateOne(key, in + i * kSwifftInputSize, out + i * kSwifftOutputs);
}

}  // namespace

constinit const SwifftKernel kSwifftPortable = {"swifft-portable", Evaluate};

}  // namespace leafkeep::simd
