// Encryption with LEA-256 (ISO/IEC 29192-2); see tandem_dm_inl.h.

#ifndef LEAFKEEP_CORE_SIMD_LEA_INL_H_
#define LEAFKEEP_CORE_SIMD_LEA_INL_H_

#include "core/simd/lanes_inl.h"

namespace leafkeep::simd {
namespace {  // NOLINT(cert-dcl59-cpp, google-build-namespaces, misc-anonymous-namespace-in-header)

// What the key schedule adds to its six words in each of the 32 rounds.
struct LeaDeltas {
  consteval LeaDeltas() {
    constexpr uint32_t kDelta[8] = {0xc3efe9db, 0x44626b02, 0x79e27c8a, 0x78df30ec,
                                    0x715ea49e, 0xc785da0a, 0xe04ef22a, 0xe5c40957};
    for (size_t i = 0; i < 32; ++i) {
      const uint64_t twice = uint64_t{kDelta[i % 8]} << 32 | kDelta[i % 8];
      for (size_t j = 0; j < 6; ++j) of_round[i][j] = twice << (i + j) % 32 >> 32;
    }
  }
  uint32_t of_round[32][6]{};
};

struct Lea {
  static constexpr LeaDeltas kDeltas{};

  // No key is used twice, so the schedule runs in step with the rounds. Both repeat their places
  // after four rounds.
  template <typename V>
  [[gnu::noinline]] static void Encrypt(const V* key_low, const V* key_high, const V* in, V* out) {
    V key[8];
    LK_UNROLL for (size_t i = 0; i < 8; ++i) key[i] = i < 4 ? key_low[i] : key_high[i - 4];
    V x[4] = {in[0], in[1], in[2], in[3]};
    for (size_t first = 0; first < 32; first += 4) {
      LK_UNROLL for (size_t i = 0; i < 4; ++i) {
        const uint32_t* delta = kDeltas.of_round[first + i];
        const V k0 = Advance<1>(key[6 * i % 8], delta[0]);
        const V k1 = Advance<3>(key[(6 * i + 1) % 8], delta[1]);
        const V k2 = Advance<6>(key[(6 * i + 2) % 8], delta[2]);
        const V k3 = Advance<11>(key[(6 * i + 3) % 8], delta[3]);
        const V k4 = Advance<13>(key[(6 * i + 4) % 8], delta[4]);
        const V k5 = Advance<17>(key[(6 * i + 5) % 8], delta[5]);
        const V old_first = x[0];
        x[0] = Rotl<9>((x[0] ^ k0) + (x[1] ^ k1));
        x[1] = Rotr<5>((x[1] ^ k2) + (x[2] ^ k3));
        x[2] = Rotr<3>((x[2] ^ k4) + (x[3] ^ k5));
        x[3] = old_first;
      }
    }
    LK_UNROLL for (size_t i = 0; i < 4; ++i) out[i] = x[i];
  }

  template <int kCount, typename V>
  LK_INLINE static V Advance(V& key_word, uint32_t delta) {
    return key_word = Rotl<kCount>(key_word + delta);
  }
};

}  // namespace
}  // namespace leafkeep::simd

#endif  // LEAFKEEP_CORE_SIMD_LEA_INL_H_
