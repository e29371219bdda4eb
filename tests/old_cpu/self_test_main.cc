// Runs the known-answer tests on whatever kernels this CPU gets, and says which features it has.

#include <iostream>

#include "core/schemes/self_test.h"

int main() {
  const leafkeep::Cpu cpu = leafkeep::Cpu::Detect();
  const absl::Status status = leafkeep::SelfTest(leafkeep::Registry(cpu));
  std::cout << "avx2=" << cpu.avx2 << " aes_ni=" << cpu.aes_ni << " sha_ni=" << cpu.sha_ni
            << " vaes=" << cpu.vaes << ": " << status << "\n";
  return status.ok() ? 0 : 1;
}
