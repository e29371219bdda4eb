// The table signing_key: a key's settings, what they may be, and its primary version.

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
sql::Statement LockSettings(const std::string& name);
sql::Statement MakePrimary(const VersionRef& ref);

// Each of these two does nothing if the key has a version.
sql::Statement MakeFirstPrimary(const VersionRef& ref);
sql::Statement DeleteEmptyKey(const std::string& name);

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_TABLES_SETTINGS_ROW_H_
