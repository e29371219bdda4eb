// The compression function of SHA-256 and SHA-512 (FIPS 180-4 section 6); see lanes_inl.h.

#ifndef LEAFKEEP_CORE_SIMD_SHA2_INL_H_
#define LEAFKEEP_CORE_SIMD_SHA2_INL_H_

#include "core/simd/lanes_inl.h"
#include "core/simd/sha2.h"

namespace leafkeep::simd {
namespace {  // NOLINT(cert-dcl59-cpp, google-build-namespaces, misc-anonymous-namespace-in-header)

template <typename W>
struct Sha2 {
  using Word = W;
  static constexpr bool kBigEndian = true;
  static constexpr size_t kStateWords = 8;
  static constexpr size_t kBlockWords = 16;

  // The counts of the standard's upper-case sigmas 0 and 1, and then its lower-case ones.
  static constexpr int kCounts[2][4][3] = {{{2, 13, 22}, {6, 11, 25}, {7, 18, 3}, {17, 19, 10}},
                                           {{28, 34, 39}, {14, 18, 41}, {1, 8, 7}, {19, 61, 6}}};

  template <int kWhich, typename V>
  LK_INLINE static V Sigma(V x) {
    constexpr const int* kCount = kCounts[sizeof(Word) / 8][kWhich];
    return Rotr<kCount[0]>(x) ^ Rotr<kCount[1]>(x) ^
           (kWhich < 2 ? Rotr<kCount[2]>(x) : x >> kCount[2]);
  }

  // Sixteen rounds. The working variables a to h rotate through `v` by renaming.
  template <bool kExpand, typename V>
  LK_INLINE static void Rounds(V* v, V* w, const Word* k) {
    LK_UNROLL for (size_t t = 0; t < 16; ++t) {
      if (kExpand) w[t] += Sigma<2>(w[(t + 1) % 16]) + w[(t + 9) % 16] + Sigma<3>(w[(t + 14) % 16]);
      const V a = v[(0 - t) % 8], b = v[(1 - t) % 8], c = v[(2 - t) % 8];
      const V e = v[(4 - t) % 8], f = v[(5 - t) % 8], g = v[(6 - t) % 8];
      V& d = v[(3 - t) % 8];
      V& h = v[(7 - t) % 8];
      // Each sum takes last the term that is ready last.
      h = h + (w[t] + k[t]) + (g ^ (e & (f ^ g))) + Sigma<1>(e);
      d += h;
      h = h + (b ^ ((a ^ b) & (b ^ c))) + Sigma<0>(a);
    }
  }

  template <typename V>
  [[gnu::noinline]] static void Compress(V* __restrict state, V* __restrict block) {
    V v[8];
    LK_UNROLL for (size_t i = 0; i < 8; ++i) v[i] = state[i];
    Rounds<false>(v, block, kSha2<Word>.round);
    for (size_t t = 16; t < Sha2Constants<Word>::kRounds; t += 16) {
      Rounds<true>(v, block, kSha2<Word>.round + t);
    }
    LK_UNROLL for (size_t i = 0; i < 8; ++i) state[i] += v[i];
  }
};

using Sha256 = Sha2<uint32_t>;
using Sha512 = Sha2<uint64_t>;

}  // namespace
}  // namespace leafkeep::simd

#endif  // LEAFKEEP_CORE_SIMD_SHA2_INL_H_
