// Turns a compression function, written once over a lane type, into the two halves of a
// HashKernel. A lane type is a word (one hash at a time) or a vector of words (word i of several).
// Include this inside the target region, if there is one.
//
// A primitive P has:
//   using Word = uint32_t or uint64_t;
//   static constexpr bool kBigEndian;
//   static constexpr size_t kStateWords, kBlockWords;
//   template <typename V> static void Compress(V* state, V* block);  // May overwrite the block.
// The digest is the start of the state, after P::Finalize(V* state) if there is one.

#ifndef LEAFKEEP_CORE_SIMD_LANES_INL_H_
#define LEAFKEEP_CORE_SIMD_LANES_INL_H_

#include <cstddef>
#include <cstdint>

#include "core/simd/hash_kernel.h"
#include "core/simd/target.h"

namespace leafkeep::simd {
namespace {  // NOLINT(cert-dcl59-cpp, google-build-namespaces, misc-anonymous-namespace-in-header)

using U8x32 [[gnu::vector_size(32)]] = uint8_t;
using U32x8 [[gnu::vector_size(32)]] = uint32_t;
using U64x4 [[gnu::vector_size(32)]] = uint64_t;
using U64x2 [[gnu::vector_size(16)]] = uint64_t;

template <typename V>
constexpr bool kIsVector = sizeof(V) == 32;
template <typename V>
constexpr int kWordSize = sizeof(V);
template <>
inline constexpr int kWordSize<U32x8> = 4;
template <>
inline constexpr int kWordSize<U64x4> = 8;
template <typename V>
constexpr size_t kLanes = sizeof(V) / kWordSize<V>;

// Byte i of each word becomes its byte (kFirst + kStep * i) mod the word size.
template <int kFirst, int kStep, typename V>
LK_INLINE V ShuffleBytes(V x) {
  constexpr int kLow = kWordSize<V> - 1;
#define LK_BYTE(i) (((i) & ~kLow) | ((kFirst + kStep * (i)) & kLow))
#define LK_WORD(i) LK_BYTE(i), LK_BYTE((i) + 1), LK_BYTE((i) + 2), LK_BYTE((i) + 3)
  return V(__builtin_shufflevector(U8x32(x), U8x32(x), LK_WORD(0), LK_WORD(4), LK_WORD(8),
                                   LK_WORD(12), LK_WORD(16), LK_WORD(20), LK_WORD(24),
                                   LK_WORD(28)));
#undef LK_WORD
#undef LK_BYTE
}

template <int kCount, typename V>
LK_INLINE V Rotl(V x) {
  if constexpr (kCount == 0) {
    return x;
  } else if constexpr (kIsVector<V> && kCount % 8 == 0) {
    return ShuffleBytes<-kCount / 8, 1>(x);
  } else {
    return x << kCount | x >> (8 * kWordSize<V> - kCount);
  }
}
template <int kCount, typename V>
LK_INLINE V Rotr(V x) {
  return Rotl<8 * kWordSize<V> - kCount>(x);
}

// Converts between the processor's byte order and P's.
template <typename P, typename V>
LK_INLINE V Ordered(V x) {
  if constexpr (!P::kBigEndian) {
    return x;
  } else if constexpr (kIsVector<V>) {
    return ShuffleBytes<-1, -1>(x);
  } else if constexpr (sizeof x == 4) {
    return __builtin_bswap32(x);
  } else {
    return __builtin_bswap64(x);
  }
}

// Transposes the square of words in the low halves of v[0], v[1], ..., and that in the high halves.
template <typename V>
LK_INLINE void TransposeHalves(V* v) {
  if constexpr (kLanes<V> == 4) {
    const V low = __builtin_shufflevector(v[0], v[1], 0, 4, 2, 6);
    v[1] = __builtin_shufflevector(v[0], v[1], 1, 5, 3, 7);
    v[0] = low;
  } else {
    LK_UNROLL for (int pass = 0; pass < 2; ++pass) {
      const V in[4] = {v[0], v[1], v[2], v[3]};
      LK_UNROLL for (int i = 0; i < 2; ++i) {
        v[2 * i] = __builtin_shufflevector(in[i], in[i + 2], 0, 8, 1, 9, 4, 12, 5, 13);
        v[2 * i + 1] = __builtin_shufflevector(in[i], in[i + 2], 2, 10, 3, 11, 6, 14, 7, 15);
      }
    }
  }
}

// Reads the block at `offset` of each lane's row.
template <typename P, typename V>
LK_INLINE void LoadBlock(const uint8_t* const* rows, size_t offset, V* block) {
  if constexpr (kIsVector<V>) {
    constexpr size_t kSide = kLanes<V> / 2;
    LK_UNROLL for (size_t next = 0; next < P::kBlockWords; next += kSide) {
      // The last square of an odd block overlaps the one before.
      const size_t word = next + kSide <= P::kBlockWords ? next : P::kBlockWords - kSide;
      V square[kSide];
      LK_UNROLL for (size_t i = 0; i < kSide; ++i) {
        U64x2 low;
        U64x2 high;
        __builtin_memcpy(&low, rows[i] + offset + word * kWordSize<V>, 16);
        __builtin_memcpy(&high, rows[i + kSide] + offset + word * kWordSize<V>, 16);
        square[i] = Ordered<P>(V(__builtin_shufflevector(low, high, 0, 1, 2, 3)));
      }
      TransposeHalves(square);
      LK_UNROLL for (size_t i = 0; i < kSide; ++i) block[word + i] = square[i];
    }
  } else {
    __builtin_memcpy(block, rows[0] + offset, P::kBlockWords * sizeof(V));
    LK_UNROLL for (size_t i = 0; i < P::kBlockWords; ++i) block[i] = Ordered<P>(block[i]);
  }
}

// Writes 16 bytes, or 8 if there is no room for more.
LK_INLINE void StoreUpTo16(U64x2 bytes, uint8_t* out, size_t room) {
  if (room >= 16) {
    __builtin_memcpy(out, &bytes, 16);
  } else {
    __builtin_memcpy(out, &bytes, 8);
  }
}

template <typename P, typename V>
LK_INLINE void StoreDigests(const V* state, uint8_t* const* digests, size_t size) {
  if constexpr (kIsVector<V>) {
    constexpr size_t kSide = kLanes<V> / 2;
    for (size_t offset = 0; offset < size; offset += 16, state += kSide) {
      V square[kSide];
      LK_UNROLL for (size_t i = 0; i < kSide; ++i) square[i] = Ordered<P>(state[i]);
      TransposeHalves(square);
      LK_UNROLL for (size_t i = 0; i < kSide; ++i) {
        const auto both = U64x4(square[i]);
        StoreUpTo16(__builtin_shufflevector(both, both, 0, 1), digests[i] + offset, size - offset);
        StoreUpTo16(__builtin_shufflevector(both, both, 2, 3), digests[i + kSide] + offset,
                    size - offset);
      }
    }
  } else {
    for (size_t offset = 0; offset < size; offset += sizeof(V)) {
      const V word = Ordered<P>(*state++);
      __builtin_memcpy(digests[0] + offset, &word, sizeof word);
    }
  }
}

template <typename P, typename V>
LK_INLINE void CompressRows(V* state, const uint8_t* const* rows, size_t size) {
  for (size_t offset = 0; offset < size; offset += P::kBlockWords * kWordSize<V>) {
    V block[P::kBlockWords];
    LoadBlock<P>(rows, offset, block);
    P::Compress(state, block);
  }
}

template <typename P>
void Absorb(void* state, const uint8_t* blocks, size_t size) {
  typename P::Word words[P::kStateWords];
  __builtin_memcpy(words, state, sizeof words);
  CompressRows<P>(words, &blocks, size);
  __builtin_memcpy(state, words, sizeof words);
}

// Hashes one row in each lane, from row `first` on. Lanes past the last row repeat it.
template <typename P, typename V>
LK_INLINE void FinishGroup(const typename P::Word* start, const HashJob& job, size_t first) {
  const uint8_t* rows[kLanes<V>];
  uint8_t* digests[kLanes<V>];
  LK_UNROLL for (size_t lane = 0; lane < kLanes<V>; ++lane) {
    const size_t row = first + lane < job.count ? first + lane : job.count - 1;
    rows[lane] = job.in + row * job.in_size;
    digests[lane] = job.out + row * job.out_stride;
  }
  V state[P::kStateWords];
  LK_UNROLL for (size_t i = 0; i < P::kStateWords; ++i) state[i] = V{} + start[i];
  CompressRows<P>(state, rows, job.in_size);
  if constexpr (requires { P::Finalize(state); }) P::Finalize(state);
  StoreDigests<P>(state, digests, job.out_size);
}

template <typename P, typename V = P::Word>
void Finish(const void* state, const HashJob& job) {
  typename P::Word start[P::kStateWords];
  __builtin_memcpy(start, state, sizeof start);
  size_t row = 0;
  if constexpr (kIsVector<V>) {
    // A vector that is a quarter full is slower than its rows taken one by one.
    for (; row + kLanes<V> / 4 < job.count; row += kLanes<V>) FinishGroup<P, V>(start, job, row);
  }
  for (; row < job.count; ++row) FinishGroup<P, typename P::Word>(start, job, row);
}

}  // namespace
}  // namespace leafkeep::simd

#endif  // LEAFKEEP_CORE_SIMD_LANES_INL_H_
