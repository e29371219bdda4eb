#include <utility>

#include "core/simd/sha2.h"
#include "core/simd/target.h"

LK_BEGIN_TARGET("avx2,bmi,bmi2")
#include "core/simd/sha2_inl.h"

namespace leafkeep::simd {

constexpr HashKernel kSha256Avx2 = {"sha256-avx2", Absorb<Sha256>, Finish<Sha256, U32x8>};
constexpr HashKernel kSha512Avx2 = {"sha512-avx2", Absorb<Sha512>, Finish<Sha512, U64x4>};

}  // namespace leafkeep::simd
LK_END_TARGET
