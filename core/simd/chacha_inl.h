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

constexpr size_t kLanes = sizeof(Words) / 4;

// The quarter round that starts at word `first`, for the vector that starts at `lane`.
struct Quarter {
  int first;
  size_t lane;
};

// Runs two of them, on columns (a slope of 0) or on diagonals (1).
LK_INLINE void TwoQuarters(const SlicedBlocks& from, const Quarter (&quarters)[2], int slope,
                           const SlicedBlocks* addend, SlicedBlocks* to) {
  const auto at = [&](int n) {
    const Quarter quarter = quarters[n % 2];
    const size_t word = 4 * (n / 2) + (quarter.first + slope * (n / 2)) % 4;
    return (word * SlicedBlocks::kCount + quarter.lane) / kLanes;
  };
  Words v[4][2];
  LK_UNROLL for (int n = 0; n < 8; ++n) v[n / 2][n % 2] =
      reinterpret_cast<const Words*>(&from)[at(n)];
  Mix<16>(v[0], v[1], v[3]);
  Mix<12>(v[2], v[3], v[1]);
  Mix<8>(v[0], v[1], v[3]);
  Mix<7>(v[2], v[3], v[1]);
  LK_UNROLL for (int n = 0; n < 8; ++n) {
    if (addend != nullptr) v[n / 2][n % 2] += reinterpret_cast<const Words*>(addend)[at(n)];
    reinterpret_cast<Words*>(to)[at(n)] = v[n / 2][n % 2];
  }
  asm volatile("" : : "r"(to) : "memory");
}

// The state stays in memory, so that all lanes can take a round in turn. Sixteen registers would
// hold only one vector's state, whose rounds have to wait for each other.
LK_INLINE void Round(const SlicedBlocks& from, int slope, const SlicedBlocks* addend,
                     SlicedBlocks* to) {
  LK_UNROLL for (size_t lane = 0; lane < SlicedBlocks::kCount; lane += kLanes) {
    TwoQuarters(from, {{0, lane}, {1, lane}}, slope, addend, to);
    TwoQuarters(from, {{2, lane}, {3, lane}}, slope, addend, to);
  }
}

// All but the first round, of which `begun` is the result.
[[gnu::noinline]] inline void Finish(const SlicedBlocks& states, const SlicedBlocks& begun,
                                     SlicedBlocks* out) {
  const SlicedBlocks* from = &begun;
  for (int round = 1; round < 19; round += 2, from = out) {
    Round(*from, 1, nullptr, out);
    Round(*out, 0, nullptr, out);
  }
  Round(*out, 1, &states, out);
}

inline void Blocks(const SlicedBlocks& states, SlicedBlocks* out) {
  Round(states, 0, nullptr, out);
  Finish(states, *out, out);
}

// In the first round, the last word reaches only the last column.
inline void Series(SlicedBlocks* states, const uint32_t* last_words, size_t count,
                   SlicedBlocks* out) {
  SlicedBlocks begun;
  Round(*states, 0, nullptr, &begun);
  for (size_t i = 0; i < count; ++i) {
    LK_UNROLL for (size_t lane = 0; lane < SlicedBlocks::kCount; lane += 2 * kLanes) {
      auto* const last = reinterpret_cast<Words*>(&states->words[15][lane]);
      last[0] = last[1] = Words{} + last_words[i];
      TwoQuarters(*states, {{3, lane}, {3, lane + kLanes}}, 0, nullptr, &begun);
    }
    Finish(*states, begun, out + i);
  }
}

#endif  // LEAFKEEP_CORE_SIMD_CHACHA_INL_H_
