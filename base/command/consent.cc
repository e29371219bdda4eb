#include "base/command/consent.h"

#include <unistd.h>

#include <iostream>
#include <string>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"

namespace leafkeep {
namespace {

absl::Status Ask(std::string_view question, std::string_view without_terminal) {
  if (isatty(STDIN_FILENO) == 0 || isatty(STDERR_FILENO) == 0) {
    return absl::FailedPreconditionError(without_terminal);
  }
  std::cerr << question << " [y/N] ";
  std::string answer;
  std::getline(std::cin, answer);
  answer = absl::AsciiStrToLower(absl::StripAsciiWhitespace(answer));
  if (answer == "y" || answer == "yes") return absl::OkStatus();
  return absl::CancelledError("nothing was changed.");
}

}  // namespace

absl::Status Consent::Confirm(std::string_view consequence) const {
  if (!yes)
    return Ask(absl::StrCat(consequence, "\nGo ahead?"),
               absl::StrCat(consequence, " To go ahead, add --yes."));
  if (!typed)
    std::cerr << consequence << "\nGoing ahead without asking, because LEAFKEEP_YES is set.\n";
  return absl::OkStatus();
}

absl::Status Consent::Vouch(std::string_view question) const {
  if (typed) return absl::OkStatus();
  if (yes) std::cerr << "LEAFKEEP_YES does not answer this question.\n";
  return Ask(question, absl::StrCat(question, " If so, add --yes",
                                    yes ? ": LEAFKEEP_YES does not count here." : "."));
}

}  // namespace leafkeep
