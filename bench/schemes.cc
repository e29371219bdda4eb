// SET/keygen, SET/sign and SET/verify, through the interfaces that the daemon uses. Signing reads a
// stored tree. Messages have 32 bytes, and both they and the leaves change from call to call.

#include <array>
#include <memory>
#include <optional>
#include <vector>

#include "bench/bench.h"
#include "core/framing.h"
#include "core/schemes/throwaway_key.h"

namespace leafkeep::bench {
namespace {

constexpr const char* kSets[] = {
    "K2SN-MSS_10",
    "XMSS-SHA2_10_512",  // What the K2SN-MSS paper compares with.
    "XMSS-SHA2_10_256",      "XMSS-SHAKE256_10_256", "PRUNE-HORST-S",       "PRUNE-HORST-S-OCTOPUS",
    "LMS-SHA256_M32_H10_W4", "SLH-DSA-SHA2-128s",    "SPHINCS-A-SHA2-128s", "K-XMSS-LSH_10_256",
    "K-XMSS-CHAM_10_256",    "K-SPHINCS-LSH-256f",   "SLH-DSA-SHAKE-128s",  "XMSS-i-SHA2_10_256",
    "SLH-DSA-SHA2-128f",     "SPHINCS-A-SHA2-128f",
};

// A key of one set, with signatures on its first few messages.
class Sample {
 public:
  explicit Sample(const Algorithm& algorithm)
      : algorithm_(algorithm),
        key_(algorithm, RandomBytes(algorithm.info().secret_size)),
        public_key_(key_.PublicKey()),
        trees_(key_.TreesFor(0)),
        frame_(FrameFor(algorithm.info(), {}, "", kMessageSize).value()) {
    LK_CHECK(key_.signer().layers() == 1);  // So that `trees_` serves every leaf.
    const size_t count = algorithm.info().family->usage == Usage::kStateless ? 4 : 64;
    for (uint64_t i = 0; i < count; ++i) signatures_.push_back(Sign(i));
  }

  Bytes Sign(uint64_t i) const {
    constexpr uint64_t kStride = 389;  // Odd, so it visits every leaf.
    const uint64_t leaf = i * kStride % algorithm_.info().capacity;
    return key_.signer().Sign(public_key_, leaf, trees_, Message(i));
  }

  bool Verify(uint64_t i) const {
    i %= signatures_.size();
    return algorithm_.Verify(public_key_, Message(i), signatures_[i]);
  }

 private:
  Bytes Message(uint64_t i) const {
    std::array<uint8_t, kMessageSize> message;
    StoreBe(i, message);
    return Concat({frame_, message});
  }

  const Algorithm& algorithm_;
  ThrowawayKey key_;
  Bytes public_key_;
  std::vector<const EndorsedTree*> trees_;
  Bytes frame_;
  std::vector<Bytes> signatures_;
};

void AddSet(const Registry& registry, const std::string& name) {
  Add(name + "/keygen", benchmark::kMillisecond, [&registry, name](benchmark::State& state) {
    const Algorithm* algorithm = FindOrSkip(registry, name, state);
    if (algorithm == nullptr) return;
    const Bytes secret = RandomBytes(algorithm->info().secret_size);
    while (state.KeepRunning()) {
      benchmark::DoNotOptimize(ThrowawayKey(*algorithm, secret).PublicKey());
    }
  });

  // The library calls a benchmark several times, and a filter may leave it out altogether.
  const auto sample = std::make_shared<std::optional<Sample>>();
  const auto add = [&](const char* operation, bool (*run)(const Sample&, uint64_t)) {
    Add(name + operation, benchmark::kMicrosecond, [=, &registry](benchmark::State& state) {
      const Algorithm* algorithm = FindOrSkip(registry, name, state);
      if (algorithm == nullptr) return;
      if (!*sample) sample->emplace(*algorithm);
      for (uint64_t i = 0; state.KeepRunning(); ++i) LK_CHECK(run(**sample, i));
    });
  };
  add("/sign", [](const Sample& key, uint64_t i) { return !key.Sign(i).empty(); });
  add("/verify", [](const Sample& key, uint64_t i) { return key.Verify(i); });
}

}  // namespace

void AddSchemes(const Registry& registry) {
  for (const char* name : kSets) AddSet(registry, name);
}

}  // namespace leafkeep::bench
