// Runs a folder of known answers on every kernel.

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <deque>
#include <filesystem>
#include <iostream>
#include <map>
#include <mutex>
#include <set>
#include <span>
#include <thread>
#include <tuple>

#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "tests/conformance/signatures.h"

namespace leafkeep::conformance {
namespace {

constexpr std::string_view kUsage = R"(usage: conformance FOLDER [OPTION]...
  --file=TEXT       only files with TEXT in their name
  --algorithm=TEXT  only cases with TEXT in their algorithm or function
  --cpu=MASK        only auto, avx2 or portable
  --tall            also generate stateful keys of height 16 and above
  --verify-only     only verify whole signatures: for a slow emulator
)";

struct Options {
  std::string_view folder, file, algorithm;
  std::vector<std::string_view> masks = {"auto", "avx2", "portable"};
  bool tall = false;
  bool verify_only = false;
};

std::optional<Options> Parse(std::span<char*> arguments) {
  Options options;
  for (std::string_view argument : arguments) {
    if (argument == "--tall") {
      options.tall = true;
    } else if (argument == "--verify-only") {
      options.verify_only = true;
    } else if (absl::ConsumePrefix(&argument, "--file=")) {
      options.file = argument;
    } else if (absl::ConsumePrefix(&argument, "--algorithm=")) {
      options.algorithm = argument;
    } else if (absl::ConsumePrefix(&argument, "--cpu=")) {
      if (!Cpu::Masked(argument).has_value()) return std::nullopt;
      options.masks = {argument};
    } else if (options.folder.empty() && !argument.starts_with("-")) {
      options.folder = argument;
    } else {
      return std::nullopt;
    }
  }
  return options.folder.empty() ? std::nullopt : std::optional(options);
}

std::string Subject(const Case& c) {
  return absl::StrCat(c.Has("function") ? c.Text("function") + " " : "",
                      c.Has("algorithm") ? c.Text("algorithm") : "");
}

// Counts runs: one case on one target. Thread-safe.
class Tally {
 public:
  void Add(const Case& c, const Target& target, const absl::Status& result) {
    const std::scoped_lock lock(mutex_);
    for (Counts* counts : {&all_, &by_file_[c.file]}) {
      ++(result.ok() ? counts->passed : result == Skipped() ? counts->skipped : counts->failed);
    }
    if (result.ok() || result == Skipped()) return;
    std::cout << "FAILED " << c.file << ":" << c.line << " " << Subject(c) << " on " << target.mask
              << ": " << result.message() << "\n";
  }

  // Returns whether something ran and nothing failed.
  bool Report(size_t cases) const {
    for (const auto& [file, counts] : by_file_) counts.Print(file);
    std::cout << cases << " cases, each run once for every distinct kernel\n";
    all_.Print("conformance");
    return all_.passed > 0 && all_.failed == 0;
  }

 private:
  struct Counts {
    int passed = 0, failed = 0, skipped = 0;
    void Print(std::string_view name) const {
      std::cout << name << ": " << passed << " passed, " << failed << " failed, " << skipped
                << " skipped\n";
    }
  };

  std::mutex mutex_;
  Counts all_;
  std::map<std::string, Counts> by_file_;
};

// Cases that one thread runs in turn, since they share a key.
struct Job {
  const Target* target;
  std::vector<const Case*> cases;
};

std::vector<Job> Plan(const std::vector<Case>& cases, const std::vector<Target>& targets) {
  std::vector<Job> jobs;
  std::map<std::tuple<const Target*, std::string, std::string>, size_t> job_of_key;
  for (const Case& c : cases) {
    std::set<std::string> kernels;
    for (const Target& target : targets) {
      if (!c.Has("function")) {
        const auto algorithm = target.registry.Find(c.Text("algorithm"));
        if (!kernels.insert(algorithm.ok() ? (*algorithm)->info().kernel : "").second) continue;
      }
      size_t job = jobs.size();
      if (c.Has("secret")) {
        job = job_of_key.try_emplace({&target, Subject(c), c.Text("secret")}, job).first->second;
      }
      if (job == jobs.size()) jobs.push_back({&target});
      jobs[job].cases.push_back(&c);
    }
  }
  return jobs;
}

void Run(const Job& job, Tally& tally) {
  const Target& target = *job.target;
  std::optional<ThrowawayKey> key;
  for (const Case* c : job.cases) {
    tally.Add(*c, target,
              c->Has("function") ? Checks::Run(c->file, c->Text("function"), *c, target)
                                 : CheckSignature(*c, target, key));
  }
}

void RunOnAllCores(const std::vector<Job>& jobs, Tally& tally) {
  std::atomic<size_t> next = 0;
  std::vector<std::jthread> threads(std::max(1U, std::thread::hardware_concurrency()));
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      for (size_t i = next++; i < jobs.size(); i = next++) Run(jobs[i], tally);
    });
  }
}

bool Conforms(const Options& options) {
  // `bazel run` starts a program in another folder than the one in which it was typed.
  const char* typed_in = std::getenv("BUILD_WORKING_DIRECTORY");  // NOLINT(concurrency-mt-unsafe)
  auto cases = ReadCases(std::filesystem::path(typed_in ? typed_in : ".") / options.folder);
  if (!cases.ok()) {
    std::cerr << cases.status().message() << "\n";
    return false;
  }
  std::erase_if(*cases, [&](const Case& c) {
    return (options.verify_only && c.Has("function")) ||
           !absl::StrContains(c.file + ".jsonl", options.file) ||
           !absl::StrContains(Subject(c), options.algorithm);
  });

  std::deque<Registry> registries;
  std::vector<Target> targets;
  for (const std::string_view mask : options.masks) {
    const Cpu cpu = *Cpu::Masked(mask);
    if (std::ranges::count(targets, cpu, &Target::cpu) > 0) continue;
    targets.push_back({mask, cpu, registries.emplace_back(cpu), options.tall, options.verify_only});
  }

  Tally tally;
  RunOnAllCores(Plan(*cases, targets), tally);
  for (const Case& c : *cases) {
    for (const std::string_view field : {"spki", "pkcs8"}) {
      if (c.Has(field)) tally.Add(c, targets[0], Checks::Run(kKeyEncodings, field, c, targets[0]));
    }
  }
  return tally.Report(cases->size());
}

}  // namespace
}  // namespace leafkeep::conformance

int main(int argc, char** argv) {
  const auto options = leafkeep::conformance::Parse({argv + 1, argv + argc});
  if (!options.has_value()) {
    std::cerr << leafkeep::conformance::kUsage;
    return 2;
  }
  return leafkeep::conformance::Conforms(*options) ? 0 : 1;
}
