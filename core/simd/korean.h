// Kernels for LSH, and for Tandem-DM over CHAM and LEA.

#ifndef LEAFKEEP_CORE_SIMD_KOREAN_H_
#define LEAFKEEP_CORE_SIMD_KOREAN_H_

#include "core/simd/hash_kernel.h"

namespace leafkeep::simd {

extern const HashKernel kLsh256Portable, kLsh256Avx2, kLsh256Avx512;
extern const HashKernel kLsh512Portable, kLsh512Avx2, kLsh512Avx512;
extern const HashKernel kTdmChamPortable, kTdmChamAvx2, kTdmChamAvx512;
extern const HashKernel kTdmLeaPortable, kTdmLeaAvx2, kTdmLeaAvx512;

}  // namespace leafkeep::simd

#endif  // LEAFKEEP_CORE_SIMD_KOREAN_H_
