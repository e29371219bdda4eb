#include <utility>

#include "core/simd/keccak.h"
#include "core/simd/target.h"

LK_BEGIN_TARGET("avx2,bmi,bmi2")
#include "core/simd/keccak_inl.h"

namespace leafkeep::simd {

constexpr HashKernel kShake128Avx2 = {"keccak-avx2", Absorb<Shake128>, Finish<Shake128, U64x4>};
constexpr HashKernel kShake256Avx2 = {"keccak-avx2", Absorb<Shake256>, Finish<Shake256, U64x4>};

}  // namespace leafkeep::simd
LK_END_TARGET
