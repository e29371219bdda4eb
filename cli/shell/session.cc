#include "cli/shell/session.h"

#include <unistd.h>

#include <iostream>

#include "absl/strings/ascii.h"

namespace leafkeep::cli {

absl::StatusOr<Client*> Session::client() {
  if (!client_) {
    ASSIGN_OR_RETURN(client_, Client::Create(options_.connection));
  }
  return &*client_;
}

const Registry& Session::registry() {
  if (!registry_) registry_.emplace(Cpu::Masked(options_.cpu).value());
  return *registry_;
}

absl::Status Session::Confirm(std::string_view consequence) const {
  if (options_.yes) return absl::OkStatus();
  if (isatty(STDIN_FILENO) == 0 || isatty(STDERR_FILENO) == 0) {
    return absl::FailedPreconditionError(absl::StrCat(consequence, " Add --yes to go ahead."));
  }
  std::cerr << consequence << "\nGo ahead? [y/N] ";
  std::string answer;
  std::getline(std::cin, answer);
  answer = absl::AsciiStrToLower(absl::StripAsciiWhitespace(answer));
  if (answer == "y" || answer == "yes") return absl::OkStatus();
  return absl::CancelledError("nothing was changed.");
}

}  // namespace leafkeep::cli
