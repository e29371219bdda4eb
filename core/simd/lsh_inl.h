// The compression function of LSH-256 and LSH-512 (KS X 3262); see lanes_inl.h.

#ifndef LEAFKEEP_CORE_SIMD_LSH_INL_H_
#define LEAFKEEP_CORE_SIMD_LSH_INL_H_

#include "core/simd/lanes_inl.h"

namespace leafkeep::simd {
namespace {  // NOLINT(cert-dcl59-cpp, google-build-namespaces, misc-anonymous-namespace-in-header)

template <typename Word>
struct LshConstants;

// alpha and beta are given for even steps and then for odd ones.
template <>
struct LshConstants<uint32_t> {
  static constexpr size_t kSteps = 26;
  static constexpr int kAlpha[2] = {29, 5};
  static constexpr int kBeta[2] = {1, 17};
  static constexpr int kGamma[8] = {0, 8, 16, 24, 24, 16, 8, 0};
  static constexpr uint32_t kFirstStep[8] = {0x917caf90, 0x6c1b10a2, 0x6f352943, 0xcf778243,
                                             0x2ceb7472, 0x29e96ff2, 0x8a9ba428, 0x2eeb2642};
};

template <>
struct LshConstants<uint64_t> {
  static constexpr size_t kSteps = 28;
  static constexpr int kAlpha[2] = {23, 7};
  static constexpr int kBeta[2] = {59, 3};
  static constexpr int kGamma[8] = {0, 16, 32, 48, 8, 24, 40, 56};
  static constexpr uint64_t kFirstStep[8] = {
      0x97884283c938982a, 0xba1fca93533e2355, 0xc519a2e87aeb1c03, 0x9a0fc95462af17b1,
      0xfc3dda8ab019a82b, 0x02825d079a895407, 0x79f2d0a7ee06a6f7, 0xd76d15eed9fdf5fe};
};

template <typename Word>
struct LshStepConstants {
  consteval LshStepConstants() {
    for (size_t l = 0; l < 8; ++l) {
      Word word = LshConstants<Word>::kFirstStep[l];
      for (auto& step : of_step) {
        step[l] = word;
        word += word << 8 | word >> (8 * sizeof word - 8);
      }
    }
  }
  Word of_step[LshConstants<Word>::kSteps][8]{};
};

template <typename W>
struct Lsh {
  using Word = W;
  using Constants = LshConstants<Word>;
  static constexpr bool kBigEndian = false;
  static constexpr size_t kStateWords = 16;
  static constexpr size_t kBlockWords = 32;

  static constexpr LshStepConstants<Word> kStepConstants{};
  static constexpr size_t kTau[16] = {3, 2, 0, 1, 7, 4, 5, 6, 11, 10, 8, 9, 15, 12, 13, 14};
  // Where each word goes after a step: the inverse of the standard's sigma.
  static constexpr size_t kPlace[16] = {9, 10, 8, 11, 1, 2, 0, 3, 12, 15, 14, 13, 4, 7, 6, 5};

  // Mixes the pairs of words (l, l + 8) from l = kL on.
  template <int kOdd, size_t kL = 0, typename V>
  LK_INLINE static void Step(const V* in, const V* message, const Word* constants, V* out) {
    V x = in[kL] ^ message[kL];
    V y = in[kL + 8] ^ message[kL + 8];
    x = Rotl<Constants::kAlpha[kOdd]>(x + y) ^ constants[kL];
    y = Rotl<Constants::kBeta[kOdd]>(x + y);
    out[kPlace[kL]] = x + y;
    out[kPlace[kL + 8]] = Rotl<Constants::kGamma[kL]>(y);
    if constexpr (kL < 7) Step<kOdd, kL + 1>(in, message, constants, out);
  }

  // Turns the message words of step j - 2 into those of step j. tau stays within groups of four.
  template <typename V>
  LK_INLINE static void Expand(V* older, const V* newer) {
    LK_UNROLL for (size_t group = 0; group < 16; group += 4) {
      V sums[4];
      LK_UNROLL for (size_t i = 0; i < 4; ++i) sums[i] = newer[group + i] + older[kTau[group + i]];
      LK_UNROLL for (size_t i = 0; i < 4; ++i) older[group + i] = sums[i];
    }
  }

  template <typename V>
  [[gnu::noinline]] static void Compress(V* state, V* block) {
    V* const even = block;
    V* const odd = block + 16;
    for (size_t step = 0; step < Constants::kSteps; step += 2) {
      V between[16];
      Step<0>(state, even, kStepConstants.of_step[step], between);
      Expand(even, odd);
      Step<1>(between, odd, kStepConstants.of_step[step + 1], state);
      Expand(odd, even);
    }
    LK_UNROLL for (size_t l = 0; l < 16; ++l) state[l] ^= even[l];
  }

  template <typename V>
  LK_INLINE static void Finalize(V* state) {
    LK_UNROLL for (size_t l = 0; l < 8; ++l) state[l] ^= state[l + 8];
  }
};

using Lsh256 = Lsh<uint32_t>;
using Lsh512 = Lsh<uint64_t>;

}  // namespace
}  // namespace leafkeep::simd

#endif  // LEAFKEEP_CORE_SIMD_LSH_INL_H_
