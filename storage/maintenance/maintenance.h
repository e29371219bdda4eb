// The operator's actions. Each may be repeated or interrupted, and daemons may run meanwhile.
// Whatever one commits, it commits with an event that has the command's name as its method.

#ifndef LEAFKEEP_STORAGE_MAINTENANCE_MAINTENANCE_H_
#define LEAFKEEP_STORAGE_MAINTENANCE_MAINTENANCE_H_

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/time/time.h"
#include "storage/types/observer.h"
#include "storage/types/options.h"

namespace leafkeep {

// Prepares the database and the witness, and pairs them. Makes the first KEK file if it does not
// exist and the database has never had a KEK. It never makes a mark: see Reseed.
absl::Status Initialize(const StoreOptions& options, Observer& observer);

// Raises marks that are behind, missing or damaged to the database's values, and returns how many.
// The witness gets a new id, and replaces every earlier one. Every version is then unconfirmed.
absl::StatusOr<int64_t> Reseed(const StoreOptions& options, Observer& observer);

// What a backup knows of the one version that is to be brought back from it, and what would follow.
struct Recovery {
  VersionRef ref;
  uint64_t recorded_leaf;  // The next one, by the database.
  KeyState state;
  std::vector<LeafRange> ranges;
  uint64_t next_leaf;  // Once it is rounded up.
  uint64_t end;
  bool loses_anchor;
};
using ConfirmRecovery = absl::FunctionRef<absl::Status(const Recovery&)>;

// Reseeds and confirms one version, at a leaf that the operator vouches for, and no other. Returns
// the leaf at which it goes on.
absl::StatusOr<uint64_t> ReseedAt(const StoreOptions& options, Observer& observer,
                                  const VersionRef& ref, uint64_t next_leaf,
                                  ConfirmRecovery confirm);

// Whether the database, the witness, the KEKs and the anchor belong together, and every version
// opens. It writes to none of them, and migrates nothing. The witness may be left out.
struct Findings {
  std::vector<std::string> notes;
  std::vector<std::string> problems;
  std::set<std::string> keys;  // The names of all.
};
absl::StatusOr<Findings> Check(const StoreOptions& options, Observer& observer);
// A line for each store, KEK and anchor that the options lead to. None has a password or a PIN.
std::vector<std::string> DescribeStores(const StoreOptions& options);

// Accepts the lost versions and lost leaves of `key`, or of every key if that is empty, so that
// they are no longer problems. Returns how many losses that were. It also accepts all lost events.
absl::StatusOr<int64_t> WriteOff(const StoreOptions& options, Observer& observer,
                                 const std::string& key);

// Moves every key version to the first KEK, one at a time, and returns how many moved.
absl::StatusOr<int64_t> Rewrap(const StoreOptions& options, Observer& observer);

// Replaces each version's ledger entries from before `before` by one, and returns how many went.
// An empty `key` means every key. Stops at a bad tag or a hole, and leaves few-time keys alone,
// and losses. `stopped` is told of the first entry that was too new, for
// each version that has one.
using PruneStopped = absl::FunctionRef<void(const VersionRef&, uint64_t leaf, absl::Time at)>;
absl::StatusOr<int64_t> Prune(const StoreOptions& options, Observer& observer,
                              const std::string& key, absl::Time before, PruneStopped stopped);

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_MAINTENANCE_MAINTENANCE_H_
