// How background work ends when the store closes.

#ifndef LEAFKEEP_STORAGE_TYPES_STOP_H_
#define LEAFKEEP_STORAGE_TYPES_STOP_H_

#include <stop_token>

#include "core/status.h"

namespace leafkeep {

inline absl::Status CheckRunning(const std::stop_token& stop) {
  if (!stop.stop_requested()) return absl::OkStatus();
  return Error(Reason::kShuttingDown, "this daemon is stopping. Retry with the same request id.");
}

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_TYPES_STOP_H_
