// What this process last saw of every key, for gauges and probes that must not wait for a store.

#ifndef LEAFKEEP_STORAGE_TYPES_CATALOG_H_
#define LEAFKEEP_STORAGE_TYPES_CATALOG_H_

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/time/time.h"
#include "base/instant.h"
#include "core/mutex.h"
#include "storage/types/key_info.h"

namespace leafkeep {

// How many requests too few have approved.
struct WaitingApprovals {
  size_t in_all = 0;
  std::map<std::string, size_t> by_key;
};

struct StoreHealth {
  absl::Status database;  // As the latest sweep found them, or else the latest probe.
  absl::Status witness;
  Instant last_sweep;        // When one last brought every row up to its mark.
  size_t lost_versions = 0;  // That the witness knows and the database lacks.
  absl::Status kek;
  WaitingApprovals waiting_approvals;
  uint64_t anchor_writes = 0;  // In the life of the TPM's table.
  uint64_t ledger_bytes = 0;
  std::optional<bool> anchor_up;  // Nothing without a TPM.
};

// Whether each store took a durable write, and whether the KEKs answered.
struct Probed {
  absl::Status database;
  absl::Status witness;
  absl::Status kek;
};

// Follows this process's own changes at once, and other replicas' with the next sweep.
class Catalog {
 public:
  std::vector<KeyInfo> Keys() const;  // By name.
  StoreHealth Health() const;

  // The rest is for storage. A sweep takes a ticket before it reads the stores, so that what it
  // read cannot replace a change that this process made meanwhile.
  uint64_t Ticket();
  void ReplaceAll(std::vector<KeyInfo> keys, uint64_t ticket);
  void Replace(KeyInfo key);
  // Returns false if the version is not known here as generated.
  bool NoteCounters(const std::string& key, int64_t version_id, uint64_t next_leaf,
                    uint64_t skipped);
  void SetHealth(StoreHealth health);
  void SetProbed(Probed probed);
  void SetWaitingApprovals(WaitingApprovals waiting);
  void SetAnchorUp(bool up);

 private:
  struct Entry {
    KeyInfo key;
    uint64_t replaced_at = 0;
    uint64_t counted_at = 0;
  };

  mutable Mutex mutex_;
  std::map<std::string, Entry> entries_ ABSL_GUARDED_BY(mutex_);
  uint64_t clock_ ABSL_GUARDED_BY(mutex_) = 0;
  StoreHealth health_ ABSL_GUARDED_BY(mutex_);
  Probed probed_ ABSL_GUARDED_BY(mutex_);
  WaitingApprovals waiting_approvals_ ABSL_GUARDED_BY(mutex_);
  std::optional<bool> anchor_up_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_TYPES_CATALOG_H_
