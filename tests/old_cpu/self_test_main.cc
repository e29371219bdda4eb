// Runs the known-answer tests on whatever kernels this CPU gets, and says which features it has.

#include <iostream>

#include "core/schemes/self_test.h"

int main() {
  const leafkeep::Cpu cpu = leafkeep::Cpu::Detect();
  std::cout << "avx2=" << cpu.avx2 << " aes_ni=" << cpu.aes_ni << " sha_ni=" << cpu.sha_ni
            << " vaes=" << cpu.vaes << ": " << leafkeep::SelfTest(leafkeep::Registry(cpu)) << "\n";
}
