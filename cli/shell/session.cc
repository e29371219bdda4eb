#include "cli/shell/session.h"

#include <unistd.h>

#include <csignal>

#include "base/question.h"

namespace leafkeep::cli {
namespace {

bool HasTerminal() { return isatty(STDIN_FILENO) != 0 && isatty(STDERR_FILENO) != 0; }

}  // namespace

absl::StatusOr<const Client*> Session::client() {
  if (!client_) {
    ASSIGN_OR_RETURN(client_, options_.connection.NewClient());
  }
  return &*client_;
}

absl::StatusOr<RemoteKey> Session::OpenKey(const std::string& name, uint32_t version) {
  // From here on, output that cannot be written must be reported: it may have cost a leaf.
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  ASSIGN_OR_RETURN(const Client* daemon, client());
  return RemoteKey::Open(*daemon, name, version);
}

const Registry& Session::registry() {
  if (!registry_) registry_.emplace(Cpu::Masked(options_.cpu).value());
  return *registry_;
}

absl::Status Session::Confirm(std::string_view consequence) const {
  if (options_.yes) return absl::OkStatus();
  if (!HasTerminal()) {
    return absl::FailedPreconditionError(absl::StrCat(consequence, " Add --yes to go ahead."));
  }
  return AskToProceed(absl::StrCat(consequence, "\nGo ahead?"));
}

absl::Status Session::Vouch(std::string_view question) const {
  if (options_.yes_typed) return absl::OkStatus();
  if (HasTerminal()) return AskToProceed(question);
  return absl::FailedPreconditionError(absl::StrCat(
      question, " If so, add --yes", options_.yes ? ": LEAFKEEP_YES does not count here." : "."));
}

}  // namespace leafkeep::cli
