// leafkeepd: the daemon, and the operator's actions on its stores.

#include <unistd.h>

#include <csignal>
#include <iostream>
#include <memory>
#include <string>

#include "absl/strings/ascii.h"
#include "core/hide_memory.h"
#include "service/command_line.h"
#include "service/dev_stores.h"
#include "service/reporter.h"
#include "storage/maintenance.h"

namespace leafkeep {
namespace {

// What the operator must know before a command that cannot be undone. Empty for the others.
std::string WarningFor(const Invocation& invocation) {
  if (invocation.command == Command::kReseed) {
    return "reseed trusts the database. If that was restored, or a copy of it has signed, leaves "
           "will sign twice and their keys can be forged. If in doubt, retire the keys instead.";
  }
  if (invocation.command != Command::kPrune) return "";
  return absl::StrCat(
      "prune deletes the ledger entries of ",
      invocation.prune_key.empty() ? "every key" : invocation.prune_key, " from before ",
      absl::FormatTime("%Y-%m-%d %H:%M:%S UTC", invocation.prune_before, absl::UTCTimeZone()),
      " for good. `leafkeep audit export` saves them first.");
}

absl::Status Confirm(const Invocation& invocation) {
  const std::string warning = WarningFor(invocation);
  if (warning.empty() || invocation.confirmed) return absl::OkStatus();
  if (isatty(STDIN_FILENO) == 0) return absl::CancelledError(warning + " To go on, add --yes.");
  std::cerr << warning << "\nGo on? [y/N] ";
  std::string answer;
  std::getline(std::cin, answer);
  answer = absl::AsciiStrToLower(absl::StripAsciiWhitespace(answer));
  return answer == "y" || answer == "yes" ? absl::OkStatus()
                                          : absl::CancelledError("nothing was changed.");
}

absl::Status Maintain(const Invocation& invocation, const StoreOptions& stores, Log& log) {
  Metrics unserved("");
  Reporter reporter(log, unserved);
  const auto report = [&](std::string_view event, std::string_view what,
                          const absl::StatusOr<int64_t>& count) {
    if (!count.ok()) return count.status();
    log.Write(Level::kInfo, event,
              {{"key", invocation.prune_key}, {"count", static_cast<uint64_t>(*count)}});
    std::cout << what << ": " << *count << "\n";
    return absl::OkStatus();
  };
  switch (invocation.command) {
    case Command::kReseed:
      return report("reseeded", "Marks raised", Reseed(stores, reporter));
    case Command::kRewrap:
      return report("rewrapped", "Key versions moved to the first KEK", Rewrap(stores, reporter));
    case Command::kPrune:
      return report("pruned", "Ledger entries pruned",
                    Prune(stores, reporter, invocation.prune_key, invocation.prune_before));
    default:
      RETURN_IF_ERROR(Initialize(stores));
      std::cout << "The database, the witness and the KEK are ready.\n";
      return absl::OkStatus();
  }
}

absl::Status Run(const Invocation& invocation, Log& log) {
  RETURN_IF_ERROR(Confirm(invocation));
  const bool serving = invocation.command == Command::kServe;
  const Registry registry(invocation.serve.cpu);
  StoreOptions stores = invocation.stores;
  stores.find_algorithm = [&registry](std::string_view name) { return registry.Find(name); };

  std::unique_ptr<DevStores> dev;
  if (!invocation.dev_folder.empty()) {
    ASSIGN_OR_RETURN(dev, DevStores::Start(invocation.dev_folder));
    stores.database = dev->database();
    stores.witness = dev->witness();
    if (stores.keks.empty()) stores.keks = {dev->kek()};
  }
  RETURN_IF_ERROR(HideMemory());
  if (!serving) return Maintain(invocation, stores, log);

  HoldStopSignals();
  if (dev != nullptr) {
    RETURN_IF_ERROR(Initialize(stores));
    log.Write(Level::kWarning, "dev_mode",
              {{"detail", absl::StrCat("A copy of ", invocation.dev_folder,
                                       " is a second signer: never sign from a copy or a restored "
                                       "backup. Every user of this machine can sign.")}});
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
