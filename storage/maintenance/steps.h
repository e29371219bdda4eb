// What each of the operator's commands does once the stores are open. maintenance.h explains them.

#ifndef LEAFKEEP_STORAGE_MAINTENANCE_STEPS_H_
#define LEAFKEEP_STORAGE_MAINTENANCE_STEPS_H_

#include <string>

#include "absl/time/time.h"
#include "storage/custody/operation.h"
#include "storage/maintenance/maintenance.h"

namespace leafkeep {

absl::Status ChooseWitness(Operations& operations);
absl::StatusOr<int64_t> Rewrap(Operations& operations);
absl::StatusOr<int64_t> WriteOff(Operations& operations, VersionCache& versions,
                                 const std::string& key);
absl::StatusOr<int64_t> Prune(Operations& operations, VersionCache& versions,
                              const std::string& key, absl::Time before, PruneStopped stopped);

// Tries the move on the row alone, since there may be no witness yet.
absl::StatusOr<Recovery> PlanRecovery(Operations& operations, VersionCache& versions,
                                      const VersionRef& ref, uint64_t next_leaf);
// These two need a witness that is prepared.
absl::StatusOr<int64_t> Reseed(Operations& operations);
absl::StatusOr<uint64_t> ReseedAt(Operations& operations, const VersionRef& ref,
                                  uint64_t next_leaf);

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_MAINTENANCE_STEPS_H_
