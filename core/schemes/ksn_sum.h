// KSN-OTS exactly as Karati and Safavi-Naini published it, to reproduce their timings.
//
// IT IS FORGEABLE: its check is 64 linear equations in 1024 loosely bounded unknowns. Bazel keeps
// it out of every program but tests and benchmarks.

#ifndef LEAFKEEP_CORE_SCHEMES_KSN_SUM_H_
#define LEAFKEEP_CORE_SCHEMES_KSN_SUM_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/bytes.h"
#include "core/schemes/k2sn/k2sn_hash.h"

namespace leafkeep::k2sn {

inline constexpr size_t kInputBits = 8 * simd::kSwifftInputSize;

// SWIFFT's outputs, each 0 to 256.
using Residues = std::array<uint16_t, simd::kSwifftOutputs>;

// A SWIFFT key of 1024 bytes, in the kernels' layout.
simd::SlicedBlocks SliceKey(View key);

class SummedKsn {
 public:
  SummedKsn(Cpu cpu, View key) : kernel_(simd::SwifftKernelFor(cpu)), key_(SliceKey(key)) {}

  Residues Swifft(View in) const;
  // gSWIFFT: the same map, on kInputBits numbers of one byte each.
  Residues GeneralSwifft(View numbers) const;

  // The secret is kComponents inputs to SWIFFT, and the public key is their images.
  std::vector<Residues> PublicKey(Rows components) const;
  // For each input bit, how many of the digest's components have it set.
  static Bytes Sign(Rows components, View digest);
  bool Verify(std::span<const Residues> images, View digest, View signature) const;

 private:
  const simd::SwifftKernel& kernel_;
  simd::SlicedBlocks key_;
};

}  // namespace leafkeep::k2sn

#endif  // LEAFKEEP_CORE_SCHEMES_KSN_SUM_H_
