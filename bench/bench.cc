#include "bench/bench.h"

#include <random>
#include <utility>

namespace leafkeep::bench {

void Add(const std::string& name, benchmark::TimeUnit unit,
         std::function<void(benchmark::State&)> body) {
  benchmark::RegisterBenchmark(name, std::move(body))->Unit(unit);
}

void ReportEach(benchmark::State& state, size_t count) {
  using benchmark::Counter;
  state.counters["each"] =
      Counter(static_cast<double>(count), Counter::kIsIterationInvariantRate | Counter::kInvert);
}

Bytes RandomBytes(size_t size, uint64_t seed) {
  Bytes bytes(size);
  std::mt19937_64 random(seed);
  for (uint8_t& byte : bytes) byte = static_cast<uint8_t>(random());
  return bytes;
}

const Algorithm* FindOrSkip(const Registry& registry, const std::string& name,
                            benchmark::State& state) {
  const absl::StatusOr<const Algorithm*> algorithm = registry.Find(name);
  if (!algorithm.ok()) {
    state.SkipWithError(std::string(algorithm.status().message()));
    return nullptr;
  }
  state.SetLabel((*algorithm)->info().kernel);
  return *algorithm;
}

}  // namespace leafkeep::bench
