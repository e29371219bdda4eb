// Finds out what reading cannot show: whether the stores take a durable write, and the KEKs answer.

#ifndef LEAFKEEP_STORAGE_KEYS_PROBER_H_
#define LEAFKEEP_STORAGE_KEYS_PROBER_H_

#include <future>

#include "absl/status/status.h"
#include "storage/custody/operations.h"
#include "storage/kek/kek_ring.h"
#include "storage/postgres/pool.h"

namespace leafkeep {

// Not thread-safe. It is apart from the sweep, which a store that hangs in a commit must not delay.
class Prober {
 public:
  Prober(Operations& operations, sql::Pool& pool, const KekRing& keks, Catalog& catalog)
      : operations_(operations), pool_(pool), keks_(keks), catalog_(catalog) {}

  // Tries all three at once and tells the catalog, within the stall timeout.
  void Probe();

  // Probes as often as the sweep runs, and sooner after a failure, until a stop is requested.
  void Run(const std::stop_token& stop);

 private:
  struct Part {
    std::future<absl::Status> attempt;  // One that hangs is not made again until it has ended.
    absl::Status outcome;
  };

  Operations& operations_;
  sql::Pool& pool_;
  const KekRing& keks_;
  Catalog& catalog_;
  Part database_;
  Part witness_;
  Part kek_;
};

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_KEYS_PROBER_H_
