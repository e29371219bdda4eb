// The table installation: the database's one row about itself.

#ifndef LEAFKEEP_STORAGE_TABLES_INSTALLATION_ROW_H_
#define LEAFKEEP_STORAGE_TABLES_INSTALLATION_ROW_H_

#include "storage/postgres/sql.h"
#include "storage/rules/pairing.h"

namespace leafkeep {

inline constexpr std::string_view kInstallationTable = "installation";

absl::Status NotInitialised();

// Under a version's lock, run it after the statement that takes the lock: a reseed changes the
// pairing first, and then waits for each lock.
sql::Statement SelectPairing();
sql::Statement LockPairing();
// It also refuses a database that a later release has migrated.
absl::StatusOr<Pairing> ParsePairing(const absl::StatusOr<sql::Result>& selected);
sql::Statement UpdatePairing(const Pairing& pairing);

// Gives a row if `init` has run.
sql::Statement SelectInstalled();
sql::Statement InsertInstallation(View kek_id);

// Locks the row, and gives its KEK's id.
sql::Statement LockInstallationKek();
sql::Statement UpdateInstallationKek(View kek_id);

// Writes the row as it is, unless it is locked.
sql::Statement TouchInstallation();

// Gives bytes that name this database for as long as its server stays up, and no copy of it.
sql::Statement SelectIncarnation();

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_TABLES_INSTALLATION_ROW_H_
