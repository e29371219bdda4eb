// Keccak-f[1600] (FIPS 202 section 3) and its sponge; see lanes_inl.h. Word (x, y) is at x + 5y.

#ifndef LEAFKEEP_CORE_SIMD_KECCAK_INL_H_
#define LEAFKEEP_CORE_SIMD_KECCAK_INL_H_

#include "core/simd/keccak.h"
#include "core/simd/lanes_inl.h"

namespace leafkeep::simd {
namespace {  // NOLINT(cert-dcl59-cpp, google-build-namespaces, misc-anonymous-namespace-in-header)

constexpr int kKeccakRounds = 24;

// Algorithms 2 and 5 of the standard.
struct KeccakConstants {
  consteval KeccakConstants() {
    for (int t = 0, x = 1, y = 0; t < 24; ++t) {
      rho[x + 5 * y] = (t + 1) * (t + 2) / 2 % 64;
      const int next_y = (2 * x + 3 * y) % 5;
      x = y;
      y = next_y;
    }
    unsigned lfsr = 1;
    for (uint64_t& constant : iota) {
      for (int j = 0; j < 7; ++j) {
        constant |= uint64_t{lfsr & 1} << ((1 << j) - 1);
        lfsr = lfsr << 1 ^ (lfsr >> 7) * 0x171;
      }
    }
  }

  int rho[25] = {};
  uint64_t iota[kKeccakRounds] = {};
};
inline constexpr KeccakConstants kKeccak;

// A kernel that has one instruction for either declares its own before it includes this file.
template <int kCount, typename V>
LK_INLINE V RotatedXor(V a, V b) {
  return Rotl<kCount>(a ^ b);
}
template <typename V>
LK_INLINE V XorRotatedOnce(V a, V b) {
  return a ^ Rotl<1>(b);
}

// Word (kX, kY) after theta, rho and pi. `d` is what theta adds to each column.
template <int kX, int kY, typename V>
LK_INLINE V Moved(const V* in, const V* d) {
  constexpr int kColumn = (kX + 3 * kY) % 5;
  constexpr int kFrom = kColumn + 5 * kX;
  return RotatedXor<kKeccak.rho[kFrom]>(in[kFrom], d[kColumn]);
}

// Finishes plane kY and those after it, and sums the new columns in `parity`.
template <int kY, typename V>
LK_INLINE void Planes(const V* in, const V* d, uint64_t iota, V* out, V* parity) {
  const V b[5] = {Moved<0, kY>(in, d), Moved<1, kY>(in, d), Moved<2, kY>(in, d),
                  Moved<3, kY>(in, d), Moved<4, kY>(in, d)};
  LK_UNROLL for (int x = 0; x < 5; ++x) {
    V word = b[x] ^ (~b[(x + 1) % 5] & b[(x + 2) % 5]);
    if (x == 0 && kY == 0) word ^= iota;
    out[x + 5 * kY] = word;
    parity[x] = kY == 0 ? word : parity[x] ^ word;
  }
  if constexpr (kY < 4) Planes<kY + 1>(in, d, iota, out, parity);
}

template <typename V>
LK_INLINE void KeccakRound(const V* in, uint64_t iota, V* out, V* parity) {
  V d[5];
  LK_UNROLL for (int x = 0; x < 5; ++x) d[x] =
      XorRotatedOnce(parity[(x + 4) % 5], parity[(x + 1) % 5]);
  Planes<0>(in, d, iota, out, parity);
  // Leaves the state in memory. Trying to keep it in sixteen registers only adds spills.
  asm("" : : "r"(out) : "memory");
}

template <typename V>
[[gnu::noinline]] void Permute(V* state) {
  V other[25];
  V parity[5];
  LK_UNROLL for (int x = 0; x < 5; ++x) {
    parity[x] = state[x] ^ state[x + 5] ^ state[x + 10] ^ state[x + 15] ^ state[x + 20];
  }
  for (int round = 0; round < kKeccakRounds; round += 2) {
    KeccakRound(state, kKeccak.iota[round], other, parity);
    KeccakRound(other, kKeccak.iota[round + 1], state, parity);
  }
}

template <size_t kRate>
struct Sponge {
  using Word = uint64_t;
  static constexpr bool kBigEndian = false;
  static constexpr size_t kStateWords = 25;
  static constexpr size_t kBlockWords = kRate / 8;

  template <typename V>
  LK_INLINE static void Compress(V* state, V* block) {
    LK_UNROLL for (size_t i = 0; i < kBlockWords; ++i) state[i] ^= block[i];
    Permute(state);
  }
};

using Shake128 = Sponge<kShake128Rate>;
using Shake256 = Sponge<kShake256Rate>;

}  // namespace
}  // namespace leafkeep::simd

#endif  // LEAFKEEP_CORE_SIMD_KECCAK_INL_H_
