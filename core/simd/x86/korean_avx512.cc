#include <utility>

#include "core/simd/korean.h"
#include "core/simd/target.h"

LK_BEGIN_TARGET("avx2,bmi,bmi2,avx512f,avx512bw,avx512vl")
#include "core/simd/cham_inl.h"
#include "core/simd/lea_inl.h"
#include "core/simd/lsh_inl.h"
#include "core/simd/tandem_dm_inl.h"

namespace leafkeep::simd {

constexpr HashKernel kLsh256Avx512 = {"lsh256-avx512", Absorb<Lsh256>,
                                      Finish<Lsh256, U32x16, U32x8>};
constexpr HashKernel kLsh512Avx512 = {"lsh512-avx512", Absorb<Lsh512>,
                                      Finish<Lsh512, U64x8, U64x4>};
constexpr HashKernel kTdmChamAvx512 = {"cham-avx512", Absorb<TandemDm<Cham>>,
                                       Finish<TandemDm<Cham>, U32x16, U32x8>};
constexpr HashKernel kTdmLeaAvx512 = {"lea-avx512", Absorb<TandemDm<Lea>>,
                                      Finish<TandemDm<Lea>, U32x16, U32x8>};

}  // namespace leafkeep::simd
LK_END_TARGET
