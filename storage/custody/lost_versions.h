// The versions that the witness knows and the database lacks, and the numbers that they keep.

#ifndef LEAFKEEP_STORAGE_CUSTODY_LOST_VERSIONS_H_
#define LEAFKEEP_STORAGE_CUSTODY_LOST_VERSIONS_H_

#include <string>
#include <vector>

#include "storage/tables/tables.h"
#include "storage/witness/witness.h"

namespace leafkeep {

// All that the witness holds.
struct Inventory {
  static absl::StatusOr<Inventory> Read(WitnessReader& witness);

  MarkTable marks;
  VersionNumbers numbers;
};

// It reads the rows after the witness, so a version that was made in between does not look lost.
absl::StatusOr<std::vector<LostVersion>> FindLostVersions(Tables& tables,
                                                          const Inventory& inventory);
// The same, once the witness has shown itself to be the database's.
class Operations;
absl::StatusOr<std::vector<LostVersion>> FindLostVersions(Operations& operations);

// moves::NumberFor, from every number that either store knows to be given out. The key is locked.
// A received version keeps the number that it `wanted`, unless that means another key here.
absl::StatusOr<uint32_t> ChooseNumber(Tables& tables, WitnessReader& witness,
                                      const std::string& name, const Digest& fingerprint,
                                      uint32_t wanted = 0);

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_CUSTODY_LOST_VERSIONS_H_
