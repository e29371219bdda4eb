#include <utility>

#include "core/simd/korean.h"
#include "core/simd/target.h"

LK_BEGIN_TARGET("avx2,bmi,bmi2")
#include "core/simd/cham_inl.h"
#include "core/simd/lea_inl.h"
#include "core/simd/lsh_inl.h"
#include "core/simd/tandem_dm_inl.h"

namespace leafkeep::simd {

constexpr HashKernel kLsh256Avx2 = {"lsh256-avx2", Absorb<Lsh256>, Finish<Lsh256, U32x8>};
constexpr HashKernel kLsh512Avx2 = {"lsh512-avx2", Absorb<Lsh512>, Finish<Lsh512, U64x4>};
constexpr HashKernel kTdmChamAvx2 = {"cham-avx2", Absorb<TandemDm<Cham>>,
                                     Finish<TandemDm<Cham>, U32x8>};
constexpr HashKernel kTdmLeaAvx2 = {"lea-avx2", Absorb<TandemDm<Lea>>,
                                    Finish<TandemDm<Lea>, U32x8>};

}  // namespace leafkeep::simd
LK_END_TARGET
