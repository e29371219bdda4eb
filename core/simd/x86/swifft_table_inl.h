// The look-ups of the x86 SWIFFT kernels. A kernel file includes this after swifft_inl.h, and after
// it has defined Unsigned, which is Lanes without a sign.

#ifndef LEAFKEEP_CORE_SIMD_X86_SWIFFT_TABLE_INL_H_
#define LEAFKEEP_CORE_SIMD_X86_SWIFFT_TABLE_INL_H_

// Each 32 bytes of a vector serve one s: the first `first_s`, and the second, if any, that plus 4.
//
// The weights of m = 2, 3, 6, 7 are those of m = 0, 1, 4, 5 times 4, -4 or the inverse of either.
// So one table serves both nibbles n and n' of a lane's bits:
//
//   x[s][d] = factors[0] * entries[d][n] + factors[1] * entries[d][n'].
//
// A byte cannot hold the residue 256, so all entries get the least offset that avoids it. The
// transform cancels that, except in y[0], which is too large by `excess`.
struct alignas(Lanes) Table {
  constexpr explicit Table(int first_s) {
    for (int half = 0; half < int{sizeof(Lanes) / 32}; ++half) Fill(32 * half, first_s + 4 * half);
  }

  constexpr void Fill(int start, int s) {
    const int ratio = Weight(s, 0, 2);
    const bool small = ratio == 4 || ratio == kModulus - 4;
    const int low = small ? 1 : 4;
    const int high = (low * ratio + 4) % kModulus - 4;
    const int inverse_of_low = small ? 1 : 193;

    int values[8][16] = {};
    bool taken[kModulus] = {};
    for (int i = 0; i < 128; ++i) {
      constexpr int kMOfBit[4] = {0, 4, 1, 5};
      int& value = values[i / 16][i % 16];
      for (int bit = 0; bit < 4; ++bit) value += (i >> bit & 1) * Weight(s, i / 16, kMOfBit[bit]);
      value = value * inverse_of_low % kModulus;
      taken[value] = true;
    }
    int offset = 0;
    while (taken[256 - offset]) ++offset;
    for (int i = start; i < start + 32; ++i) {
      for (int d = 0; d < 8; ++d) entries[d][i] = (values[d][i % 16] + offset) % kModulus;
      factors[i] = static_cast<int8_t>(i % 2 == 0 ? low : high);
      excess[i / 2] = static_cast<int16_t>(8 * offset * (low + high) % kModulus);
    }
  }

  int16_t excess[sizeof(Lanes) / 2] = {};
  uint8_t entries[8][sizeof(Lanes)] = {};
  int8_t factors[sizeof(Lanes)] = {};
};

// Orders the bits of a row's word d, so that the low nibbles of its bytes are the two for d, and
// the high ones those for d + 4. The even bits go to the low byte, and then the middle nibbles
// swap.
LK_INLINE Unsigned GroupBits(Unsigned word) {
  Unsigned moved = (word ^ word >> 7) & 0x00aa;
  word ^= moved ^ moved << 7;
  moved = (word ^ word >> 4) & 0x00f0;
  return word ^ moved ^ moved << 4;
}

#endif  // LEAFKEEP_CORE_SIMD_X86_SWIFFT_TABLE_INL_H_
