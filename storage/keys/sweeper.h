// The sweep: finds what a crash, a restore or another replica has changed.

#ifndef LEAFKEEP_STORAGE_KEYS_SWEEPER_H_
#define LEAFKEEP_STORAGE_KEYS_SWEEPER_H_

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>

#include "storage/custody/key_reports.h"
#include "storage/custody/lost_versions.h"

namespace leafkeep {

// Not thread-safe.
class Sweeper {
 public:
  Sweeper(Operations& operations, VersionCache& versions, KeyReports& reports, std::stop_token stop)
      : operations_(operations), versions_(versions), reports_(reports), stop_(std::move(stop)) {}

  // Brings every version's row and mark in step, starts and promotes successors that are due, and
  // refreshes the catalog. Trouble with one key is reported, and such a sweep does not count as one
  // that ran to its end. Only a store that fails, or a witness that is not the database's, is an
  // error.
  absl::Status Sweep();

  // Sweeps at each interval, when rung, and as soon as the database names another witness or has an
  // older schema, until a stop is requested.
  void Run();

 private:
  absl::StatusOr<Pairing> ReadPairing();
  absl::StatusOr<std::vector<VersionRow>> ReadDatabase();
  // Returns whether every row has all that its mark knows.
  absl::StatusOr<bool> TendAll(std::span<VersionRow> rows, Inventory& inventory, WitnessId witness);
  // Leaves in `row` and `inventory` what the stores hold afterwards.
  absl::Status Tend(VersionRow& row, Inventory& inventory, WitnessId witness);
  absl::Status TendSuccession(const VersionRow& row, bool newest);
  absl::Status CountWaitingApprovals();
  absl::Status NoteLost(std::span<const VersionRow> rows, const Inventory& inventory);
  void DropDestroyed(std::span<const VersionRow> rows);
  absl::Status Record(const absl::Status& database, const absl::Status& witness,
                      bool counts = false);

  Operations& operations_;
  VersionCache& versions_;
  KeyReports& reports_;
  const std::stop_token stop_;
  Catalog& catalog_ = reports_.catalog();
  Observer& observer_ = operations_.observer();
  StoreHealth found_;
  std::optional<Pairing> pairing_;  // As the latest sweep read it.
  // What was reported, so that it is reported once: versions by id, and lost ones by fingerprint.
  std::map<int64_t, absl::Status> stopped_;
  std::set<Digest> lost_;
};

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_KEYS_SWEEPER_H_
