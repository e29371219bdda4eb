// Asking the user at a terminal.

#ifndef LEAFKEEP_BASE_QUESTION_H_
#define LEAFKEEP_BASE_QUESTION_H_

#include <iostream>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/strings/ascii.h"

namespace leafkeep {

// Prints `question` on standard error, and fails unless standard input answers yes.
inline absl::Status AskToProceed(std::string_view question) {
  std::cerr << question << " [y/N] ";
  std::string answer;
  std::getline(std::cin, answer);
  answer = absl::AsciiStrToLower(absl::StripAsciiWhitespace(answer));
  if (answer == "y" || answer == "yes") return absl::OkStatus();
  return absl::CancelledError("nothing was changed.");
}

}  // namespace leafkeep

#endif  // LEAFKEEP_BASE_QUESTION_H_
