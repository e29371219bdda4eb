// The commands of approvers and auditors, and of whoever vouches for a key. Each function adds
// those of one source file.

#ifndef LEAFKEEP_CLI_AUDIT_COMMANDS_H_
#define LEAFKEEP_CLI_AUDIT_COMMANDS_H_

#include "cli/shell/session.h"

namespace leafkeep::cli {

void AddApprovalCommands(Group& approval);
void AddConfirmCommand(Group& key);
void AddExportCommand(Group& audit);
void AddEventsCommand(Group& audit);
void AddCheckCommand(Group& audit);

}  // namespace leafkeep::cli

#endif  // LEAFKEEP_CLI_AUDIT_COMMANDS_H_
