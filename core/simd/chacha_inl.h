// ChaCha20's rounds, written once. A kernel file includes this in its unnamed namespace, after it
// has defined Words, a vector of 32-bit lanes that may alias, and RotateLeft<kBits>(Words).

#ifndef LEAFKEEP_CORE_SIMD_CHACHA_INL_H_
#define LEAFKEEP_CORE_SIMD_CHACHA_INL_H_

LK_INLINE void QuarterRound(Words& a, Words& b, Words& c, Words& d) {
  d = RotateLeft<16>(d ^ (a += b));
  b = RotateLeft<12>(b ^ (c += d));
  d = RotateLeft<8>(d ^ (a += b));
  b = RotateLeft<7>(b ^ (c += d));
}

inline void Blocks(const SlicedBlocks& states, SlicedBlocks* out) {
  for (size_t first = 0; first < SlicedBlocks::kCount; first += sizeof(Words) / 4) {
    Words x[16];
    LK_UNROLL for (int w = 0; w < 16; ++w) {
      x[w] = *reinterpret_cast<const Words*>(&states.words[w][first]);
    }
    for (int round = 0; round < 20; round += 2) {
      LK_UNROLL for (int i = 0; i < 4; ++i) QuarterRound(x[i], x[4 + i], x[8 + i], x[12 + i]);
      LK_UNROLL for (int i = 0; i < 4; ++i) {
        QuarterRound(x[i], x[4 + (i + 1) % 4], x[8 + (i + 2) % 4], x[12 + (i + 3) % 4]);
      }
    }
    LK_UNROLL for (int w = 0; w < 16; ++w) {
      *reinterpret_cast<Words*>(&out->words[w][first]) =
          x[w] + *reinterpret_cast<const Words*>(&states.words[w][first]);
    }
  }
}

#endif  // LEAFKEEP_CORE_SIMD_CHACHA_INL_H_
