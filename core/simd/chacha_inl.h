// ChaCha20's rounds, written once. A kernel file includes this in its unnamed namespace, after it
// has defined Words, a vector of 32-bit lanes that may alias, and RotateLeft<kBits>(Words).

#ifndef LEAFKEEP_CORE_SIMD_CHACHA_INL_H_
#define LEAFKEEP_CORE_SIMD_CHACHA_INL_H_

// One line of two quarter rounds.
template <int kBits>
LK_INLINE void Mix(Words (&sum)[2], const Words (&term)[2], Words (&rotated)[2]) {
  LK_UNROLL for (int i = 0; i < 2; ++i) sum[i] += term[i];
  LK_UNROLL for (int i = 0; i < 2; ++i) rotated[i] = RotateLeft<kBits>(rotated[i] ^ sum[i]);
}

// Quarter rounds `first` and `first + 1`, on columns (a slope of 0) or on diagonals (1).
LK_INLINE void TwoQuarterRounds(SlicedBlocks* x, size_t lane, int first, int slope) {
  const auto word = [&](int row, int i) { return 4 * row + (first + i + slope * row) % 4; };
  Words v[4][2];
  LK_UNROLL for (int n = 0; n < 8; ++n) {
    v[n / 2][n % 2] = *reinterpret_cast<Words*>(&x->words[word(n / 2, n % 2)][lane]);
  }
  Mix<16>(v[0], v[1], v[3]);
  Mix<12>(v[2], v[3], v[1]);
  Mix<8>(v[0], v[1], v[3]);
  Mix<7>(v[2], v[3], v[1]);
  LK_UNROLL for (int n = 0; n < 8; ++n) {
    *reinterpret_cast<Words*>(&x->words[word(n / 2, n % 2)][lane]) = v[n / 2][n % 2];
  }
  asm volatile("" : : "r"(x) : "memory");
}

// The state stays in memory, so that all lanes can take a round in turn. Sixteen registers would
// hold only one vector's state, whose rounds have to wait for each other.
inline void Blocks(const SlicedBlocks& states, SlicedBlocks* out) {
  constexpr size_t kLanes = sizeof(Words) / 4;
  const auto* const from = reinterpret_cast<const Words*>(&states);
  auto* const to = reinterpret_cast<Words*>(out);
  constexpr size_t kVectors = sizeof states / sizeof(Words);
  LK_UNROLL for (size_t i = 0; i < kVectors; ++i) to[i] = from[i];
  for (int round = 0; round < 20; round += 2) {
    LK_UNROLL for (int slope = 0; slope < 2; ++slope) {
      LK_UNROLL for (size_t lane = 0; lane < SlicedBlocks::kCount; lane += kLanes) {
        TwoQuarterRounds(out, lane, 0, slope);
        TwoQuarterRounds(out, lane, 2, slope);
      }
    }
  }
  LK_UNROLL for (size_t i = 0; i < kVectors; ++i) to[i] += from[i];
}

#endif  // LEAFKEEP_CORE_SIMD_CHACHA_INL_H_
