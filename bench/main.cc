// Usage: tools/bazel run //bench -- [--cpu=auto|avx2|portable] [Google Benchmark's options]
//
// Everything runs on one thread. --cpu picks the kernels of the schemes; kernel/ times them all.

#include <iostream>
#include <string_view>
#include <vector>

#include "bench/bench.h"

int main(int argc, char** argv) {
  using leafkeep::Cpu;
  namespace bench = leafkeep::bench;

  char shorter_runs[] = "--benchmark_min_time=0.2s";  // It comes first, so the user's overrides it.
  std::vector<char*> arguments = {argv[0], shorter_runs};
  std::string_view mask = "auto";
  for (char* argument : std::span(argv + 1, argc - 1)) {
    constexpr std::string_view kOption = "--cpu=";
    if (std::string_view(argument).starts_with(kOption)) {
      mask = argument + kOption.size();
    } else {
      arguments.push_back(argument);
    }
  }
  const std::optional<Cpu> cpu = Cpu::Masked(mask);
  if (!cpu) {
    std::cerr << "--cpu takes auto, avx2 or portable.\n";
    return 2;
  }
  int count = static_cast<int>(arguments.size());
  benchmark::Initialize(&count, arguments.data());
  if (benchmark::ReportUnrecognizedArguments(count, arguments.data())) return 2;

  const leafkeep::Registry registry(*cpu);
  bench::AddKernels();
  bench::AddSchemes(registry);
  bench::AddK2snPaper(registry, *cpu);
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
}
