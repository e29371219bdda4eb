// The sweep: finds what a crash, a restore or another replica has changed.

#ifndef LEAFKEEP_STORAGE_SWEEPER_H_
#define LEAFKEEP_STORAGE_SWEEPER_H_

#include <cstdint>
#include <set>
#include <span>

#include "storage/backend.h"

namespace leafkeep {

// Not thread-safe.
class Sweeper {
 public:
  explicit Sweeper(Backend& backend) : backend_(backend) {}

  // Brings every version's row and mark in step, starts and promotes successors that are due, and
  // refreshes the catalog. Trouble with one key is reported; only a failing store is an error.
  absl::Status Sweep();

 private:
  // Leaves in `row` and `mark` what the stores hold afterwards.
  absl::Status Tend(VersionRow& row, Mark& mark);
  absl::Status CatchUp(VersionRow& row);
  absl::Status TendSuccession(const VersionRow& row, bool newest);
  void DropDestroyed(std::span<const VersionRow> rows);
  absl::Status Record(const absl::Status& database, const absl::Status& witness);

  Backend& backend_;
  std::set<int64_t> behind_;  // Versions whose mark was reported, so that it is reported once.
};

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_SWEEPER_H_
