// Each function adds the command of one source file.

#ifndef LEAFKEEP_CLI_ACCESS_COMMANDS_H_
#define LEAFKEEP_CLI_ACCESS_COMMANDS_H_

#include "cli/shell/parser.h"

namespace leafkeep::cli {

void AddWhoAmICommand(Parser& program);
void AddHelperCommand(Parser& program);

}  // namespace leafkeep::cli

#endif  // LEAFKEEP_CLI_ACCESS_COMMANDS_H_
