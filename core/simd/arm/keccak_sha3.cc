// Keccak over two lanes, on the SHA3 extension. The compiler finds EOR3 and BCAX by itself.

#include <arm_neon.h>

#include <utility>

#include "core/simd/keccak.h"
#include "core/simd/target.h"

LK_BEGIN_TARGET("arch=armv8.2-a+sha3")
#include "core/simd/lanes_inl.h"

namespace leafkeep::simd {
namespace {

template <int kCount>
LK_INLINE U64x2 RotatedXor(U64x2 a, U64x2 b) {
  if constexpr (kCount == 0) {
    return a ^ b;
  } else {
    return vxarq_u64(a, b, 64 - kCount);
  }
}
LK_INLINE U64x2 XorRotatedOnce(U64x2 a, U64x2 b) { return vrax1q_u64(a, b); }

}  // namespace
}  // namespace leafkeep::simd

#include "core/simd/keccak_inl.h"

namespace leafkeep::simd {

constexpr HashKernel kShake128ArmSha3 = {"keccak-sha3", Absorb<Shake128>, Finish<Shake128, U64x2>};
constexpr HashKernel kShake256ArmSha3 = {"keccak-sha3", Absorb<Shake256>, Finish<Shake256, U64x2>};

}  // namespace leafkeep::simd
LK_END_TARGET
