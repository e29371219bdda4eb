// How long a key version will last. The metrics, the API and the status page all take it from here.
//
// The rate is that of a window: the most recent signatures, back to one of the version's samples.
// docs/monitoring.md explains the choice of the window.

#ifndef LEAFKEEP_STORAGE_TYPES_FORECAST_H_
#define LEAFKEEP_STORAGE_TYPES_FORECAST_H_

#include <cstdint>
#include <optional>
#include <span>

#include "absl/time/time.h"
#include "storage/types/key_info.h"

namespace leafkeep {

// Until only the reserve is left. Nothing for a version that has too little history, no limit, or
// no callers.
std::optional<double> DaysLeft(const VersionInfo& version, absl::Time now);

// Whether DaysLeft would never look past these samples, for a version with `left` leaves.
bool ReachesFarEnough(std::span<const UseSample> use, uint64_t left);

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_TYPES_FORECAST_H_
