// The hashes of K-XMSS and K-SPHINCS+ (docs/formats/korean.md), on the best kernel that `cpu`
// allows.

#ifndef LEAFKEEP_CORE_HASH_KOREAN_H_
#define LEAFKEEP_CORE_HASH_KOREAN_H_

#include "core/hash/hash.h"
#include "core/simd/cpu.h"

namespace leafkeep {

// LSH-256-256 and LSH-512-512 (KS X 3262).
Hash Lsh256(Cpu cpu);
Hash Lsh512(Cpu cpu);

// Tandem-DM over CHAM-128/256 and LEA-256. The 32-byte digest is the whole state, so it can be
// extended: a key followed by data of varying length is no MAC. A block has only 16 bytes, so each
// 16 bytes that move into a midstate save two encryptions.
Hash TdmCham(Cpu cpu);
Hash TdmLea(Cpu cpu);

}  // namespace leafkeep

#endif  // LEAFKEEP_CORE_HASH_KOREAN_H_
