#include "storage/custody/lost_versions.h"

#include "storage/custody/installation.h"
#include "storage/tables/version_row.h"

namespace leafkeep {

absl::StatusOr<Inventory> Inventory::Read(Witness& witness) {
  Inventory inventory;
  ASSIGN_OR_RETURN(inventory.numbers, witness.Numbers(""));
  ASSIGN_OR_RETURN(inventory.marks, witness.EveryMark());
  return inventory;
}

absl::StatusOr<std::vector<LostVersion>> FindLostVersions(sql::Pool& database,
                                                          const Inventory& inventory) {
  ASSIGN_OR_RETURN(const sql::Result rows, database.Run(SelectFingerprints()));
  std::set<Digest> held;
  for (int i = 0; i < rows.size(); ++i) held.insert(rows[i].NextArray<Digest>());
  return moves::FindLost(held, inventory.marks, inventory.numbers);
}

absl::StatusOr<std::vector<LostVersion>> FindLostVersions(Custody& custody) {
  RETURN_IF_ERROR(KeepPaired(custody.database, *custody.witness).status());
  ASSIGN_OR_RETURN(const Inventory inventory, Inventory::Read(*custody.witness));
  return FindLostVersions(custody.database, inventory);
}

}  // namespace leafkeep
