// leafkeepd: the daemon, and the operator's actions on its stores.

#include <csignal>
#include <iostream>
#include <memory>
#include <string>

#include "base/hide_memory.h"
#include "service/command_line.h"
#include "service/dev/dev_stores.h"
#include "service/maintenance_commands.h"
#include "storage/maintenance.h"

namespace leafkeep {
namespace {

absl::Status Run(const Invocation& invocation, Log& log) {
  if (invocation.command == Command::kSetup) {
    ASSIGN_OR_RETURN(const std::string next_steps, SetUp(invocation.setup));
    std::cout << next_steps;
    return absl::OkStatus();
  }
  const bool serving = invocation.command == Command::kServe;
  const Registry registry(invocation.serve.cpu);
  StoreOptions stores = invocation.stores;
  stores.find_algorithm = [&registry](std::string_view name) { return registry.Find(name); };

  for (const std::string& sentence : invocation.overridden) {
    if (serving) {
      log.Write(Level::kWarning, "setting_overridden", {{"detail", sentence}});
    } else {
      std::cerr << sentence << "\n";
    }
  }

  std::unique_ptr<DevStores> dev;
  if (!invocation.dev_folder.empty()) {
    ASSIGN_OR_RETURN(dev, DevStores::Start(invocation.dev_folder));
    stores.database = dev->database();
    stores.witness = dev->witness();
    if (stores.keks.empty()) stores.keks = {dev->kek()};
  }
  RETURN_IF_ERROR(HideMemory());
  if (!serving) return Maintain(invocation, stores, registry, log);

  HoldStopSignals();
  if (!invocation.plaintext_variable.empty()) {
    log.Write(
        Level::kWarning, "plaintext",
        {{"detail",
          absl::StrCat(
              "There is no TLS, and every user of this machine has every right, only because ",
              invocation.plaintext_variable, " is set in the environment.")}});
  }
  if (dev != nullptr) {
    Observer silent;  // Serving reports the same.
    RETURN_IF_ERROR(Initialize(stores, silent));
    log.Write(Level::kWarning, "dev_mode",
              {{"detail",
                "Every user of this machine can sign. After a reboot, keys wait for "
                "`leafkeep key confirm --all`."}});
  }
  return Serve(invocation.serve, stores, registry, log);
}

}  // namespace
}  // namespace leafkeep

int main(int argc, char** argv) {
  using leafkeep::Level;
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  const auto parsed = leafkeep::ParseCommandLine(argc, argv);
  if (const int* exit_code = std::get_if<int>(&parsed)) return *exit_code;
  const auto& invocation = std::get<leafkeep::Invocation>(parsed);

  leafkeep::Log log;
  const absl::Status status = leafkeep::Run(invocation, log);
  if (invocation.command == leafkeep::Command::kServe) {
    log.Write(status.ok() ? Level::kInfo : Level::kError, status.ok() ? "stopped" : "cannot_start",
              {{"error", status.message()}});
  } else if (!status.ok()) {
    std::cerr << "leafkeepd: " << status.message() << "\n";
  }
  return status.ok() ? 0 : leafkeep::kExitRefused;
}
