#include "cli/shell/session.h"

#include <csignal>

#include "companions/algorithms.h"

namespace leafkeep::cli {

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
  if (!registry_) registry_.emplace(Cpu::Masked(options_.cpu).value(), companions::Algorithms());
  return *registry_;
}

}  // namespace leafkeep::cli
