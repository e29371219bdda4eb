// Takes the steps of a sequence on a system, with an operator who tells the truth, under the
// judge's eye.

#ifndef LEAFKEEP_TESTS_MODEL_RUNNER_H_
#define LEAFKEEP_TESTS_MODEL_RUNNER_H_

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "tests/model/steps.h"
#include "tests/model/system.h"

namespace leafkeep::model {

struct Tally {
  std::array<uint64_t, kActs> taken{};  // Without those that were left out.
  uint64_t signatures = 0;
  uint64_t confirmed = 0;
  uint64_t crashes = 0;  // Between two durable writes of one step.
  // Signatures that had to be made, with nobody asked, after one store was restarted or restored.
  uint64_t unattended = 0;
  uint64_t approved = 0;  // Calls that had an effect by an approval.
};

// Returns the first thing that went wrong. `story`, if any, gets a line for each step taken.
absl::Status RunSteps(System& system, const Steps& steps, Tally& tally,
                      std::vector<std::string>* story = nullptr);

}  // namespace leafkeep::model

#endif  // LEAFKEEP_TESTS_MODEL_RUNNER_H_
