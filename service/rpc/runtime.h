// What the handlers of all RPCs share.

#ifndef LEAFKEEP_SERVICE_RPC_RUNTIME_H_
#define LEAFKEEP_SERVICE_RPC_RUNTIME_H_

#include <atomic>
#include <memory>

#include "base/thread.h"
#include "base/worker_pool.h"
#include "core/schemes/registry.h"
#include "service/access/admission.h"
#include "service/access/policy.h"
#include "service/telemetry/log.h"
#include "service/telemetry/metrics.h"
#include "service/tokens/issuers.h"
#include "storage/store.h"

namespace leafkeep {

// gRPC's threads neither block nor sign. Each task here belongs to a call that holds a slot of
// Admission, which so bounds the queues.
struct Pools {
  WorkerPool signing{"lk-signing", CoreCount()};
  // A stateless signature can take a thousand times as long, and must not queue ahead of the rest.
  WorkerPool stateless_signing{"lk-stateless", CoreCount()};
  WorkerPool hashing{"lk-hashing", CoreCount(),
                     /*niceness=*/5};  // Verify, and the chunks of streams.
  // Large bodies of the HTTP port, one at a time, since that takes a few times their size.
  WorkerPool decoding{"lk-decoding", 1};
  // These two wait for the stores.
  WorkerPool reading{"lk-reading", 2};
  WorkerPool managing{"lk-managing", 2};
};

struct Runtime {
  // Not the store's: Verify lets any caller fill this one's bounded memory of mixed HSS sets.
  const Registry registry;
  Store& store;
  Log& log;
  Metrics& metrics;
  const std::atomic<std::shared_ptr<const Policy>>& policy;
  bool plaintext;                // Then every caller is "plaintext".
  Issuers* issuers;              // Null unless tokens are allowed.
  absl::Duration lock_patience;  // How long a call may be tried again for a lock that another has.
  Admission admission;
  Pools pools;
  std::atomic<bool> out_of_time = false;  // A drain has given up on the calls under way.
};

}  // namespace leafkeep

#endif  // LEAFKEEP_SERVICE_RPC_RUNTIME_H_
