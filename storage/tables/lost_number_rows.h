// Rows of the table lost_number: version numbers that the witness has given to no row here.

#ifndef LEAFKEEP_STORAGE_TABLES_LOST_NUMBER_ROWS_H_
#define LEAFKEEP_STORAGE_TABLES_LOST_NUMBER_ROWS_H_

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

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_TABLES_LOST_NUMBER_ROWS_H_
