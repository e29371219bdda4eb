#include <utility>

#include "core/simd/keccak.h"
#include "core/simd/target.h"

LK_BEGIN_TARGET("avx2,bmi,bmi2,avx512f,avx512bw,avx512vl")
#include "core/simd/keccak_inl.h"

namespace leafkeep::simd {

constexpr HashKernel kShake128Avx512 = {"keccak-avx512", Absorb<Shake128>,
                                        Finish<Shake128, U64x8, U64x4>};
constexpr HashKernel kShake256Avx512 = {"keccak-avx512", Absorb<Shake256>,
                                        Finish<Shake256, U64x8, U64x4>};

}  // namespace leafkeep::simd
LK_END_TARGET
