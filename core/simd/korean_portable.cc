#include "core/simd/cham_inl.h"
#include "core/simd/korean.h"
#include "core/simd/lea_inl.h"
#include "core/simd/lsh_inl.h"
#include "core/simd/tandem_dm_inl.h"

namespace leafkeep::simd {

constexpr HashKernel kLsh256Portable = {"lsh256-portable", Absorb<Lsh256>, Finish<Lsh256>};
constexpr HashKernel kLsh512Portable = {"lsh512-portable", Absorb<Lsh512>, Finish<Lsh512>};
constexpr HashKernel kTdmChamPortable = {"cham-portable", Absorb<TandemDm<Cham>>,
                                         Finish<TandemDm<Cham>>};
constexpr HashKernel kTdmLeaPortable = {"lea-portable", Absorb<TandemDm<Lea>>,
                                        Finish<TandemDm<Lea>>};

}  // namespace leafkeep::simd
