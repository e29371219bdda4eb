// SHA-256 for processors with both AVX-512 and the SHA extensions. The first is faster when most of
// its lanes have a row, and the second otherwise.

#include "core/simd/sha2.h"

namespace leafkeep::simd {
namespace {

constexpr size_t kLanes = 16;
constexpr size_t kFewestWorthAVector = 10;

void Absorb(void* state, const uint8_t* blocks, size_t size) {
  kSha256ShaNi.absorb(state, blocks, size);
}

void Finish(const void* state, const HashJob& job) {
  const size_t left_over = job.count % kLanes;
  HashJob wide = job;
  if (left_over < kFewestWorthAVector) wide.count -= left_over;
  if (wide.count > 0) kSha256Avx512.finish(state, wide);
  if (wide.count == job.count) return;

  HashJob narrow = job;
  narrow.in += wide.count * job.in_size;
  narrow.out += wide.count * job.out_stride;
  narrow.count = left_over;
  kSha256ShaNi.finish(state, narrow);
}

}  // namespace

constexpr HashKernel kSha256Avx512AndShaNi = {"sha256-avx512-shani", Absorb, Finish};

}  // namespace leafkeep::simd
