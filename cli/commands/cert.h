// The commands of `leafkeep cert` that sign, and the CMS side of `leafkeep sign`.

#ifndef LEAFKEEP_CLI_COMMANDS_CERT_H_
#define LEAFKEEP_CLI_COMMANDS_CERT_H_

#include <string>

#include "cli/shell/session.h"
#include "client/remote_key.h"

namespace leafkeep::cli {

void AddCertCommands(Group& cert);

struct CmsJob {
  std::string input, signer_certificate, output;  // Paths.
  std::string request_id;
  Labels labels;
};
absl::StatusOr<Exit> SignCms(Session& session, const RemoteKey& key, const CmsJob& job);

}  // namespace leafkeep::cli

#endif  // LEAFKEEP_CLI_COMMANDS_CERT_H_
