// Numbered migrations: schema/NAME_001.sql and on. A released one is never edited.

#ifndef LEAFKEEP_STORAGE_MIGRATIONS_H_
#define LEAFKEEP_STORAGE_MIGRATIONS_H_

#include "storage/postgres.h"

namespace leafkeep {

// Each applies what is pending in one transaction, under a lock, and refuses a newer schema.
absl::Status MigrateDatabase(sql::Pool& pool);
absl::Status MigrateWitness(sql::Pool& pool);

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_MIGRATIONS_H_
