#include "storage/tables/installation_row.h"

#include "storage/postgres/migrations.h"

namespace leafkeep {
namespace {

const std::string kSelect =
    "SELECT (SELECT max(version) FROM database_migration), witness_id, replaced_witnesses,"
    " witnesses_set_aside FROM installation";

}  // namespace

absl::Status NotInitialised() {
  return Error(Reason::kDatabaseUnavailable,
               "the database is not initialised. Let its restore finish, or run `leafkeepd init`.");
}

sql::Statement SelectPairing() { return {kSelect}; }

absl::StatusOr<Pairing> ParsePairing(const absl::StatusOr<sql::Result>& selected) {
  RETURN_IF_ERROR(selected.status());
  if (selected->empty()) return NotInitialised();
  sql::Row row = (*selected)[0];
  RETURN_IF_ERROR(CheckKnownDatabaseSchema(row.Next()));
  return Pairing{row.Next(), UnpackIds(row.NextBytes()), UnpackIds(row.NextBytes())};
}

sql::Statement LockPairing() { return {kSelect + " FOR UPDATE"}; }

sql::Statement UpdatePairing(const Pairing& pairing) {
  return {
      "UPDATE installation SET witness_id = $1, replaced_witnesses = $2, witnesses_set_aside = $3",
      {pairing.witness, PackIds(pairing.replaced), PackIds(pairing.set_aside)}};
}

sql::Statement SelectInstalled() { return {"SELECT FROM installation"}; }

sql::Statement InsertInstallation(View kek_id) {
  return {"INSERT INTO installation (kek_id) VALUES ($1) ON CONFLICT DO NOTHING", {kek_id}};
}

sql::Statement LockInstallationKek() { return {"SELECT kek_id FROM installation FOR UPDATE"}; }

sql::Statement UpdateInstallationKek(View kek_id) {
  return {"UPDATE installation SET kek_id = $1", {kek_id}};
}

sql::Statement TouchInstallation() {
  return {
      "UPDATE installation SET only_row = true"
      " WHERE (SELECT true FROM installation FOR NO KEY UPDATE SKIP LOCKED)"};
}

sql::Statement SelectIncarnation() { return {"SELECT stamp_of('0')"}; }

}  // namespace leafkeep
