// Finds the versions that the witness knows and the database lacks.

#ifndef LEAFKEEP_STORAGE_CUSTODY_LOST_VERSIONS_H_
#define LEAFKEEP_STORAGE_CUSTODY_LOST_VERSIONS_H_

#include <vector>

#include "storage/custody/custody.h"
#include "storage/rules/version_numbers.h"

namespace leafkeep {

// All that the witness holds.
struct Inventory {
  static absl::StatusOr<Inventory> Read(Witness& witness);

  MarkTable marks;
  VersionNumbers numbers;
};

// It reads the rows after the witness, so a version that was made in between does not look lost.
absl::StatusOr<std::vector<LostVersion>> FindLostVersions(sql::Pool& database,
                                                          const Inventory& inventory);
// The same, once the witness has shown itself to be the database's.
absl::StatusOr<std::vector<LostVersion>> FindLostVersions(Custody& custody);

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_CUSTODY_LOST_VERSIONS_H_
