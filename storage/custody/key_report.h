// Turns what the two stores hold into what users see.

#ifndef LEAFKEEP_STORAGE_CUSTODY_KEY_REPORT_H_
#define LEAFKEEP_STORAGE_CUSTODY_KEY_REPORT_H_

#include <span>
#include <string>
#include <vector>

#include "storage/custody/custody.h"

namespace leafkeep {

struct WitnessMarks {
  WitnessId witness;
  std::vector<Mark> of_rows;
};
using Marks = absl::StatusOr<WitnessMarks>;

// What is known of a version without its lock and its KEK, so only for showing or for a first look.
VersionState Glance(const Custody& custody, const VersionRow& row, const Mark& mark,
                    WitnessId witness);

// One mark for each row. Call it after the rows were read; see moves::CheckMark.
Marks ReadMarks(Custody& custody, std::span<const VersionRow> rows);

// Groups rows that are ordered by name and version, and shows the stricter of row and mark. Without
// the marks, each version that could sign carries the witness's error. A key whose algorithm this
// release does not know is left out.
std::vector<KeyInfo> Report(Custody& custody, std::span<const VersionRow> rows, const Marks& marks);

// Reads one key from both stores, and shows it to the catalog too.
absl::StatusOr<KeyInfo> RefreshKey(Custody& custody, const std::string& name);
absl::StatusOr<VersionInfo> RefreshVersion(Custody& custody, const VersionRef& ref);

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_CUSTODY_KEY_REPORT_H_
