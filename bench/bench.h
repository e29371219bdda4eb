// What the benchmark files share.

#ifndef LEAFKEEP_BENCH_BENCH_H_
#define LEAFKEEP_BENCH_BENCH_H_

#include <benchmark/benchmark.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>

#include "core/bytes.h"
#include "core/schemes/registry.h"

namespace leafkeep::bench {

inline constexpr size_t kMessageSize = 32;

// Each file's benchmarks. The registry must outlive the run.
void AddKernels();
void AddSchemes(const Registry& registry);
void AddK2snPaper(const Registry& registry, Cpu cpu);

void Add(const std::string& name, benchmark::TimeUnit unit,
         std::function<void(benchmark::State&)> body);

// Reports the counter "each": the seconds for one of the `count` items of an iteration.
void ReportEach(benchmark::State& state, size_t count);

// The same arguments always give the same bytes.
Bytes RandomBytes(size_t size, uint64_t seed = 0);

// Marks the benchmark as failed, and returns null, if there is no such set.
const Algorithm* FindOrSkip(const Registry& registry, const std::string& name,
                            benchmark::State& state);

}  // namespace leafkeep::bench

#endif  // LEAFKEEP_BENCH_BENCH_H_
