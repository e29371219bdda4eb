// The options of leafkeepd. docs/daemon.md explains them.

#ifndef LEAFKEEP_SERVICE_COMMAND_LINE_H_
#define LEAFKEEP_SERVICE_COMMAND_LINE_H_

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "service/daemon.h"
#include "service/setup/setup.h"
#include "storage/types/options.h"

namespace leafkeep {

inline constexpr int kExitRefused = 2;

enum class Command : uint8_t {
  kInit,
  kServe,
  kReseed,
  kRewrap,
  kPrune,
  kWriteOff,
  kCheck,
  kSite,
  kHandOver,
  kReceive,
  kSetup
};

// For site, hand-over and receive.
struct SiteOptions {
  std::string output, to, package, public_key;  // Paths.
  std::optional<uint64_t> leaves;
  bool again = false;
  std::optional<uint64_t> from;
  bool anchored = false;
};

struct Invocation {
  Command command;
  StoreOptions stores;     // Without find_algorithm.
  std::string dev_folder;  // Empty without --dev.
  bool confirmed = false;
  // Set by the environment alone, where it is easily left behind.
  bool confirmed_by_environment = false;
  std::string plaintext_variable;       // Such as LEAFKEEP_PLAINTEXT, or empty.
  std::vector<std::string> overridden;  // What ApplySettingsFile said.
  ServeOptions serve;
  std::string key;       // Empty: every key.
  uint32_t version = 0;  // 0: the primary one.
  std::optional<uint64_t> next_leaf;
  SiteOptions sites;
  SetupOptions setup;
  absl::Time prune_before;
};

// Or an exit code, once it has printed the help, the version or what is wrong.
std::variant<Invocation, int> ParseCommandLine(int argc, char** argv);

}  // namespace leafkeep

#endif  // LEAFKEEP_SERVICE_COMMAND_LINE_H_
