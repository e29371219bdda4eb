// Stands in for the Arm kernels on other processors, where Cpu::Detect never chooses one.

#include "core/simd/keccak.h"
#include "core/simd/sha2.h"

namespace leafkeep::simd {

constinit const HashKernel kSha256Neon{}, kSha256ArmSha2{};
constinit const HashKernel kShake128ArmSha3{}, kShake256ArmSha3{};

}  // namespace leafkeep::simd
