#include <utility>

#include "core/simd/sha2.h"
#include "core/simd/target.h"

LK_BEGIN_TARGET("avx2,bmi,bmi2,avx512f,avx512bw,avx512vl")
#include "core/simd/sha2_inl.h"

namespace leafkeep::simd {

constexpr HashKernel kSha256Avx512 = {"sha256-avx512", Absorb<Sha256>,
                                      Finish<Sha256, U32x16, U32x8>};
constexpr HashKernel kSha512Avx512 = {"sha512-avx512", Absorb<Sha512>,
                                      Finish<Sha512, U64x8, U64x4>};

}  // namespace leafkeep::simd
LK_END_TARGET
