// Runs the known-answer tests on whatever kernels this CPU gets, and says which features it has.

#include <iostream>

#include "core/schemes/self_test.h"

int main() {
  const leafkeep::Cpu cpu = leafkeep::Cpu::Detect();
  absl::Status status = leafkeep::SelfTest(leafkeep::Registry(cpu));
  if (cpu.neon) {
    // qemu has no Arm processor without SHA2.
    status.Update(leafkeep::SelfTest(leafkeep::Registry({.neon = true})));
    std::cout << "sha2=" << cpu.arm_sha2 << " sha3=" << cpu.arm_sha3;
  } else {
    std::cout << "avx2=" << cpu.avx2 << " aes_ni=" << cpu.aes_ni << " sha_ni=" << cpu.sha_ni
              << " vaes=" << cpu.vaes;
  }
  std::cout << ": " << status << "\n";
  return status.ok() ? 0 : 1;
}
