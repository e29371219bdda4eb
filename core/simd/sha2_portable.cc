#include "core/simd/sha2.h"
#include "core/simd/sha2_inl.h"

namespace leafkeep::simd {

constexpr HashKernel kSha256Portable = {"sha256-portable", Absorb<Sha256>, Finish<Sha256>};
constexpr HashKernel kSha512Portable = {"sha512-portable", Absorb<Sha512>, Finish<Sha512>};

}  // namespace leafkeep::simd
