#include "storage/custody/custody.h"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "storage/kek/refused_pins.h"
#include "storage/postgres/migrations.h"

namespace leafkeep {
namespace {

constexpr absl::Duration kShortestTokenTimeout = absl::Seconds(2);

// An empty database beside a witness that has keys is a wrong address, or a restore to come.
absl::Status CheckWitnessFits(Witness& witness, bool initialised) {
  ASSIGN_OR_RETURN(const bool in_use, witness.InUse());
  if (initialised || !in_use) return absl::OkStatus();
  return Error(Reason::kBadRequest,
               "the witness is in use, but `leafkeepd init` has never seen this database. Check "
               "--database, or restore its backup. To start afresh without those keys, run "
               "`leafkeepd init`.");
}

// The id of each KEK that wraps something in an initialised database, of any schema.
absl::StatusOr<std::vector<Bytes>> KeksInUse(sql::Pool& database) {
  std::string query = "SELECT kek_id FROM installation UNION SELECT kek_id FROM key_version";
  for (const OwnKeyTable& table : {kRecordKey, kSiteKey}) {
    ASSIGN_OR_RETURN(const bool exists, database.HasTable(table.name));  // Not in every schema.
    if (exists) absl::StrAppend(&query, " UNION SELECT kek_id FROM ", table.name);
  }
  ASSIGN_OR_RETURN(const sql::Result rows, database.Run({query}));
  std::vector<Bytes> ids(rows.size());
  for (int i = 0; i < rows.size(); ++i) ids[i] = ToBytes(rows[i].NextBytes());
  return ids;
}

absl::Status CheckKeks(sql::Pool& database, KekRing& keks) {
  ASSIGN_OR_RETURN(const std::vector<Bytes> ids, KeksInUse(database));
  for (const Bytes& id : ids) RETURN_IF_ERROR(keks.Adopt(id));
  return absl::OkStatus();
}

absl::Status Install(sql::Pool& database, KekRing& keks) {
  const sql::Statement insert{
      "INSERT INTO installation (kek_id) VALUES ($1) ON CONFLICT DO NOTHING", {keks.wrapping_id()}};
  RETURN_IF_ERROR(sql::Transaction(database).Commit({insert}).status());
  return CheckKeks(database, keks);  // Another process may have been first.
}

}  // namespace

sql::Server DatabaseOf(const StoreOptions& options) {
  return {options.database, "database", Reason::kDatabaseUnavailable, options.stall_timeout};
}

absl::Status CheckSeparate(sql::Pool& database, Witness& witness) {
  ASSIGN_OR_RETURN(const std::optional<uint64_t> witness_id, witness.ClusterId());
  if (!witness_id.has_value()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const uint64_t database_id, database.ClusterId());
  if (database_id != *witness_id) return absl::OkStatus();
  return Error(
      Reason::kBadRequest,
      "the witness and the database have the same system_identifier, so one restore or "
      "failover could take both back. Give --witness a cluster from an initdb of its own.");
}

absl::StatusOr<bool> IsInitialised(sql::Pool& database) {
  ASSIGN_OR_RETURN(const bool exists, database.HasTable("installation"));
  if (!exists) return false;
  ASSIGN_OR_RETURN(const sql::Result installed, database.Run({"SELECT FROM installation"}));
  return !installed.empty();
}

absl::StatusOr<KekRing> LoadKeks(const StoreOptions& options, Observer& observer,
                                 sql::Pool& database, bool initialised) {
  KekOptions how{{},
                 &observer,
                 std::max(options.stall_timeout, kShortestTokenTimeout),
                 std::make_shared<RefusedPins>(DatabaseOf(options))};
  if (!initialised) return KekRing::Load(options.keks, how);
  ASSIGN_OR_RETURN(how.in_use, KeksInUse(database));
  ASSIGN_OR_RETURN(KekRing keks, KekRing::Load(options.keks, how));
  RETURN_IF_ERROR(CheckKeks(database, keks));
  return keks;
}

absl::StatusOr<std::unique_ptr<Custody>> Custody::Open(StoreOptions options, Observer& observer,
                                                       Purpose purpose) {
  ASSIGN_OR_RETURN(std::unique_ptr<Witness> witness,
                   NewWitness(options.witness, options.stall_timeout));
  sql::Pool database(DatabaseOf(options));
  RETURN_IF_ERROR(CheckSeparate(database, *witness));
  RETURN_IF_ERROR(CheckDatabaseSchema(database));
  ASSIGN_OR_RETURN(const bool initialised, IsInitialised(database));
  if (purpose == Purpose::kReseed && !initialised) return NotInitialised();
  // A new KEK beside a database that has one would only hide that the real one is missing.
  if (purpose == Purpose::kInitialize && !initialised && !options.keks.empty() &&
      !IsTokenUri(options.keks.front())) {
    RETURN_IF_ERROR(CreateFileKek(options.keks.front()));
  }
  ASSIGN_OR_RETURN(KekRing keks, LoadKeks(options, observer, database, initialised));
  if (purpose == Purpose::kUse) RETURN_IF_ERROR(CheckWitnessFits(*witness, initialised));
  ASSIGN_OR_RETURN(std::unique_ptr<Anchor> anchor,
                   Anchor::Open(options, /*create=*/purpose != Purpose::kUse));
  witness = WithAnchor(std::move(witness), anchor.get());

  // The database first: that waits for an older daemon's batches, and lets it start no more.
  RETURN_IF_ERROR(MigrateDatabase(database));
  if (!initialised) RETURN_IF_ERROR(Install(database, keks));
  if (purpose != Purpose::kReseed) RETURN_IF_ERROR(witness->Prepare());
  return std::make_unique<Custody>(std::move(options), observer, std::move(keks), std::move(anchor),
                                   std::move(witness));
}

}  // namespace leafkeep
