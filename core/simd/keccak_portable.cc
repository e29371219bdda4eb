#include "core/simd/keccak.h"
#include "core/simd/keccak_inl.h"

namespace leafkeep::simd {

constexpr HashKernel kShake128Portable = {"keccak-portable", Absorb<Shake128>, Finish<Shake128>};
constexpr HashKernel kShake256Portable = {"keccak-portable", Absorb<Shake256>, Finish<Shake256>};

}  // namespace leafkeep::simd
