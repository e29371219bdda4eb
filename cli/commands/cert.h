// The commands of `leafkeep cert` that sign.

#ifndef LEAFKEEP_CLI_COMMANDS_CERT_H_
#define LEAFKEEP_CLI_COMMANDS_CERT_H_

#include "cli/shell/session.h"

namespace leafkeep::cli {

void AddCertCommands(Group& cert);

}  // namespace leafkeep::cli

#endif  // LEAFKEEP_CLI_COMMANDS_CERT_H_
