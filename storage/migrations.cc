#include "storage/migrations.h"

#include <initializer_list>

namespace leafkeep {
namespace {

constexpr int64_t kMigrationLock = 0x6c656166'6b656570;  // "leafkeep"

absl::Status Migrate(sql::Pool& pool, std::string_view role,
                     std::initializer_list<std::string_view> scripts) {
  const std::string table = absl::StrCat(role, "_migration");
  sql::Transaction transaction(pool, sql::Length::kLong);
  ASSIGN_OR_RETURN(const auto found,
                   transaction.RunAll({{"SELECT pg_advisory_xact_lock($1)", {kMigrationLock}},
                                       {"SELECT to_regclass($1) IS NOT NULL", {table}}}));
  // Not IF NOT EXISTS, which would need the right to create tables at every start.
  if (!found[1][0].Next<bool>()) {
    RETURN_IF_ERROR(transaction
                        .Run({absl::StrCat("CREATE TABLE ", table,
                                           " (version integer PRIMARY KEY,"
                                           "  applied timestamptz NOT NULL DEFAULT now())")})
                        .status());
  }
  ASSIGN_OR_RETURN(const sql::Result newest,
                   transaction.Run({absl::StrCat("SELECT max(version) FROM ", table)}));
  const uint64_t applied = newest[0].Next();
  if (applied > scripts.size()) {
    return absl::FailedPreconditionError(absl::StrCat("the ", role, " has schema version ", applied,
                                                      ", which is newer than this leafkeepd's ",
                                                      scripts.size(), ". Run a newer release."));
  }

  std::vector<sql::Statement> pending;
  for (uint64_t version = applied + 1; version <= scripts.size(); ++version) {
    // A block makes one statement of a script's many.
    pending.push_back(
        {absl::StrCat("DO $script$ BEGIN\n", scripts.begin()[version - 1], "END $script$")});
    pending.push_back({absl::StrCat("INSERT INTO ", table, " VALUES ($1)"), {version}});
  }
  return transaction.Commit(std::move(pending)).status();
}

}  // namespace

absl::Status MigrateDatabase(sql::Pool& pool) {
  return Migrate(pool, "database",
                 {
#include "storage/schema/database.inc"
                 });
}

absl::Status MigrateWitness(sql::Pool& pool) {
  return Migrate(pool, "witness",
                 {
#include "storage/schema/witness.inc"
                 });
}

}  // namespace leafkeep
