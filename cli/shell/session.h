// What all commands share: the common options, the daemon and the algorithms.

#ifndef LEAFKEEP_CLI_SHELL_SESSION_H_
#define LEAFKEEP_CLI_SHELL_SESSION_H_

#include <optional>
#include <string>
#include <string_view>

#include "base/command/consent.h"
#include "base/command/parser.h"
#include "cli/shell/connection_flags.h"
#include "client/remote_key.h"
#include "core/schemes/registry.h"

namespace leafkeep::cli {

using client::Client;
using client::RemoteKey;

struct CommonOptions {
  ConnectionFlags connection;
  std::string config;        // It has been applied before parsing.
  std::string cpu = "auto";  // A mask that Cpu::Masked knows.
  bool json = false;
  Consent consent;
};

class Session {
 public:
  explicit Session(const CommonOptions& options) : options_(options) {}

  // Whether standard output is to be one JSON value; see json.h.
  bool json() const { return options_.json; }

  // Both are made on first use, so that offline commands need no connection options.
  absl::StatusOr<const Client*> client();
  const Registry& registry();

  template <typename Request, typename Response>
  absl::StatusOr<Response> Call(Client::Method<Request, Response> method, const Request& request) {
    ASSIGN_OR_RETURN(const Client* daemon, client());
    return (daemon->*method)(request);
  }
  absl::StatusOr<RemoteKey> OpenKey(const std::string& name, uint32_t version);

  std::string Explain(const absl::Status& error) const {
    return options_.connection.Explain(error);
  }

  std::string ExplainCause(const absl::Status& error) const {
    return options_.connection.ExplainCause(error);
  }

  void WarnOfShortToken(absl::Duration wait) const { options_.connection.WarnOfShortToken(wait); }

  absl::Status Confirm(std::string_view consequence) const {
    return options_.consent.Confirm(consequence);
  }
  absl::Status Vouch(std::string_view question) const { return options_.consent.Vouch(question); }

 private:
  const CommonOptions& options_;
  std::optional<Client> client_;
  std::optional<Registry> registry_;
};

using Command = leafkeep::Command<Session>;
using Group = leafkeep::Group<Session>;

}  // namespace leafkeep::cli

#endif  // LEAFKEEP_CLI_SHELL_SESSION_H_
