// Gives versions their samples of use, and reads the ledger only for those that have changed.

#ifndef LEAFKEEP_STORAGE_CUSTODY_USE_SAMPLES_H_
#define LEAFKEEP_STORAGE_CUSTODY_USE_SAMPLES_H_

#include <cstdint>
#include <map>
#include <span>
#include <tuple>
#include <vector>

#include "base/instant.h"
#include "core/mutex.h"
#include "storage/tables/tables.h"

namespace leafkeep {

// Thread-safe.
class UseSamples {
 public:
  // They are only shown, so where the ledger cannot be read a version keeps those that it had.
  void Fill(Tables& tables, std::span<KeyInfo> keys);

 private:
  // All that a walk starts from.
  using Start = std::tuple<uint64_t, uint64_t, uint64_t, bool>;
  struct Known {
    Start start;
    Instant read;
    std::vector<UseSample> use;
  };

  static Start StartOf(const KeyInfo& key, const VersionInfo& version);
  // Says whether what it had is still right.
  bool Recall(const Start& start, VersionInfo& version) const;

  mutable Mutex mutex_;
  std::map<int64_t, Known> known_ ABSL_GUARDED_BY(mutex_);  // By the version's id.
};

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_CUSTODY_USE_SAMPLES_H_
