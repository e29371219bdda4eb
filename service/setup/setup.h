// `leafkeepd setup`. docs/guides/first-signature.md walks through it.

#ifndef LEAFKEEP_SERVICE_SETUP_SETUP_H_
#define LEAFKEEP_SERVICE_SETUP_SETUP_H_

#include <string>
#include <vector>

#include "core/status.h"

namespace leafkeep {

struct SetupOptions {
  std::string folder;
  std::vector<std::string> hosts;
  std::string client;  // With it, only that caller's files are made.
  // For the daemon's settings. Each may be empty.
  std::string database, witness, listen, http_listen, metrics_listen;
};

// Never replaces a file, and writes nothing if one is in the way. Returns what to tell the user.
absl::StatusOr<std::string> SetUp(const SetupOptions& options);

}  // namespace leafkeep

#endif  // LEAFKEEP_SERVICE_SETUP_SETUP_H_
