// leafkeepd: the daemon, and the operator's actions on its stores.

#include <csignal>
#include <string>

#include "service/commands/store_command.h"

namespace leafkeep {
namespace {

constexpr const char* kFooter = R"(Examples:
  leafkeepd serve --dev --data-dir ./leafkeep-data
  leafkeepd serve --help

Options may also be set in the environment: --tls-cert as LEAFKEEP_TLS_CERT. Those that
only reseed, site, hand-over and receive have must be typed, as must all of setup.)";

int Main(int argc, char** argv) {
  Invocation invocation;
  const Program program{
      .name = "leafkeepd",
      .summary = "Holds hash-based signing keys, and spends each leaf once.",
      .footer = kFooter,
      .examples_heading = "Examples:",
      .command_footer = "For variables such as LEAFKEEP_DATABASE, see `leafkeepd --help`.",
      .takes_empty_values = true,
      .note_override = [&](const std::string& sentence) {
        invocation.overridden.push_back(sentence);
      }};
  return Parser::Main(program, argc, argv, [&](Parser& parser) {
    DaemonCommands commands(parser, invocation);
    AddSetupCommand(commands);
    AddServeCommand(commands);
    AddMaintenanceCommands(commands);
    AddSiteCommands(commands);
  });
}

}  // namespace
}  // namespace leafkeep

int main(int argc, char** argv) {
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  return leafkeep::Main(argc, argv);
}
