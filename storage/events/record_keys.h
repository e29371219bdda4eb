// The record keys that this process has unwrapped. There is one, unless a restore brought another.

#ifndef LEAFKEEP_STORAGE_EVENTS_RECORD_KEYS_H_
#define LEAFKEEP_STORAGE_EVENTS_RECORD_KEYS_H_

#include <map>

#include "core/mutex.h"
#include "storage/tables/own_keys.h"
#include "storage/tables/tagger.h"

namespace leafkeep {

// Thread-safe. A miss blocks on the KEK.
class RecordKeys {
 public:
  explicit RecordKeys(const KekRing& keks);

  // For the result of kRecordKey.Select. If that is empty, no tag matches. The tagger lives as long
  // as this object.
  absl::StatusOr<const Tagger*> Open(const absl::StatusOr<sql::Result>& selected);
  // Gives the database one, unless it has one.
  absl::Status Make(const sql::Session& session) const;

 private:
  const KekRing& keks_;
  const Tagger stranger_;
  Mutex mutex_;
  std::map<int64_t, Tagger> by_id_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_EVENTS_RECORD_KEYS_H_
