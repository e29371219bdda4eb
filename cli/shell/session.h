// What all commands share: the common options, the daemon and the algorithms.

#ifndef LEAFKEEP_CLI_SHELL_SESSION_H_
#define LEAFKEEP_CLI_SHELL_SESSION_H_

#include <optional>
#include <string>
#include <string_view>

#include "client/client.h"
#include "core/schemes/registry.h"

namespace leafkeep::cli {

struct CommonOptions {
  ConnectionOptions connection;
  std::string cpu = "auto";  // A mask that Cpu::Masked knows.
  bool json = false;
  bool yes = false;
};

class Session {
 public:
  explicit Session(const CommonOptions& options) : options_(options) {}

  // Whether standard output is to be one JSON value; see json.h.
  bool json() const { return options_.json; }

  // Both are made on first use, so that offline commands need no connection options.
  absl::StatusOr<Client*> client();
  const Registry& registry();

  template <typename Response>
  absl::StatusOr<Response> Call(const google::protobuf::Message& request,
                                Retry retry = Retry::kAlways) {
    ASSIGN_OR_RETURN(const Client* daemon, client());
    return daemon->Call<Response>(request, retry);
  }

  // Succeeds with --yes, or if a user at a terminal agrees to what `consequence` describes.
  absl::Status Confirm(std::string_view consequence) const;

 private:
  const CommonOptions& options_;
  std::optional<Client> client_;
  std::optional<Registry> registry_;
};

}  // namespace leafkeep::cli

#endif  // LEAFKEEP_CLI_SHELL_SESSION_H_
