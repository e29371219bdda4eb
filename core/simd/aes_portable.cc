// The AES round without tables. Eight blocks are bit-sliced, and the S-box is computed as an
// inversion in GF(256), seen as a quadratic extension of GF(16).

#include <array>
#include <cstring>

#include "core/simd/aes.h"
#include "core/simd/target.h"

namespace leafkeep::simd {
namespace {

// One bit of every byte: bit i of the plane's byte k belongs to byte k of lane i. A word of the
// plane is thus a column of the AES state.
using Plane = uint32_t __attribute__((vector_size(16)));

// Elements of GF(2^kBits), lowest coefficient first.
template <int kBits>
struct Sliced {
  Plane bit[kBits];

  LK_INLINE Sliced operator^(const Sliced& other) const {
    Sliced sum;
    LK_UNROLL for (int b = 0; b < kBits; ++b) sum.bit[b] = bit[b] ^ other.bit[b];
    return sum;
  }
};
using Nibbles = Sliced<4>;
using Blocks = Sliced<8>;
constexpr size_t kLanes = 8;
constexpr int kInFlight = 1;

// A linear map over GF(2), as the images of the single bits.
using Matrix = std::array<uint8_t, 8>;

constexpr uint8_t Apply(const Matrix& matrix, int x) {
  uint8_t y = 0;
  for (int b = 0; b < 8; ++b) y ^= (x >> b & 1) * matrix[b];
  return y;
}

template <Matrix kMatrix, int kBits>
LK_INLINE Sliced<kBits> Apply(const Sliced<kBits>& x) {
  Sliced<kBits> y = {};
  LK_UNROLL for (int i = 0; i < kBits * kBits; ++i) {
    if (kMatrix[i / kBits] >> (i % kBits) & 1) y.bit[i % kBits] ^= x.bit[i / kBits];
  }
  return y;
}

// In the AES field, g = 0x5c is a root of x^4 + x + 1, so it generates GF(16), and y = 0xa2 is a
// root of x^2 + x + g^3. The tower's basis is 1, g, g^2, g^3, and the same four times y.
constexpr Matrix kFromTower = {0x01, 0x5c, 0xe0, 0x50, 0xa2, 0x02, 0xb8, 0xdb};

constexpr Matrix kToTower = [] {
  Matrix inverse = {};
  for (int b = 0; b < 8; ++b) {
    while (Apply(kFromTower, inverse[b]) != 1 << b) ++inverse[b];
  }
  return inverse;
}();

// Leaves the tower and applies the linear part of the S-box's affine map (FIPS 197, 5.1.1).
constexpr Matrix kFromTowerAffine = [] {
  constexpr Matrix kAffine = {0x1f, 0x3e, 0x7c, 0xf8, 0xf1, 0xe3, 0xc7, 0x8f};
  Matrix product = {};
  for (int b = 0; b < 8; ++b) product[b] = Apply(kAffine, kFromTower[b]);
  return product;
}();

constexpr Matrix kSquare = {0x1, 0x4, 0x3, 0xc};                              // In GF(16).
constexpr Matrix kSquareTimesG3 = {0x8, 0x6, 0xb, 0xa};                       // In GF(16).
constexpr Matrix kDouble = {0x02, 0x04, 0x08, 0x10, 0x20, 0x40, 0x80, 0x1b};  // In the AES field.

LK_INLINE Nibbles operator*(const Nibbles& a, const Nibbles& b) {
  Plane p[7] = {};
  LK_UNROLL for (int i = 0; i < 16; ++i) p[i / 4 + i % 4] ^= a.bit[i / 4] & b.bit[i % 4];
  return {p[0] ^ p[4], p[1] ^ p[4] ^ p[5], p[2] ^ p[5] ^ p[6], p[3] ^ p[6]};
}

LK_INLINE Blocks SubBytes(const Blocks& s) {
  // 1 / (a y + b) = (a y + a + b) / norm, and 1 / norm = norm^14.
  const Blocks t = Apply<kToTower>(s);
  const Nibbles b = {t.bit[0], t.bit[1], t.bit[2], t.bit[3]};
  const Nibbles a = {t.bit[4], t.bit[5], t.bit[6], t.bit[7]};
  const Nibbles norm2 = Apply<kSquare>(Apply<kSquareTimesG3>(a) ^ (a ^ b) * b);
  const Nibbles norm4 = Apply<kSquare>(norm2);
  const Nibbles inverse = norm2 * norm4 * Apply<kSquare>(norm4);
  const Nibbles low = (a ^ b) * inverse;
  const Nibbles high = a * inverse;
  Blocks out = Apply<kFromTowerAffine>(Blocks{low.bit[0], low.bit[1], low.bit[2], low.bit[3],
                                              high.bit[0], high.bit[1], high.bit[2], high.bit[3]});
  LK_UNROLL for (int i = 0; i < 8; ++i) {
    if (0x63 >> i & 1) out.bit[i] = ~out.bit[i];
  }
  return out;
}

// Picks four of the eight columns of `a` and `b`.
template <int... kColumns>
LK_INLINE Blocks Pick(const Blocks& a, const Blocks& b) {
  Blocks out;
  LK_UNROLL for (int i = 0; i < 8; ++i) {
    out.bit[i] = __builtin_shufflevector(a.bit[i], b.bit[i], kColumns...);
  }
  return out;
}
Blocks Low32(const Blocks& a, const Blocks& b) { return Pick<0, 4, 1, 5>(a, b); }
Blocks High32(const Blocks& a, const Blocks& b) { return Pick<2, 6, 3, 7>(a, b); }
Blocks Low64(const Blocks& a, const Blocks& b) { return Pick<0, 1, 4, 5>(a, b); }
Blocks High64(const Blocks& a, const Blocks& b) { return Pick<2, 3, 6, 7>(a, b); }

[[gnu::noinline]] Blocks SubBytesAndShiftRows(const Blocks& in) {
  Blocks s = SubBytes(in);
  LK_UNROLL for (Plane& p : s.bit) {
    p ^= (p ^ __builtin_shufflevector(p, p, 1, 2, 3, 0)) & 0xff00ff00;
    p ^= (p ^ __builtin_shufflevector(p, p, 2, 3, 0, 1)) & 0xffff0000;
  }
  return s;
}

template <int kRows>
LK_INLINE Blocks RotateColumns(Blocks s) {
  LK_UNROLL for (Plane& p : s.bit) p = p >> (8 * kRows) | p << (32 - 8 * kRows);
  return s;
}

Blocks LastRound(const Blocks& s, const Blocks& key) { return SubBytesAndShiftRows(s) ^ key; }

[[gnu::noinline]] Blocks Round(const Blocks& in, const Blocks& key) {
  const Blocks s = SubBytesAndShiftRows(in);
  const Blocks next = RotateColumns<1>(s);
  const Blocks sum = s ^ next;
  return Apply<kDouble>(sum) ^ next ^ RotateColumns<2>(sum) ^ key;
}

// Turns eight blocks into eight planes, and back.
[[gnu::noinline]] void Transpose(Blocks& s) {
  constexpr uint32_t kMasks[] = {0x55555555, 0x33333333, 0x0f0f0f0f};
  LK_UNROLL for (int stage = 0; stage < 3; ++stage) {
    const int step = 1 << stage;
    LK_UNROLL for (int i = 0; i < 8; ++i) {
      if (i & step) continue;
      const Plane swapped = (s.bit[i] >> step ^ s.bit[i + step]) & kMasks[stage];
      s.bit[i + step] ^= swapped;
      s.bit[i] ^= swapped << step;
    }
  }
}

Blocks Load(const uint8_t* bytes, size_t stride) {
  Blocks s;
  for (size_t i = 0; i < kLanes; ++i) std::memcpy(&s.bit[i], bytes + i * stride, 16);
  Transpose(s);
  return s;
}

void Store(Blocks s, uint8_t* bytes, size_t stride) {
  Transpose(s);
  for (size_t i = 0; i < kLanes; ++i) std::memcpy(bytes + i * stride, &s.bit[i], 16);
}

constexpr Blocks Broadcast(const uint32_t* words) {
  Blocks s = {};
  for (int b = 0; b < 8; ++b) {
    s.bit[b] = (Plane{words[0], words[1], words[2], words[3]} >> b & 0x01010101) * 0xff;
  }
  return s;
}

Blocks Counters(const uint32_t* pieces) {
  Blocks s;
  for (size_t i = 0; i < kLanes; ++i) s.bit[i] = Plane{0, 0, 0, __builtin_bswap32(2 * pieces[i])};
  Transpose(s);
  return s;
}

#include "core/simd/aes_inl.h"

}  // namespace

constinit const AesKernel kAesPortable = NamedKernel("haraka-portable");

}  // namespace leafkeep::simd
