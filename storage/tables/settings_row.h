// A key's settings: what is allowed, and how they are stored.

#ifndef LEAFKEEP_STORAGE_TABLES_SETTINGS_ROW_H_
#define LEAFKEEP_STORAGE_TABLES_SETTINGS_ROW_H_

#include <string>

#include "storage/postgres/sql.h"
#include "storage/types/key_info.h"

namespace leafkeep {

// `current` with the fields that `changes` has, if the result makes sense for the algorithm.
absl::StatusOr<KeySettings> ChangeSettings(const KeySettings& current, const KeySettings& changes,
                                           const AlgorithmInfo& algorithm);

// Inserts or updates the key's row.
sql::Statement SaveSettings(const std::string& name, const KeySettings& settings);

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_TABLES_SETTINGS_ROW_H_
