// SHA-256 over four lanes, for a processor without the SHA2 extension, such as a Raspberry Pi 4's.

#include "core/simd/sha2.h"
#include "core/simd/sha2_inl.h"

namespace leafkeep::simd {

constexpr HashKernel kSha256Neon = {"sha256-neon", Absorb<Sha256>, Finish<Sha256, U32x4>};

}  // namespace leafkeep::simd
