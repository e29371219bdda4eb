// Keccak on sixteen rows at once, bit-sliced, for AVX2. That takes three instructions to rotate a
// 64-bit word, which makes two fifths of a round. Here a rotation is one shuffle of bytes.

#ifndef LEAFKEEP_CORE_SIMD_X86_KECCAK_SLICED_H_
#define LEAFKEEP_CORE_SIMD_X86_KECCAK_SLICED_H_

#include <cstddef>
#include <cstdint>

#include "core/simd/hash_kernel.h"

namespace leafkeep::simd {

inline constexpr size_t kSlicedRows = 16;

// HashKernel::finish for that many rows from `first` on, or as many as the job has left.
void FinishSliced(size_t rate, const uint64_t* start, const HashJob& job, size_t first);

}  // namespace leafkeep::simd

#endif  // LEAFKEEP_CORE_SIMD_X86_KECCAK_SLICED_H_
