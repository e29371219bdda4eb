// What the commands of leafkeepd share. docs/daemon.md explains them.

#ifndef LEAFKEEP_SERVICE_COMMANDS_STORE_COMMAND_H_
#define LEAFKEEP_SERVICE_COMMANDS_STORE_COMMAND_H_

#include <optional>
#include <string>
#include <vector>

#include "base/command/consent.h"
#include "base/command/parser.h"
#include "core/schemes/registry.h"
#include "service/telemetry/log.h"
#include "storage/types/observer.h"
#include "storage/types/options.h"

namespace leafkeep {

// What every command is given.
struct Invocation {
  Log log;
  std::vector<std::string> overridden;  // A sentence for each variable that --config overrode.
};
using DaemonCommands = Group<Invocation>;

// Each of these adds the commands of one source file.
void AddSetupCommand(DaemonCommands& program);
void AddServeCommand(DaemonCommands& program);
void AddMaintenanceCommands(DaemonCommands& program);
void AddSiteCommands(DaemonCommands& program);

// A command that has the options of the stores.
class StoreCommand : public Command<Invocation> {
 public:
  void Declare(Parser& parser) final;
  absl::StatusOr<Exit> Run(Invocation& invocation) override;

 protected:
  // The two halves of Run.
  absl::Status CheckStores() const;
  absl::Status StartAndWork(Log& log);

  // --key and --key-version, which must be typed. Returns the first.
  Option DeclareVersion(Parser& parser, VersionRef& ref, const std::string& help);

  StoreOptions stores_;
  Consent consent_;
  Cpu cpu_ = Cpu::Masked("auto").value();
  std::optional<Registry> registry_;  // For Work.
  bool needs_witness_ = true;
  bool dev_ = false;
  bool dev_typed_ = false;

 private:
  virtual void DeclareOwn(Parser& /*parser*/) {}
  // Runs once the stores of --dev are up, and memory is hidden.
  virtual absl::Status Work(Log& log, Observer& observer) = 0;

  std::string config_;  // It has been applied before parsing.
  std::string dev_folder_;
};

}  // namespace leafkeep

#endif  // LEAFKEEP_SERVICE_COMMANDS_STORE_COMMAND_H_
