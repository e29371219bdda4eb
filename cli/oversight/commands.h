// The commands of approvers and auditors, and of whoever vouches for a key. Each function adds
// those of one source file.

#ifndef LEAFKEEP_CLI_OVERSIGHT_COMMANDS_H_
#define LEAFKEEP_CLI_OVERSIGHT_COMMANDS_H_

#include "cli/shell/parser.h"

namespace leafkeep::cli {

void AddApprovalCommands(Parser& approval);
void AddConfirmCommand(Parser& key);
void AddExportCommand(Parser& audit);
void AddEventsCommand(Parser& audit);
void AddCheckCommand(Parser& audit);

}  // namespace leafkeep::cli

#endif  // LEAFKEEP_CLI_OVERSIGHT_COMMANDS_H_
