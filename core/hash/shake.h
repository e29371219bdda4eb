// SHAKE128 and SHAKE256 (FIPS 202), on the best kernel that `cpu` allows.

#ifndef LEAFKEEP_CORE_HASH_SHAKE_H_
#define LEAFKEEP_CORE_HASH_SHAKE_H_

#include "core/hash/hash.h"
#include "core/simd/cpu.h"

namespace leafkeep {

// Both give up to 64 bytes.
Hash Shake128(Cpu cpu);
Hash Shake256(Cpu cpu);

}  // namespace leafkeep

#endif  // LEAFKEEP_CORE_HASH_SHAKE_H_
