#include "storage/custody/lost_versions.h"

#include <algorithm>
#include <set>

#include "storage/custody/operations.h"

namespace leafkeep {

absl::StatusOr<Inventory> Inventory::Read(WitnessReader& witness) {
  Inventory inventory;
  ASSIGN_OR_RETURN(inventory.numbers, witness.Numbers(""));
  ASSIGN_OR_RETURN(inventory.marks, witness.EveryMark());
  return inventory;
}

absl::StatusOr<std::vector<LostVersion>> FindLostVersions(Tables& tables,
                                                          const Inventory& inventory) {
  ASSIGN_OR_RETURN(const std::vector<VersionRow> rows, tables.ReadVersions({}));
  std::set<Digest> held;
  for (const VersionRow& row : rows) {
    if (!row.failed()) held.insert(row.fingerprint);
  }
  return moves::FindLost(held, inventory.marks, inventory.numbers);
}

absl::StatusOr<std::vector<LostVersion>> FindLostVersions(Operations& operations) {
  RETURN_IF_ERROR(operations.KeepPaired().status());
  ASSIGN_OR_RETURN(const Inventory inventory, Inventory::Read(operations.witness()));
  return FindLostVersions(operations.tables(), inventory);
}

absl::StatusOr<uint32_t> ChooseNumber(Tables& tables, WitnessReader& witness,
                                      const std::string& name, const Digest& fingerprint,
                                      uint32_t wanted) {
  ASSIGN_OR_RETURN(VersionNumbers numbers, witness.Numbers(name));
  ASSIGN_OR_RETURN(VersionNumbers lost, tables.ReadLostNumbers(name));
  numbers.merge(lost);  // Which leaves in `lost` the numbers that both have.
  ASSIGN_OR_RETURN(const std::vector<VersionRow> rows, tables.ReadVersions({name}));
  const uint32_t next =
      moves::NumberFor(numbers, name, fingerprint, rows.empty() ? 0 : rows.back().ref.version);
  if (wanted == 0 || wanted >= next) return std::max(wanted, next);
  const VersionRef ref{name, wanted};
  const auto is_anothers = [&](const VersionNumbers& taken) {
    return taken.contains(ref) && taken.at(ref) != fingerprint;
  };
  return std::ranges::count(rows, ref, &Standing::ref) > 0 || is_anothers(numbers) ||
                 is_anothers(lost)
             ? next
             : wanted;
}

}  // namespace leafkeep
