// kernel/NAME: every kernel that this CPU can run, with its lanes full.

#include <numeric>
#include <set>
#include <vector>

#include "bench/bench.h"
#include "core/hash/korean.h"
#include "core/hash/sha2.h"
#include "core/hash/shake.h"
#include "core/schemes/ksn_sum.h"
#include "core/simd/aes.h"

namespace leafkeep::bench {
namespace {

constexpr size_t kBatch = 96;

// One hash of 32 bytes: a single block, except with Tandem-DM.
void TimeHash(benchmark::State& state, const Hash& hash) {
  const Midstate empty = hash.Absorb({});
  const HashBatch batch(hash, empty, 32, kBatch);
  Bytes digests(32 * kBatch);
  while (state.KeepRunning()) batch.Run(OutRows(digests, 32));
  ReportEach(state, kBatch);
}

void TimeHaraka(benchmark::State& state, void (*haraka)(const uint8_t*, uint8_t*, size_t)) {
  const Bytes in = RandomBytes(64 * kBatch);
  Bytes out(32 * kBatch);
  while (state.KeepRunning()) haraka(in.data(), out.data(), kBatch);
  ReportEach(state, kBatch);
}

// 32 bytes of key stream.
void TimeAesStream(benchmark::State& state, const simd::AesKernel& aes) {
  simd::AesSchedule schedule;
  aes.expand_key(RandomBytes(32).data(), &schedule);
  std::vector<uint32_t> pieces(kBatch);
  std::iota(pieces.begin(), pieces.end(), 0);
  Bytes out(32 * kBatch);
  while (state.KeepRunning()) aes.stream(schedule, pieces.data(), out.data(), kBatch);
  ReportEach(state, kBatch);
}

// One block.
void TimeChaCha(benchmark::State& state, const simd::ChaChaKernel& chacha) {
  const simd::SlicedBlocks states = k2sn::SliceKey(RandomBytes(sizeof states));
  simd::SlicedBlocks out;
  while (state.KeepRunning()) chacha.blocks(states, &out);
  ReportEach(state, simd::SlicedBlocks::kCount);
}

// One input of 128 bytes.
void TimeSwifft(benchmark::State& state, const simd::SwifftKernel& swifft) {
  const simd::SlicedBlocks key = k2sn::SliceKey(RandomBytes(sizeof key));
  const Bytes bytes = RandomBytes(kBatch * simd::kSwifftInputSize, 1);
  const Rows inputs(bytes, simd::kSwifftInputSize);
  k2sn::Residues out;
  while (state.KeepRunning()) {
    for (size_t i = 0; i < kBatch; ++i) swifft.evaluate(key, inputs[i].data(), 1, out.data());
  }
  ReportEach(state, kBatch);
}

}  // namespace

void AddKernels() {
  std::set<std::string> added;
  for (const char* mask : {"auto", "avx2", "portable"}) {
    const auto add = [&]<typename Kernel>(const std::string& name, auto time, Kernel kernel) {
      if (!added.insert(name).second) return;
      Add("kernel/" + name, benchmark::kNanosecond,
          [=](benchmark::State& state) { time(state, kernel); });
    };
    const Cpu cpu = *Cpu::Masked(mask);
    for (const auto make : {Sha256, Sha512, Shake256, Lsh256, Lsh512, TdmCham, TdmLea}) {
      add(std::string(make(cpu).kernel()), TimeHash, make(cpu));
    }
    const simd::AesKernel& aes = simd::AesKernelFor(cpu);
    add(absl::StrCat(aes.name, "/256"), TimeHaraka, aes.haraka256);
    add(absl::StrCat(aes.name, "/512"), TimeHaraka, aes.haraka512);
    add(absl::StrCat(aes.name, "/aes256-ctr"), TimeAesStream, aes);
    const k2sn::Kernels kernels(cpu);
    add(kernels.chacha.name, TimeChaCha, kernels.chacha);
    add(kernels.swifft.name, TimeSwifft, kernels.swifft);
  }
}

}  // namespace leafkeep::bench
