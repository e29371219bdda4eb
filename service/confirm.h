// Asking the operator before a command that cannot be undone.

#ifndef LEAFKEEP_SERVICE_CONFIRM_H_
#define LEAFKEEP_SERVICE_CONFIRM_H_

#include <unistd.h>

#include <iostream>
#include <string>
#include <utility>

#include "base/question.h"
#include "service/command_line.h"

namespace leafkeep {

// `warning` is what the operator must know first.
inline absl::Status Confirm(const Invocation& invocation, const std::string& warning) {
  if (invocation.confirmed_by_environment) {
    std::cerr << warning << "\nGoing on without asking, because LEAFKEEP_YES is set.\n";
  }
  if (invocation.confirmed) return absl::OkStatus();
  if (isatty(STDIN_FILENO) == 0) return absl::CancelledError(warning + " To go on, add --yes.");
  return AskToProceed(warning + "\nGo on?");
}

// The same where the operator vouches that leaves are unused. A variable that was set for something
// else must not say so.
inline absl::Status Vouch(Invocation invocation, const std::string& warning) {
  if (std::exchange(invocation.confirmed_by_environment, false)) {
    invocation.confirmed = false;
    std::cerr << "LEAFKEEP_YES does not answer this question.\n";
  }
  return Confirm(invocation, warning);
}

}  // namespace leafkeep

#endif  // LEAFKEEP_SERVICE_CONFIRM_H_
