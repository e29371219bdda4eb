// Draws seeded sequences, runs each on a new system, and prints the shortest form of the first that
// fails. docs/testing.md has the commands.

#include <iostream>
#include <numeric>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/strip.h"
#include "tests/model/runner.h"

namespace leafkeep::model {
namespace {

struct Flags {
  // It stops once it has run this many sequences, and taken this many steps.
  uint64_t sequences = 1;
  uint64_t operations = 0;
  int length = 40;
  uint64_t seed = 1;
  std::string expect;  // If set, it passes only by finding a failure that says this.

  bool Parse(std::string_view flag) {
    const auto number = [&](std::string_view name, auto& value) {
      return absl::ConsumePrefix(&flag, name) && absl::SimpleAtoi(flag, &value);
    };
    if (absl::ConsumePrefix(&flag, "--expect=")) return !(expect = flag).empty();
    return number("--sequences=", sequences) || number("--operations=", operations) ||
           number("--length=", length) || number("--seed=", seed);
  }
};

void PrintShortest(uint64_t seed, const Steps& steps, std::string_view expect) {
  Tally ignored;
  const auto fails = [&](const Steps& some) {
    const absl::Status verdict = RunSteps(*NewSystem(seed), some, ignored);
    return !verdict.ok() && absl::StrContains(verdict.message(), expect);
  };
  std::vector<std::string> story;
  const absl::Status verdict = RunSteps(*NewSystem(seed), Shrink(steps, fails), ignored, &story);
  std::cout << "It shrinks to:\n";
  for (const std::string& line : story) std::cout << "  " << line << '\n';
  std::cout << "  => " << verdict.message() << '\n';
}

bool Search(const Flags& flags) {
  Tally tally;
  const auto operations = [&] { return std::reduce(tally.taken.begin(), tally.taken.end()); };
  uint64_t seed = flags.seed;
  for (; seed - flags.seed < flags.sequences || operations() < flags.operations; ++seed) {
    const Steps steps = DrawSteps(seed, flags.length);
    const absl::Status verdict = RunSteps(*NewSystem(seed), steps, tally);
    if (verdict.ok() || !absl::StrContains(verdict.message(), flags.expect)) continue;
    std::cout << "The sequence of --seed=" << seed << " fails: " << verdict.message() << '\n'
              << std::flush;
    PrintShortest(seed, steps, flags.expect);
    return !flags.expect.empty();
  }
  for (int act = 0; act < kActs; ++act) {
    std::cout << tally.taken[act] << " x " << NameOf(static_cast<Act>(act)) << '\n';
  }
  std::cout << "No failure in " << seed - flags.seed << " sequences, " << operations()
            << " operations, " << tally.signatures << " signatures and " << tally.approved
            << " approved calls, with " << tally.crashes << " crashes inside an operation.\n"
            << tally.confirmed << " versions were confirmed, and " << tally.unattended
            << " signatures followed one store's restart or restore with nobody asked.\n";
  return flags.expect.empty() && tally.signatures > 0 &&
         (tally.approved > 0 || seed - flags.seed < 3) &&
         ((tally.confirmed > 0 && tally.unattended > 0 && tally.crashes > 0) ||
          seed - flags.seed < 100);
}

}  // namespace
}  // namespace leafkeep::model

int main(int argc, char** argv) {
  leafkeep::model::Flags flags;
  for (int i = 1; i < argc; ++i) {
    if (flags.Parse(argv[i])) continue;
    std::cerr << "Options: --sequences=N --operations=N --length=N --seed=N --expect=TEXT\n";
    return 2;
  }
  return leafkeep::model::Search(flags) ? 0 : 1;
}
