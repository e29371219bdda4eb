// Starts operations. Beside them it gives only what cannot change either store.

#ifndef LEAFKEEP_STORAGE_CUSTODY_OPERATIONS_H_
#define LEAFKEEP_STORAGE_CUSTODY_OPERATIONS_H_

#include <functional>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "absl/time/time.h"
#include "base/wakeup.h"
#include "storage/approvals/approval.h"
#include "storage/custody/database.h"
#include "storage/custody/version_cache.h"
#include "storage/types/catalog.h"
#include "storage/witness/witness.h"

namespace leafkeep {

class Operation;

// How often a daemon reads the pairing, whatever its sweep interval.
inline constexpr absl::Duration kPairingPoll = absl::Milliseconds(500);

// One for each process. Thread-safe.
class Operations {
 public:
  struct Parts {
    const StoreOptions& options;
    Observer& observer;
    Database& database;
    Witness& witness;
    VersionCache& versions;
    Catalog& catalog;
    std::function<void(int64_t version_id)> forget_trees;
  };
  explicit Operations(Parts parts) : parts_(std::move(parts)) {}

  Operation Begin();

  // A thread must not use these two while it has an operation under way: behind a pooler, waiting
  // for a second connection while holding one can starve every daemon.
  Tables& tables() const { return parts_.database.tables(); }
  absl::StatusOr<std::vector<AuditEvent>> ReadEvents(const WhichEvents& which) const {
    return parts_.database.events().Read(which);
  }

  WitnessReader& witness() const { return parts_.witness; }
  const StoreOptions& options() const { return parts_.options; }
  Observer& observer() const { return parts_.observer; }

  // The witness's id, if it passes moves::CheckPairing. One that was replaced retires.
  absl::StatusOr<WitnessId> CheckPairing();
  // The same, and it has a database that was restored or upgraded name this witness.
  absl::StatusOr<WitnessId> KeepPaired();

  // Another database may use this witness, such as a restored dump beside production. The two may
  // both sign, but neither may do there what the other could not undo. This is WITNESS_SHARED while
  // the other's daemons beat. Once after a restart, restore or failover, it takes three seconds to
  // see that they do not. So call it before Begin.
  absl::Status CheckNoOtherDatabase();
  // Tells the witness that this database's daemons use it. A failure is for the probe to find.
  void Beat();
  static constexpr absl::Duration kBeatInterval = absl::Seconds(1);

  // Opens a request for each subject that has no open one. Returns the error for each:
  // APPROVAL_REQUIRED with the id, or QUOTA_EXCEEDED if its caller has too many requests open.
  absl::StatusOr<std::vector<absl::Status>> AskForApprovals(std::span<const Subject> subjects);

  // The end of the last batch that this process committed with a secret, whatever has become of the
  // stores since.
  uint64_t Remembered(const Digest& fingerprint) const;

  // Whoever commits something that a background thread must follow up rings its bell.
  Wakeup sweep_now;
  Wakeup generate_now;

 private:
  friend class Operation;

  const Parts parts_;
  mutable Mutex mutex_;
  std::map<Digest, uint64_t> remembered_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_CUSTODY_OPERATIONS_H_
