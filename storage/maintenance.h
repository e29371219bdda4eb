// The operator's actions. Each may be repeated or interrupted, and daemons may run meanwhile.

#ifndef LEAFKEEP_STORAGE_MAINTENANCE_H_
#define LEAFKEEP_STORAGE_MAINTENANCE_H_

#include <cstdint>
#include <string>

#include "absl/time/time.h"
#include "storage/observer.h"
#include "storage/options.h"

namespace leafkeep {

// Prepares the database and the witness. Makes the first KEK file if it does not exist and the
// database has never had a KEK. It never makes a mark: see Reseed.
absl::Status Initialize(const StoreOptions& options);

// Raises marks that are behind, missing or damaged to the database's values, and returns how many.
// Safe only if this is the only database and has lost nothing since its last sweep.
absl::StatusOr<int64_t> Reseed(const StoreOptions& options, Observer& observer);

// Moves every key version to the first KEK, one at a time, and returns how many moved.
absl::StatusOr<int64_t> Rewrap(const StoreOptions& options, Observer& observer);

// Replaces each version's ledger entries from before `before` by one, and returns how many went.
// An empty `key` means every key. Stops at a bad tag or a hole, and leaves few-time keys alone.
absl::StatusOr<int64_t> Prune(const StoreOptions& options, Observer& observer,
                              const std::string& key, absl::Time before);

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_MAINTENANCE_H_
