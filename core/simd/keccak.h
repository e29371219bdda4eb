// The kernels of SHAKE128 and SHAKE256 (FIPS 202).

#ifndef LEAFKEEP_CORE_SIMD_KECCAK_H_
#define LEAFKEEP_CORE_SIMD_KECCAK_H_

#include <cstddef>

#include "core/simd/hash_kernel.h"

namespace leafkeep::simd {

inline constexpr size_t kShake128Rate = 168;
inline constexpr size_t kShake256Rate = 136;

extern const HashKernel kShake128Portable, kShake128Avx2, kShake128Avx512, kShake128ArmSha3;
extern const HashKernel kShake256Portable, kShake256Avx2, kShake256Avx512, kShake256ArmSha3;

}  // namespace leafkeep::simd

#endif  // LEAFKEEP_CORE_SIMD_KECCAK_H_
