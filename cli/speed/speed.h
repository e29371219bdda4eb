// leafkeep speed: times the core on a throw-away key. The only command that holds a Signer.

#ifndef LEAFKEEP_CLI_SPEED_SPEED_H_
#define LEAFKEEP_CLI_SPEED_SPEED_H_

#include "cli/shell/session.h"

namespace leafkeep::cli {

void AddSpeedCommand(Group& program);

}  // namespace leafkeep::cli

#endif  // LEAFKEEP_CLI_SPEED_SPEED_H_
