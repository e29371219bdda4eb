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
#include <utility>

#include "core/simd/hash_kernel.h"
#include "core/simd/target.h"

namespace leafkeep::simd {
namespace {  // NOLINT(cert-dcl59-cpp, google-build-namespaces, misc-anonymous-namespace-in-header)

using U32x4 [[gnu::vector_size(16)]] = uint32_t;
using U64x2 [[gnu::vector_size(16)]] = uint64_t;
using U32x8 [[gnu::vector_size(32)]] = uint32_t;
using U64x4 [[gnu::vector_size(32)]] = uint64_t;
using U32x16 [[gnu::vector_size(64)]] = uint32_t;
using U64x8 [[gnu::vector_size(64)]] = uint64_t;

template <typename V>
constexpr bool kIsVector = sizeof(V) >= 16;
template <typename V>
constexpr int kWordSize = sizeof(V);
template <typename V>
  requires kIsVector<V>
constexpr int kWordSize<V> = sizeof(V{}[0]);
template <typename V>
constexpr size_t kLanes = sizeof(V) / kWordSize<V>;
// Shuffles are cheap only within each 16-byte part of a vector, which holds this many words.
template <typename V>
constexpr size_t kSide = 16 / kWordSize<V>;

// Byte i of each word becomes its byte (kFirst + kStep * i) mod the word size.
template <int kFirst, int kStep, typename V, int... kI>
LK_INLINE V ShuffleBytes(V x, std::integer_sequence<int, kI...> /*bytes*/) {
  using Bytes [[gnu::vector_size(sizeof(V))]] = uint8_t;
  constexpr int kLow = kWordSize<V> - 1;
  return V(__builtin_shufflevector(Bytes(x), Bytes(x),
                                   ((kI & ~kLow) | ((kFirst + kStep * kI) & kLow))...));
}
template <int kFirst, int kStep, typename V>
LK_INLINE V ShuffleBytes(V x) {
  return ShuffleBytes<kFirst, kStep>(x, std::make_integer_sequence<int, sizeof(V)>());
}

// AVX2 has no rotation, but can shuffle bytes.
template <int kCount, typename V>
LK_INLINE V Rotl(V x) {
  if constexpr (kCount == 0) {
    return x;
  } else if constexpr (sizeof(V) == 32 && kCount % 8 == 0) {
    return ShuffleBytes<-kCount / 8, 1>(x);
  } else if constexpr (sizeof(V) == 32 && kCount == 1) {
    return (x + x) | x >> (8 * kWordSize<V> - 1);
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

// In each part, takes words in turn from the low (kHalf = 0) or high halves of `a` and `b`.
template <size_t kHalf, typename V, size_t... kI>
LK_INLINE V Interleave(V a, V b, std::index_sequence<kI...> /*lanes*/) {
  constexpr size_t kN = kSide<V>;
  return __builtin_shufflevector(
      a, b, (kI / kN * kN + (kHalf * kN + kI % kN) / 2 + kI % 2 * kLanes<V>)...);
}

// Transposes the square of words in the first parts of v[0], v[1], ..., and so for each other part.
template <typename V>
LK_INLINE void TransposeParts(V* v) {
  constexpr auto kEach = std::make_index_sequence<kLanes<V>>();
  constexpr size_t kHalf = kSide<V> / 2;
  LK_UNROLL for (size_t pass = 0; pass < kHalf; ++pass) {
    V in[kSide<V>];
    LK_UNROLL for (size_t i = 0; i < kSide<V>; ++i) in[i] = v[i];
    LK_UNROLL for (size_t i = 0; i < kHalf; ++i) {
      v[2 * i] = Interleave<0>(in[i], in[i + kHalf], kEach);
      v[2 * i + 1] = Interleave<1>(in[i], in[i + kHalf], kEach);
    }
  }
}

// Joins the 16 bytes at `offset` of rows[0], rows[kStep], rows[2 * kStep], ...
template <size_t kSize, size_t kStep>
LK_INLINE auto LoadParts(const uint8_t* const* rows, size_t offset) {
  if constexpr (kSize == 16) {
    U64x2 part;
    __builtin_memcpy(&part, rows[0] + offset, 16);
    return part;
  } else {
    const auto low = LoadParts<kSize / 2, kStep>(rows, offset);
    const auto high = LoadParts<kSize / 2, kStep>(rows + kSize / 32 * kStep, offset);
    if constexpr (kSize == 32) {
      return __builtin_shufflevector(low, high, 0, 1, 2, 3);
    } else {
      return __builtin_shufflevector(low, high, 0, 1, 2, 3, 4, 5, 6, 7);
    }
  }
}

// Reads the block at `offset` of each lane's row.
template <typename P, typename V>
LK_INLINE void LoadBlock(const uint8_t* const* rows, size_t offset, V* block) {
  if constexpr (kIsVector<V>) {
    constexpr size_t kN = kSide<V>;
    LK_UNROLL for (size_t next = 0; next < P::kBlockWords; next += kN) {
      // The last square of an odd block overlaps the one before.
      const size_t word = next + kN <= P::kBlockWords ? next : P::kBlockWords - kN;
      V square[kN];
      LK_UNROLL for (size_t i = 0; i < kN; ++i) {
        square[i] = Ordered<P>(V(LoadParts<sizeof(V), kN>(rows + i, offset + word * kWordSize<V>)));
      }
      TransposeParts(square);
      LK_UNROLL for (size_t i = 0; i < kN; ++i) block[word + i] = square[i];
    }
  } else {
    __builtin_memcpy(block, rows[0] + offset, P::kBlockWords * sizeof(V));
    LK_UNROLL for (size_t i = 0; i < P::kBlockWords; ++i) block[i] = Ordered<P>(block[i]);
  }
}

// The reverse of LoadParts. Of each part, it writes only 8 bytes if there is no room for more.
template <size_t kStep, typename V>
LK_INLINE void StoreParts(V x, uint8_t* const* rows, size_t offset, size_t room) {
  if constexpr (sizeof x == 64) {
    const auto words = U64x8(x);
    StoreParts<kStep>(__builtin_shufflevector(words, words, 0, 1, 2, 3), rows, offset, room);
    StoreParts<kStep>(__builtin_shufflevector(words, words, 4, 5, 6, 7), rows + 2 * kStep, offset,
                      room);
  } else if constexpr (sizeof x == 32) {
    const auto words = U64x4(x);
    StoreParts<kStep>(__builtin_shufflevector(words, words, 0, 1), rows, offset, room);
    StoreParts<kStep>(__builtin_shufflevector(words, words, 2, 3), rows + kStep, offset, room);
  } else if (room >= 16) {
    __builtin_memcpy(rows[0] + offset, &x, 16);
  } else {
    __builtin_memcpy(rows[0] + offset, &x, 8);
  }
}

template <typename P, typename V>
LK_INLINE void StoreDigests(const V* state, uint8_t* const* digests, size_t size) {
  if constexpr (kIsVector<V>) {
    constexpr size_t kN = kSide<V>;
    for (size_t offset = 0; offset < size; offset += 16, state += kN) {
      V square[kN];
      LK_UNROLL for (size_t i = 0; i < kN; ++i) square[i] = Ordered<P>(state[i]);
      TransposeParts(square);
      LK_UNROLL for (size_t i = 0; i < kN; ++i) {
        StoreParts<kN>(square[i], digests + i, offset, size - offset);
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

template <typename P, typename Word>
LK_INLINE void FinishRows(const Word* start, const HashJob& job, size_t row) {
  for (; row < job.count; ++row) FinishGroup<P, Word>(start, job, row);
}

// Hashes the rows from `row` on, in V until the next type can take the rest in one go.
template <typename P, typename V, typename Next, typename... Rest>
LK_INLINE void FinishRows(const typename P::Word* start, const HashJob& job, size_t row) {
  for (; row + kLanes<Next> < job.count; row += kLanes<V>) FinishGroup<P, V>(start, job, row);
  FinishRows<P, Next, Rest...>(start, job, row);
}

// The vectors go from the widest to the narrowest. A portable kernel has none.
template <typename P, typename... Vectors>
void Finish(const void* state, const HashJob& job) {
  typename P::Word start[P::kStateWords];
  __builtin_memcpy(start, state, sizeof start);
  FinishRows<P, Vectors..., typename P::Word>(start, job, 0);
}

}  // namespace
}  // namespace leafkeep::simd

#endif  // LEAFKEEP_CORE_SIMD_LANES_INL_H_
