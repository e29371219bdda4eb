// Numbered migrations: schema/NAME_001.sql and on. A released one is never edited.

#ifndef LEAFKEEP_STORAGE_POSTGRES_MIGRATIONS_H_
#define LEAFKEEP_STORAGE_POSTGRES_MIGRATIONS_H_

#include "storage/postgres/pool.h"

namespace leafkeep {

// Each applies what is pending in one transaction, under a lock, and refuses a newer schema.
absl::Status MigrateDatabase(sql::Pool& pool);
absl::Status MigrateWitness(sql::Pool& pool);

// These refuse a newer schema, given its number. A later release may migrate the stores at any
// time, so whatever changes them reads that number too.
absl::Status CheckKnownDatabaseSchema(uint64_t applied);
absl::Status CheckKnownWitnessSchema(uint64_t applied);
sql::Statement SelectSchemaNumber();  // The database's.
uint64_t WitnessSchema();             // This release's.

// Only refuses a newer schema, whose tables this release must not try to read.
absl::Status CheckDatabaseSchema(sql::Pool& pool);

// For an initialised database: whether it needs no migration.
absl::StatusOr<bool> IsDatabaseCurrent(sql::Pool& pool);

// For a running daemon: migrates a backup of an older schema. Unlike MigrateDatabase, it makes no
// tables in an empty database, where they would be in the way of a restore.
absl::Status MigrateRestoredDatabase(sql::Pool& pool);

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_POSTGRES_MIGRATIONS_H_
