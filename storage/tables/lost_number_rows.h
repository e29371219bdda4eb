// Rows of the tables lost_number and lost_mark: what the witness knows of versions that have no row
// here. They carry no tag, so nothing signs on their word.

#ifndef LEAFKEEP_STORAGE_TABLES_LOST_NUMBER_ROWS_H_
#define LEAFKEEP_STORAGE_TABLES_LOST_NUMBER_ROWS_H_

#include <optional>
#include <string>

#include "storage/postgres/sql.h"
#include "storage/witness/number_rows.h"

namespace leafkeep {

// Those of one key, or of all if `key` is empty, for ParseNumbers.
inline sql::Statement SelectLostNumbers(const std::string& key) {
  return SelectNumbers("lost_number", key);
}

// Adds those that the table lacks.
sql::Statement InsertLostNumbers(const VersionNumbers& numbers);

// Keeps the stricter of each mark and what was noted before. A missing mark notes only the secret.
sql::Statement SaveLostMarks(const MarkTable& marks);
// Those of the secrets that no generated version holds: all, or one.
sql::Statement SelectLostMarks(std::optional<Digest> fingerprint = std::nullopt);
absl::StatusOr<MarkTable> ParseLostMarks(const absl::StatusOr<sql::Result>& selected);

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_TABLES_LOST_NUMBER_ROWS_H_
