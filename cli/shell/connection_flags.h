// The options that say how to reach the daemon, and the advice that names them.

#ifndef LEAFKEEP_CLI_SHELL_CONNECTION_FLAGS_H_
#define LEAFKEEP_CLI_SHELL_CONNECTION_FLAGS_H_

#include <cstdint>
#include <string>

#include "client/client.h"

namespace leafkeep::cli {

struct ConnectionFlags {
  // Checks the options and reads the files that they name. It sets up gRPC's log, so call it once.
  absl::StatusOr<client::Client> NewClient() const;

  // Warns if the token in its file ends before a wait of this length does.
  void WarnOfShortToken(absl::Duration wait) const;

  // Any error as the user is to read it, with the options that could mend it.
  std::string Explain(const absl::Status& error) const;
  // The same without the options of a second try.
  std::string ExplainCause(const absl::Status& error) const;

  std::string server = "127.0.0.1:7450";  // Or several, with commas between.
  bool plaintext = false;
  std::string ca, cert, cert_key;  // Paths of PEM files.
  std::string token_file, token_command;
  double timeout_seconds = 10;
  uint32_t approval_seconds = 0;
};

}  // namespace leafkeep::cli

#endif  // LEAFKEEP_CLI_SHELL_CONNECTION_FLAGS_H_
