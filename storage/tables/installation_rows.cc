// PostgresTables: the database's one row about itself, and its own keys.

#include <string>
#include <utility>

#include "storage/postgres/migrations.h"
#include "storage/tables/own_keys.h"
#include "storage/tables/postgres_tables.h"

namespace leafkeep {
namespace {

const std::string kSelect =
    "SELECT (SELECT max(version) FROM database_migration), witness_id, replaced_witnesses,"
    " witnesses_set_aside FROM installation";

absl::StatusOr<Pairing> ParsePairing(const absl::StatusOr<sql::Result>& selected) {
  RETURN_IF_ERROR(selected.status());
  if (selected->empty()) return NotInitialised();
  sql::Row row = (*selected)[0];
  RETURN_IF_ERROR(CheckKnownDatabaseSchema(row.Next()));
  return Pairing{row.Next(), UnpackIds(row.NextBytes()), UnpackIds(row.NextBytes())};
}

}  // namespace

absl::Status NotInitialised() {
  return Error(Reason::kDatabaseUnavailable,
               "the database is not initialised. Let its restore finish, or run `leafkeepd init`.");
}

absl::StatusOr<Pairing> PostgresTables::ReadPairing() {
  return ParsePairing(session_.Run({kSelect}));
}

absl::StatusOr<Pairing> PostgresTables::LockPairing() {
  return ParsePairing(session_.Run({kSelect + " FOR UPDATE"}));
}

void PostgresTables::SavePairing(const Pairing& pairing) {
  session_.Write(
      {"UPDATE installation SET witness_id = $1, replaced_witnesses = $2, witnesses_set_aside = $3",
       {pairing.witness, PackIds(pairing.replaced), PackIds(pairing.set_aside)}});
}

absl::Status PostgresTables::LockCreation() {
  ASSIGN_OR_RETURN(const sql::Result installed,
                   session_.Run({"SELECT kek_id FROM installation FOR UPDATE"}));
  return installed.empty() ? NotInitialised() : keks_.CheckHeld(installed[0].NextBytes());
}

absl::StatusOr<uint64_t> PostgresTables::ReadIncarnation() {
  ASSIGN_OR_RETURN(const sql::Result found, session_.Run({"SELECT stamp_of('0')"}));
  const Digest hash = Sha256Of({found[0].NextBytes()});
  return LoadBe(View(hash).first(8));
}

absl::StatusOr<Secret> PostgresTables::ReadSiteKey() {
  ASSIGN_OR_RETURN(const sql::Result found, session_.Run(kSiteKey.Select()));
  if (found.empty()) return Secret();
  ASSIGN_OR_RETURN(OwnKey key, kSiteKey.Unwrap(keks_, found[0]));
  return std::move(key.secret);
}

absl::Status PostgresTables::SaveSiteKey(Secret key) {
  return kSiteKey.Save(session_, keks_, {RandomId(), std::move(key)});
}

absl::Status PostgresTables::RewrapInstallation() {
  for (const OwnKeyTable& table : {kRecordKey, kSiteKey}) {
    ASSIGN_OR_RETURN(const sql::Result selected, session_.Run(table.Select()));
    if (selected.empty()) continue;
    ASSIGN_OR_RETURN(const OwnKey key, table.Unwrap(keks_, selected[0]));
    RETURN_IF_ERROR(table.Save(session_, keks_, key));
  }
  session_.Write({"UPDATE installation SET kek_id = $1", {keks_.wrapping_id()}});
  return absl::OkStatus();
}

absl::Status PostgresTables::MigrateRestored() { return MigrateRestoredDatabase(session_.pool); }

sql::Statement OwnKeyTable::Select() const {
  return {absl::StrCat("SELECT id, kek_id, wrapped_key FROM ", name)};
}

absl::StatusOr<OwnKey> OwnKeyTable::Unwrap(const KekRing& keks, sql::Row row) const {
  const auto id = row.Next<int64_t>();
  const View kek_id = row.NextBytes();
  absl::StatusOr<Secret> secret =
      keks.Unwrap(kek_id, Fields(label).Add(id).bytes(), row.NextBytes());
  if (secret.ok()) return OwnKey{id, *std::move(secret)};
  if (!absl::IsDataLoss(secret.status())) return secret.status();
  return Error(Reason::kStateCorrupt, "the row of the table ", name,
               " was damaged or edited. Put it back from a backup. If you delete it instead, ",
               cost, ".");
}

absl::Status OwnKeyTable::Save(const sql::Session& session, const KekRing& keks,
                               const OwnKey& key) const {
  ASSIGN_OR_RETURN(const Bytes wrapped,
                   keks.Wrap(Fields(label).Add(key.id).bytes(), key.secret.view()));
  session.Write({absl::StrCat("INSERT INTO ", name,
                              " AS stored VALUES (true, $1, $2, $3) ON CONFLICT (only_row)"
                              " DO UPDATE SET kek_id = $2, wrapped_key = $3 WHERE stored.id = $1"),
                 {key.id, keks.wrapping_id(), wrapped}});
  return absl::OkStatus();
}

}  // namespace leafkeep
