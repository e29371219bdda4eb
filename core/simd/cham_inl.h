// Encryption with CHAM-128/256, as revised in 2019 to 120 rounds; see tandem_dm_inl.h.

#ifndef LEAFKEEP_CORE_SIMD_CHAM_INL_H_
#define LEAFKEEP_CORE_SIMD_CHAM_INL_H_

#include "core/simd/lanes_inl.h"

namespace leafkeep::simd {
namespace {  // NOLINT(cert-dcl59-cpp, google-build-namespaces, misc-anonymous-namespace-in-header)

struct Cham {
  static constexpr size_t kRounds = 120;

  template <typename V>
  [[gnu::noinline]] static void Encrypt(const V* key_low, const V* key_high, const V* in, V* out) {
    V round_keys[16];
    LK_UNROLL for (size_t i = 0; i < 8; ++i) {
      const V word = i < 4 ? key_low[i] : key_high[i - 4];
      round_keys[i] = word ^ Rotl<1>(word) ^ Rotl<8>(word);
      round_keys[(i + 8) ^ 1] = word ^ Rotl<1>(word) ^ Rotl<11>(word);
    }
    // Round i replaces x[i mod 4], so the words never move.
    V x[4] = {in[0], in[1], in[2], in[3]};
    V round{};
    for (size_t first = 0; first < kRounds; first += 8) {
      const V* keys = round_keys + first % 16;
      LK_UNROLL for (size_t i = 0; i < 8; ++i, round += 1) {
        V& word = x[i % 4];
        const V next = x[(i + 1) % 4];
        word = i % 2 == 0 ? Rotl<8>((word ^ round) + (Rotl<1>(next) ^ keys[i]))
                          : Rotl<1>((word ^ round) + (Rotl<8>(next) ^ keys[i]));
      }
    }
    LK_UNROLL for (size_t i = 0; i < 4; ++i) out[i] = x[i];
  }
};

}  // namespace
}  // namespace leafkeep::simd

#endif  // LEAFKEEP_CORE_SIMD_CHAM_INL_H_
