// A load generator that costs little CPU, since it often shares its cores with the daemon.

#ifndef LEAFKEEP_CLI_COMMANDS_LOAD_H_
#define LEAFKEEP_CLI_COMMANDS_LOAD_H_

#include <cstdint>
#include <string>
#include <vector>

#include "client/remote_key.h"

namespace leafkeep::cli {

struct Load {
  std::string key;  // If empty, the calls are health checks.
  uint32_t version = 0;
  uint64_t count = 0;        // Signatures or health checks.
  uint32_t concurrency = 0;  // The most calls in flight.
  uint32_t batch = 0;        // Items in each BatchSign; 0 for Sign.
  bool id_for_each = false;
  uint32_t rate = 0;  // How many of `count` fall due each second; 0 for all at once.
};

// The three counts add up to Load::count.
struct LoadResult {
  void Count(const absl::Status& status, uint64_t items);

  uint64_t done = 0;
  uint64_t refused = 0;  // RESOURCE_EXHAUSTED: overload or a quota.
  uint64_t errors = 0;
  absl::Status first_error;
  double seconds = 0;
  double seconds_to_offer = 0;  // Until the last call began.
  // From when a call began, not from when it fell due.
  std::vector<float> latencies_ms;  // Of the calls that achieved something.
  std::vector<float> refusal_latencies_ms;
};

// As a program would: `concurrency` threads each call RemoteKey::Sign, which merges and retries.
LoadResult RunThreads(const client::RemoteKey& key, const Load& load);

// Signs distinct 32-byte messages, each with a request id, on one thread and without retries.
// Fails only if the daemon cannot be reached at the start.
absl::StatusOr<LoadResult> RunLoad(const client::Client& client, const Load& load);

}  // namespace leafkeep::cli

#endif  // LEAFKEEP_CLI_COMMANDS_LOAD_H_
