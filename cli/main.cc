#include <csignal>

#include "cli/access/commands.h"
#include "cli/commands/cert.h"
#include "cli/commands/commands.h"
#include "cli/oversight/commands.h"
#include "cli/speed/speed.h"

namespace leafkeep::cli {
namespace {

void AddCommands(Parser& program) {
  AddAlgorithmsCommand(program);
  Parser key = program.AddGroup("key", "Create, inspect and retire keys");
  AddKeyGenerationCommands(key);
  AddKeyViewCommands(key);
  AddKeyLifecycleCommands(key);
  AddConfirmCommand(key);
  AddSignCommand(program);
  AddVerifyCommands(program);
  Parser cert = program.AddGroup("cert", "Make and check X.509 certificates, requests and CRLs");
  AddCertCommands(cert);
  AddCertVerifyCommand(cert);
  Parser approval = program.AddGroup("approval", "Read, approve and deny requests for approval");
  AddApprovalCommands(approval);
  Parser audit = program.AddGroup("audit", "Export and check the ledger, and list the events");
  AddExportCommand(audit);
  AddEventsCommand(audit);
  AddCheckCommand(audit);
  AddWhoAmICommand(program);
  AddHelperCommand(program);
  AddSpeedCommand(program);
  AddBenchCommand(program);
}

}  // namespace
}  // namespace leafkeep::cli

int main(int argc, char** argv) {
  // A write past the user's limit on file size is then an error like any other.
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
  return leafkeep::cli::Parser::Main(argc, argv, leafkeep::cli::AddCommands);
}
