#include "core/simd/cpu.h"

#include <sys/auxv.h>

namespace leafkeep {

Cpu Cpu::Detect() {
  Cpu cpu;
#ifdef __x86_64__
  // The builtins also check that the operating system saves the wide registers.
  const bool sse4 = __builtin_cpu_supports("sse4.1");
  cpu.avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
             __builtin_cpu_supports("bmi2");
  cpu.avx512 = cpu.avx2 && __builtin_cpu_supports("avx512f") &&
               __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl");
  cpu.aes_ni = sse4 && __builtin_cpu_supports("aes");
  cpu.sha_ni = sse4 && __builtin_cpu_supports("sha");
  cpu.vaes = cpu.avx2 && cpu.aes_ni && __builtin_cpu_supports("vaes");
#elif defined(__aarch64__)
  const auto features = getauxval(AT_HWCAP);
  cpu.neon = (features & HWCAP_ASIMD) != 0;
  cpu.arm_sha2 = cpu.neon && (features & HWCAP_SHA2) != 0;
  cpu.arm_sha3 = cpu.neon && (features & HWCAP_SHA3) != 0;
#endif
  return cpu;
}

std::optional<Cpu> Cpu::Masked(std::string_view mask) {
  const Cpu all = Detect();
  if (mask == "auto") return all;
  if (mask == "avx2") return Cpu{.avx2 = all.avx2, .aes_ni = all.aes_ni};
  if (mask == "portable") return Cpu{};
  return std::nullopt;
}

}  // namespace leafkeep
