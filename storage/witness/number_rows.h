// Rows of the witness's table version_number, and of the database's lost_number, which is alike.

#ifndef LEAFKEEP_STORAGE_WITNESS_NUMBER_ROWS_H_
#define LEAFKEEP_STORAGE_WITNESS_NUMBER_ROWS_H_

#include <string>
#include <string_view>

#include "storage/postgres/sql.h"
#include "storage/rules/version_numbers.h"

namespace leafkeep {

// Those of one key, or of all if `key` is empty.
sql::Statement SelectNumbers(std::string_view table, const std::string& key);
absl::StatusOr<VersionNumbers> ParseNumbers(const absl::StatusOr<sql::Result>& selected);

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_WITNESS_NUMBER_ROWS_H_
