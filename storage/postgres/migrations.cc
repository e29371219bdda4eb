#include "storage/postgres/migrations.h"

#include <span>

namespace leafkeep {
namespace {

constexpr int64_t kMigrationLock = 0x6c656166'6b656570;  // "leafkeep"

constexpr std::string_view kDatabaseScripts[] = {
#include "storage/schema/database.inc"
};
constexpr std::string_view kWitnessScripts[] = {
#include "storage/schema/witness.inc"
};

absl::Status CheckKnown(Reason reason, std::string_view role, uint64_t applied, size_t known) {
  if (applied <= known) return absl::OkStatus();
  return Error(reason, "the ", role, " has schema version ", applied,
               ", which is newer than this leafkeepd's ", known, ". Run a newer release.");
}

absl::StatusOr<uint64_t> DatabaseSchema(sql::Pool& pool) {
  ASSIGN_OR_RETURN(const sql::Result newest, pool.Run(SelectSchemaNumber()));
  return newest[0].Next();
}

absl::Status Migrate(sql::Pool& pool, std::string_view role,
                     std::span<const std::string_view> scripts,
                     absl::Status (*check_known)(uint64_t)) {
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
  RETURN_IF_ERROR(check_known(applied));

  std::vector<sql::Statement> pending;
  for (uint64_t version = applied + 1; version <= scripts.size(); ++version) {
    // A block makes one statement of a script's many.
    pending.push_back({absl::StrCat("DO $script$ BEGIN\n", scripts[version - 1], "END $script$")});
    pending.push_back({absl::StrCat("INSERT INTO ", table, " VALUES ($1)"), {version}});
  }
  return transaction.Commit(std::move(pending)).status();
}

}  // namespace

absl::Status MigrateDatabase(sql::Pool& pool) {
  return Migrate(pool, "database", kDatabaseScripts, CheckKnownDatabaseSchema);
}

absl::Status MigrateWitness(sql::Pool& pool) {
  return Migrate(pool, "witness", kWitnessScripts, CheckKnownWitnessSchema);
}

absl::Status CheckKnownDatabaseSchema(uint64_t applied) {
  return CheckKnown(Reason::kDatabaseUnavailable, "database", applied, std::size(kDatabaseScripts));
}

absl::Status CheckKnownWitnessSchema(uint64_t applied) {
  return CheckKnown(Reason::kWitnessUnavailable, "witness", applied, WitnessSchema());
}

sql::Statement SelectSchemaNumber() { return {"SELECT max(version) FROM database_migration"}; }

uint64_t WitnessSchema() { return std::size(kWitnessScripts); }

absl::Status CheckDatabaseSchema(sql::Pool& pool) {
  ASSIGN_OR_RETURN(const bool exists, pool.HasTable("database_migration"));
  if (!exists) return absl::OkStatus();
  ASSIGN_OR_RETURN(const uint64_t applied, DatabaseSchema(pool));
  return CheckKnownDatabaseSchema(applied);
}

absl::StatusOr<bool> IsDatabaseCurrent(sql::Pool& pool) {
  ASSIGN_OR_RETURN(const uint64_t applied, DatabaseSchema(pool));
  return applied == std::size(kDatabaseScripts);
}

absl::Status MigrateRestoredDatabase(sql::Pool& pool) {
  ASSIGN_OR_RETURN(const uint64_t applied, DatabaseSchema(pool));
  if (applied == 0 || applied >= std::size(kDatabaseScripts)) return absl::OkStatus();
  return MigrateDatabase(pool);
}

}  // namespace leafkeep
