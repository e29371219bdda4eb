// When each key version will run out, at its rate of use.

#ifndef LEAFKEEP_SERVICE_TELEMETRY_FORECAST_H_
#define LEAFKEEP_SERVICE_TELEMETRY_FORECAST_H_

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "absl/time/time.h"
#include "core/mutex.h"
#include "storage/types/key_info.h"

namespace leafkeep {

// Thread-safe.
class Forecast {
 public:
  // How often Note should be called. "Recent" is since the call before the last.
  static constexpr absl::Duration kPeriod = absl::Hours(12);

  void Note(const std::vector<KeyInfo>& keys, absl::Time now);

  // By the faster of the version's lifetime rate and its recent rate. Skipped leaves are not use.
  // Nothing for a version that has not signed or has no limit.
  std::optional<absl::Time> Exhaustion(const VersionInfo& version, absl::Time now) const;

 private:
  struct Snapshot {
    absl::Time at;
    std::map<int64_t, uint64_t> signed_by_id;
  };

  mutable Mutex mutex_;
  std::optional<Snapshot> older_ ABSL_GUARDED_BY(mutex_);
  std::optional<Snapshot> newer_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace leafkeep

#endif  // LEAFKEEP_SERVICE_TELEMETRY_FORECAST_H_
