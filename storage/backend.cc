#include "storage/backend.h"

#include "storage/migrations.h"

namespace leafkeep {
namespace {

absl::StatusOr<std::unique_ptr<Witness>> NewWitness(const StoreOptions& options) {
  const std::string& place = options.witness;
  if (place.starts_with("postgresql://") || place.starts_with("postgres://")) {
    return NewPostgresWitness(place, options.stall_timeout);
  }
  // A connection string must not silently become a folder that no other replica sees.
  if (place.empty() || place.find('=') != std::string::npos ||
      place.find("://") != std::string::npos) {
    return Error(Reason::kBadRequest,
                 "give --witness a folder, or the postgresql:// URI of a second server.");
  }
  return NewFileWitness(place, options.stall_timeout);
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

// A new KEK beside a database that has one would only hide that the real one is missing.
absl::Status CreateKekIfFirst(sql::Pool& database, const StoreOptions& options) {
  if (options.keks.empty() || IsTokenUri(options.keks.front())) return absl::OkStatus();
  ASSIGN_OR_RETURN(const sql::Result installed, database.Run({"SELECT FROM installation"}));
  return installed.empty() ? CreateFileKek(options.keks.front()) : absl::OkStatus();
}

absl::Status CheckKeks(sql::Pool& database, const Keyring& keyring) {
  ASSIGN_OR_RETURN(const auto results,
                   sql::Transaction(database).Commit(
                       {{"INSERT INTO installation (kek_id) VALUES ($1) ON CONFLICT DO NOTHING",
                         {keyring.wrapping_id()}},
                        {"SELECT kek_id FROM installation UNION SELECT kek_id FROM key_version"}}));
  for (int i = 0; i < results[1].size(); ++i) {
    RETURN_IF_ERROR(keyring.CheckHeld(results[1][i].NextBytes()));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::unique_ptr<Backend>> Backend::Open(StoreOptions options, Observer& observer,
                                                       Create create) {
  ASSIGN_OR_RETURN(std::unique_ptr<Witness> witness, NewWitness(options));
  sql::Pool database(
      {options.database, "database", Reason::kDatabaseUnavailable, options.stall_timeout});
  RETURN_IF_ERROR(CheckSeparate(database, *witness));
  RETURN_IF_ERROR(MigrateDatabase(database));
  if (create == Create::kWitnessAndKek) RETURN_IF_ERROR(CreateKekIfFirst(database, options));
  ASSIGN_OR_RETURN(Keyring keyring, Keyring::Load(options.keks));
  if (create == Create::kNothing) RETURN_IF_ERROR(witness->Open());
  RETURN_IF_ERROR(CheckKeks(database, keyring));
  if (create != Create::kNothing) RETURN_IF_ERROR(witness->Create());
  return std::make_unique<Backend>(std::move(options), observer, std::move(keyring),
                                   std::move(witness));
}

absl::StatusOr<std::shared_ptr<const Key>> Backend::MakeKey(const StoredKey& stored) {
  ASSIGN_OR_RETURN(const Algorithm* algorithm, options.find_algorithm(stored.algorithm));
  absl::StatusOr<std::shared_ptr<const Key>> key = Key::Make(stored, *algorithm);
  RETURN_IF_ERROR(Noted({stored.name, stored.version}, key.status()));
  return key;
}

absl::Status Backend::Noted(const VersionRef& ref, absl::Status status) {
  if (absl::IsDataLoss(status)) {
    const bool fault = ReasonOf(status) == Reason::kSelfCheckFailed;
    observer.Report(fault ? Event::kSelfCheckFailed : Event::kStateCorrupt, ref, status.message());
  }
  return status;
}

absl::Status Backend::CheckRunning() const {
  if (!stop.stop_requested()) return absl::OkStatus();
  return Error(Reason::kShuttingDown, "this daemon is stopping. Retry with the same request id.");
}

}  // namespace leafkeep
