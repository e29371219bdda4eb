// The arithmetic that the SWIFFT kernels share. A kernel file includes this in its unnamed
// namespace, after it has defined Lanes, a vector of signed 16-bit lanes.
//
// Each lane holds one row of the same input, so that a single hash fills the vectors. A row is a
// polynomial with coefficients 0 and 1, to be evaluated at w^(2i + 1), where w = 42 and i < 64.
// Write i = s + 8j and each exponent as d + 8m. Since w^16 = 4 and w^128 = 1,
//
//   y[s + 8j] = sum over d of 4^(jd) x[s][d],
//   x[s][d]   = sum over m of Weight(s, d, m) * (coefficient d + 8m).
//
// The second sum is linear in eight bits, and the first is a transform that needs only shifts.
// Coefficient d + 8m is bit d / 4 + 2m of the row's 16-bit word d % 4.

#ifndef LEAFKEEP_CORE_SIMD_SWIFFT_INL_H_
#define LEAFKEEP_CORE_SIMD_SWIFFT_INL_H_

inline constexpr int kModulus = 257;

constexpr int Weight(int s, int d, int m) {
  int power = 1;
  for (int e = (2 * s + 1) * (d + 8 * m) % 128; e > 0; --e) power = power * 42 % kModulus;
  return power;
}

// Congruent to x, because 256 = -1. Its size is at most 255 + |x| / 256, rounded up.
LK_INLINE Lanes Fold(Lanes x) { return (x & 255) - (x >> 8); }

// y[j] is the sum over d of 4^(jd) x[d]. With every |x[d]| <= 1,275, and no two further apart than
// that, no value here exceeds 24,000.
LK_INLINE void Transform(const Lanes (&x)[8], Lanes (&y)[8]) {
  const Lanes sum04 = x[0] + x[4];
  const Lanes sum15 = x[1] + x[5];
  const Lanes sum26 = x[2] + x[6];
  const Lanes sum37 = x[3] + x[7];
  const Lanes diff04 = x[0] - x[4];
  const Lanes diff15 = x[1] - x[5];
  const Lanes diff26 = x[2] - x[6];
  const Lanes diff37 = x[3] - x[7];
  const Lanes even[4] = {sum04 + sum26, diff04 + (diff26 << 4), sum04 - sum26,
                         diff04 - (diff26 << 4)};
  const Lanes odd[4] = {sum15 + sum37, Fold(diff15 + (diff37 << 4)) << 2, Fold(sum15 - sum37) << 4,
                        Fold((diff15 << 4) + diff37) << 2};
  LK_UNROLL for (int j = 0; j < 4; ++j) {
    y[j] = even[j] + odd[j];
    y[j + 4] = even[j] - odd[j];
  }
}

// Takes any |z| <= 2,500 to its residue, 0 to 256.
LK_INLINE Lanes Canonical(Lanes z) {
  const Lanes folded = Fold(z + 10 * kModulus);  // -19 to 255.
  return folded + (folded >> 15 & kModulus);
}

#endif  // LEAFKEEP_CORE_SIMD_SWIFFT_INL_H_
