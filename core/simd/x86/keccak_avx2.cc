#include <utility>

#include "core/simd/keccak.h"
#include "core/simd/target.h"
#include "core/simd/x86/keccak_sliced.h"

LK_BEGIN_TARGET("avx2,bmi,bmi2")
#include "core/simd/keccak_inl.h"

namespace leafkeep::simd {
namespace {

// Sixteen sliced rows take about as long as three vectors of four.
constexpr size_t kFewestWorthSlicing = 13;

// Not inlined, or its frame would add to the stack that WipeStack must reach below.
template <size_t kRate>
[[gnu::noinline]] void FinishFew(const uint64_t* start, const HashJob& job, size_t row) {
  FinishRows<Sponge<kRate>, U64x4, uint64_t>(start, job, row);
}

template <size_t kRate>
void FinishAll(const void* state, const HashJob& job) {
  const auto* const start = static_cast<const uint64_t*>(state);
  size_t row = 0;
  for (; row + kFewestWorthSlicing <= job.count; row += kSlicedRows) {
    FinishSliced(kRate, start, job, row);
  }
  FinishFew<kRate>(start, job, row);
}

}  // namespace

constexpr HashKernel kShake128Avx2 = {"keccak-avx2", Absorb<Shake128>, FinishAll<kShake128Rate>,
                                      kSlicedRows};
constexpr HashKernel kShake256Avx2 = {"keccak-avx2", Absorb<Shake256>, FinishAll<kShake256Rate>,
                                      kSlicedRows};

}  // namespace leafkeep::simd
LK_END_TARGET
