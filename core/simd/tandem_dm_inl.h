// Lai and Massey's Tandem-DM: a 256-bit hash from a 128-bit block cipher; see lanes_inl.h.

#ifndef LEAFKEEP_CORE_SIMD_TANDEM_DM_INL_H_
#define LEAFKEEP_CORE_SIMD_TANDEM_DM_INL_H_

#include "core/simd/lanes_inl.h"

namespace leafkeep::simd {
namespace {  // NOLINT(cert-dcl59-cpp, google-build-namespaces, misc-anonymous-namespace-in-header)

// The cipher takes the two halves of its 256-bit key, a block and room for the result, as four
// little-endian words each:
//   template <typename V> static void Encrypt(const V* key_low, const V* key_high, const V* in,
//                                             V* out);
template <typename Cipher>
struct TandemDm {
  using Word = uint32_t;
  static constexpr bool kBigEndian = false;
  static constexpr size_t kStateWords = 8;
  static constexpr size_t kBlockWords = 4;

  template <typename V>
  LK_INLINE static void Compress(V* state, V* block) {
    V* const h = state;
    V* const g = state + 4;
    V w[4];
    V v[4];
    Cipher::Encrypt(g, block, h, w);
    Cipher::Encrypt(block, w, g, v);
    LK_UNROLL for (size_t i = 0; i < 4; ++i) {
      h[i] ^= w[i];
      g[i] ^= v[i];
    }
  }
};

}  // namespace
}  // namespace leafkeep::simd

#endif  // LEAFKEEP_CORE_SIMD_TANDEM_DM_INL_H_
