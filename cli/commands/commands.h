// The commands of leafkeep. Each function adds those of one source file.

#ifndef LEAFKEEP_CLI_COMMANDS_COMMANDS_H_
#define LEAFKEEP_CLI_COMMANDS_COMMANDS_H_

#include "cli/shell/session.h"

namespace leafkeep::cli {

void AddAlgorithmsCommand(Group& program);
void AddKeyGenerationCommands(Group& key);
void AddKeyViewCommands(Group& key);
void AddKeyLifecycleCommands(Group& key);
void AddSignCommand(Group& program);
void AddVerifyCommands(Group& program);
void AddCertVerifyCommand(Group& cert);
void AddWhoAmICommand(Group& program);
void AddHelperCommand(Group& program);
// For `leafkeep helper`, before it reads any file: goes to where its plug-in was loaded.
void EnterFolderOfHost();
void AddBenchCommand(Group& program);

}  // namespace leafkeep::cli

#endif  // LEAFKEEP_CLI_COMMANDS_COMMANDS_H_
