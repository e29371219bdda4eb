// `leafkeepd serve`: puts the parts together, and runs them until a signal.

#ifndef LEAFKEEP_SERVICE_DAEMON_H_
#define LEAFKEEP_SERVICE_DAEMON_H_

#include <cstddef>
#include <optional>
#include <string>

#include "absl/time/time.h"
#include "base/address.h"
#include "core/schemes/registry.h"
#include "service/telemetry/log.h"
#include "storage/types/options.h"

namespace leafkeep {

// docs/daemon.md explains each.
struct ServeOptions {
  // Refuses what would be open to the network, and plaintext that looks protected.
  absl::Status Check() const;

  Cpu cpu;
  Address listen;
  Address metrics_listen;
  std::optional<Address> http_listen;
  bool plaintext = false;
  bool allow_tokens = false;
  std::string tls_cert;
  std::string tls_key;
  std::string client_ca;
  std::string policy;
  size_t max_in_flight = 1024;
  size_t max_connections = 4096;
  absl::Duration stream_idle_timeout = absl::Seconds(30);
  absl::Duration drain_delay;
  absl::Duration drain_timeout = absl::Seconds(20);
};

// Call it before there is a second thread that takes signals. Serve then takes SIGTERM and SIGINT
// when it is ready.
void HoldStopSignals();

// Fails only at start-up. Returns OK after a drain.
absl::Status Serve(const ServeOptions& options, const StoreOptions& stores,
                   const Registry& registry, Log& log);

}  // namespace leafkeep

#endif  // LEAFKEEP_SERVICE_DAEMON_H_
