// Turns what the two stores hold into what users see.

#ifndef LEAFKEEP_STORAGE_CUSTODY_KEY_REPORT_H_
#define LEAFKEEP_STORAGE_CUSTODY_KEY_REPORT_H_

#include <span>
#include <string>
#include <vector>

#include "storage/custody/custody.h"

namespace leafkeep {

using Marks = absl::StatusOr<std::vector<Mark>>;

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
