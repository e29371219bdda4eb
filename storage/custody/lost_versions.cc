#include "storage/custody/lost_versions.h"

#include "storage/custody/installation.h"

namespace leafkeep {

absl::StatusOr<Inventory> Inventory::Read(Witness& witness) {
  Inventory inventory;
  ASSIGN_OR_RETURN(inventory.numbers, witness.Numbers(""));
  ASSIGN_OR_RETURN(inventory.marks, witness.EveryMark());
  return inventory;
}

absl::StatusOr<std::vector<LostVersion>> FindLostVersions(sql::Pool& database,
                                                          const Inventory& inventory) {
  ASSIGN_OR_RETURN(
      const sql::Result rows,
      database.Run({"SELECT fingerprint FROM key_version WHERE generation_failure = ''"}));
  std::set<Digest> held;
  for (int i = 0; i < rows.size(); ++i) held.insert(rows[i].NextArray<Digest>());
  return moves::FindLost(held, inventory.marks, inventory.numbers);
}

absl::StatusOr<std::vector<LostVersion>> FindLostVersions(Backend& backend) {
  RETURN_IF_ERROR(KeepPaired(backend.database, *backend.witness));
  ASSIGN_OR_RETURN(const Inventory inventory, Inventory::Read(*backend.witness));
  return FindLostVersions(backend.database, inventory);
}

}  // namespace leafkeep
