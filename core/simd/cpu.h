// The CPU features that kernels may use.

#ifndef LEAFKEEP_CORE_SIMD_CPU_H_
#define LEAFKEEP_CORE_SIMD_CPU_H_

#include <optional>
#include <string_view>

namespace leafkeep {

// The default value has none, and so selects the portable kernels.
struct Cpu {
  bool avx2 = false;    // With BMI1 and BMI2.
  bool avx512 = false;  // F, BW and VL; implies avx2.
  bool aes_ni = false;
  bool sha_ni = false;
  bool vaes = false;  // On 256-bit registers; implies avx2 and aes_ni.

  bool neon = false;  // Every 64-bit Arm processor has it, and many have the next two.
  bool arm_sha2 = false;
  bool arm_sha3 = false;

  // What this processor and its operating system support.
  static Cpu Detect();

  // Detect() under the mask of a --cpu option: "auto", "portable", or "avx2", which leaves only
  // AVX2 and AES-NI.
  static std::optional<Cpu> Masked(std::string_view mask);

  bool operator==(const Cpu&) const = default;
};

}  // namespace leafkeep

#endif  // LEAFKEEP_CORE_SIMD_CPU_H_
