// Stands in for the x86 kernels on other processors, where Cpu::Detect never chooses one.

#include "core/simd/aes.h"
#include "core/simd/chacha.h"
#include "core/simd/keccak.h"
#include "core/simd/korean.h"
#include "core/simd/sha2.h"
#include "core/simd/swifft.h"

namespace leafkeep::simd {

constinit const HashKernel kSha256Avx2{}, kSha256Avx512{}, kSha256ShaNi{}, kSha256Avx512AndShaNi{};
constinit const HashKernel kSha512Avx2{}, kSha512Avx512{};
constinit const HashKernel kShake128Avx2{}, kShake128Avx512{}, kShake256Avx2{}, kShake256Avx512{};
constinit const HashKernel kLsh256Avx2{}, kLsh256Avx512{}, kLsh512Avx2{}, kLsh512Avx512{};
constinit const HashKernel kTdmChamAvx2{}, kTdmChamAvx512{}, kTdmLeaAvx2{}, kTdmLeaAvx512{};
constinit const AesKernel kAesNi{}, kAesVaes{};
constinit const ChaChaKernel kChaChaAvx2{}, kChaChaAvx512{};
constinit const SwifftKernel kSwifftAvx2{}, kSwifftAvx512{};

}  // namespace leafkeep::simd
