// SHA-256 and SHA-512 (FIPS 180-4), on the best kernel that `cpu` allows.

#ifndef LEAFKEEP_CORE_HASH_SHA2_H_
#define LEAFKEEP_CORE_HASH_SHA2_H_

#include "core/hash/hash.h"
#include "core/simd/cpu.h"

namespace leafkeep {

Hash Sha256(Cpu cpu);
Hash Sha512(Cpu cpu);

}  // namespace leafkeep

#endif  // LEAFKEEP_CORE_HASH_SHA2_H_
