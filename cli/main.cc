#include <csignal>
#include <string_view>

#include "cli/audit/commands.h"
#include "cli/commands/cert.h"
#include "cli/commands/commands.h"
#include "cli/shell/console.h"
#include "cli/speed/speed.h"

namespace leafkeep::cli {
namespace {

void AddCommands(Group& program) {
  AddAlgorithmsCommand(program);
  Group key = program.AddGroup("key", "Create, inspect and retire keys");
  AddKeyGenerationCommands(key);
  AddKeyViewCommands(key);
  AddKeyLifecycleCommands(key);
  AddConfirmCommand(key);
  AddSignCommand(program);
  AddVerifyCommands(program);
  Group cert =
      program.AddGroup("cert", "Make and check X.509 certificates, certificate requests and CRLs");
  AddCertCommands(cert);
  AddCertVerifyCommand(cert);
  Group approval = program.AddGroup("approval", "Read, approve and deny approval requests");
  AddApprovalCommands(approval);
  Group audit = program.AddGroup("audit", "Export and check the ledger, and list the events");
  AddExportCommand(audit);
  AddEventsCommand(audit);
  AddCheckCommand(audit);
  AddWhoAmICommand(program);
  AddHelperCommand(program);
  AddSpeedCommand(program);
  AddBenchCommand(program);
}

constexpr const char* kProgramFooter = R"(EXAMPLES:
  export LEAFKEEP_PLAINTEXT=1    # for `leafkeepd serve --dev`
  leafkeep key create firmware --algorithm XMSS-SHA2_10_256
  leafkeep sign --key firmware image.bin
  leafkeep verify --key firmware --signature image.bin.sig image.bin

An option --some-name also reads LEAFKEEP_SOME_NAME. A FILE may be -.
Exit status: 0 done or valid, 1 signature not valid, 2 anything else.)";

void AddCommonOptions(Parser& parser, CommonOptions& options) {
  parser.BeginCommonOptions();
  ConnectionFlags& connection = options.connection;
  parser
      .Add("--config", &options.config,
           "A file of LEAFKEEP_ variables, as `leafkeepd setup` writes")
      .Shown("FILE");
  parser.Add("--server", &connection.server, "The daemon's address, or several with commas between")
      .Shown("HOST:PORT");
  parser.AddFlag("--plaintext", &connection.plaintext,
                 "Connect without TLS, to a daemon on this machine");
  parser.Add("--ca", &connection.ca, "The CA of the daemon's certificate").Shown("FILE");
  parser.Add("--cert", &connection.cert, "Your certificate, for mutual TLS").Shown("FILE");
  parser.Add("--cert-key", &connection.cert_key, "That certificate's private key").Shown("FILE");
  parser.Add("--token-file", &connection.token_file, "An OIDC token, in place of a certificate")
      .Shown("FILE");
  parser
      .Add("--token-command", &connection.token_command,
           "A shell command that prints a fresh OIDC token")
      .Shown("COMMAND");
  parser.AddRivals("--token-file", "--token-command");
  for (const char* tls : {"--ca", "--cert", "--cert-key", "--token-file", "--token-command"})
    parser.AddRivals("--plaintext", tls);
  for (const char* pair : {"--cert", "--cert-key"}) {
    parser.AddRivals("--token-file", pair);
    parser.AddRivals("--token-command", pair);
  }
  parser.Add("--timeout", &connection.timeout_seconds, "For how long to try to reach the daemon")
      .Shown("SECONDS");
  parser
      .Add("--wait-for-approval", &connection.approval_seconds,
           "If the call needs approvals, for how long to wait for them")
      .Shown("SECONDS");
  parser.Add("--cpu", &options.cpu, "The CPU features that offline work may use")
      .Shown("MASK")
      .OneOf({"auto", "avx2", "portable"});
  parser.AddFlag("--json", &options.json, "Print the result as one JSON value");
  parser.AddFlag("-y,--yes", &options.consent.yes, "Do not ask before a step that cannot be undone")
      .NoteTyped(&options.consent.typed);
}

int Main(int argc, char** argv) {
  CommonOptions options;
  Session session(options);
  const Program program{
      .name = "leafkeep",
      .summary = "Signs and verifies with the hash-based keys that a Leafkeep daemon holds.",
      .footer = kProgramFooter,
      .examples_heading = "EXAMPLES:",
      .command_footer =
          "For --server, --plaintext, --json, --yes and the like, see `leafkeep --help`.",
      .note_override = NoteLine,
      .explain = [&](const absl::Status& error) { return session.Explain(error); }};
  return Parser::Main(program, argc, argv, [&](Parser& parser) {
    Group commands(parser, session);
    AddCommands(commands);
    AddCommonOptions(parser, options);
  });
}

}  // namespace
}  // namespace leafkeep::cli

int main(int argc, char** argv) {
  // A write past the user's limit on file size is then an error like any other.
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
  if (argc > 1 && std::string_view(argv[1]) == "helper") leafkeep::cli::EnterFolderOfHost();
  return leafkeep::cli::Main(argc, argv);
}
