#include "storage/tables/wrapped_secrets.h"

#include "storage/tables/stamp.h"
#include "storage/types/key_info.h"

namespace leafkeep {
namespace {

constexpr std::string_view kSecretLabel = "leafkeep secret";
constexpr std::string_view kTagKeyLabel = "leafkeep tag key";

Fields AadOf(std::string_view label, const VersionSecrets& key) {
  Fields aad(label);
  aad.Add(key.id).Add(key.name).Add(key.version).Add(key.fingerprint).Add(key.algorithm);
  aad.Add(key.pending ? 1 : 0).Add(key.public_key).Add(key.last_signature);
  if (key.exportable) aad.Add("exportable");
  return aad;
}

sql::Statement Select(int64_t id, std::string_view exportable) {
  return {
      absl::StrCat(
          "SELECT id, name, version, fingerprint, algorithm, state, public_key, last_signature, ",
          exportable, ", kek_id, wrapped_tag_key, wrapped_secret FROM key_version WHERE id = $1"),
      {id}};
}

}  // namespace

Digest FingerprintOf(const Algorithm& algorithm, View secret) {
  const View seed = secret.first(algorithm.info().seed_size);
  std::array<uint8_t, 8> size;
  StoreBe(seed.size(), size);
  return Sha256Of({Fields("leafkeep fingerprint").bytes(), size, seed});
}

sql::Statement SelectSecrets(int64_t id) { return Select(id, "exportable"); }
sql::Statement SelectSecretsOfOlderSchema(int64_t id) { return Select(id, "false"); }

absl::StatusOr<VersionSecrets> UnwrapSecrets(const KekRing& keks, const sql::Result& selected) {
  if (selected.empty()) {
    return Error(Reason::kKeyNotFound,
                 "the key version is gone from the database. Look it up again.");
  }
  sql::Row row = selected[0];
  VersionSecrets key;
  key.id = row.Next<int64_t>();
  key.name = row.NextText();
  key.version = row.Next<uint32_t>();
  Copy(row.NextBytes(), key.fingerprint);
  key.algorithm = row.NextText();
  key.pending = row.Next<KeyState>() == KeyState::kPending;
  key.public_key = ToBytes(row.NextBytes());
  key.last_signature = ToBytes(row.NextBytes());
  key.exportable = row.Next<bool>();
  const View kek_id = row.NextBytes();

  const auto unwrap = [&](std::string_view label, View wrapped) -> absl::StatusOr<Secret> {
    absl::StatusOr<Secret> opened = keks.Unwrap(kek_id, AadOf(label, key).bytes(), wrapped);
    if (!absl::IsDataLoss(opened.status())) return opened;
    return Error(
        Reason::kStateCorrupt, "the row of key ", key.name, " version ", key.version,
        " was damaged or edited, and does not unwrap. Restore the database from a backup.");
  };
  ASSIGN_OR_RETURN(key.tag_key, unwrap(kTagKeyLabel, row.NextBytes()));
  if (const View wrapped = row.NextBytes(); !wrapped.empty()) {
    ASSIGN_OR_RETURN(const Secret plaintext, unwrap(kSecretLabel, wrapped));
    key.derivation = static_cast<Derivation>(plaintext.view().front());
    key.secret = Secret(plaintext.view().subspan(1));
  }
  return key;
}

absl::StatusOr<sql::Statement> UpdateSecrets(const KekRing& keks, const VersionSecrets& key) {
  ASSIGN_OR_RETURN(const Bytes wrapped_tag_key,
                   keks.Wrap(AadOf(kTagKeyLabel, key).bytes(), key.tag_key.view()));
  Bytes wrapped_secret;
  if (key.secret.size() > 0) {
    Secret plaintext(1 + key.secret.size());
    Writer writer(plaintext.out());
    writer.PutBe(static_cast<uint8_t>(key.derivation), 1);
    writer.Put(key.secret.view());
    ASSIGN_OR_RETURN(wrapped_secret, keks.Wrap(AadOf(kSecretLabel, key).bytes(), plaintext.view()));
  }
  return sql::Statement{
      UpdateVersionSet() +
          "public_key = $2, last_signature = $3, kek_id = $4,"
          " wrapped_tag_key = $5, wrapped_secret = $6, version = $7, exportable = $8 WHERE id = $1",
      {key.id, key.public_key, key.last_signature, keks.wrapping_id(), wrapped_tag_key,
       wrapped_secret, key.version, key.exportable}};
}

sql::Statement EraseSecret(int64_t id) {
  return {UpdateVersionSet() + "wrapped_secret = '' WHERE id = $1", {id}};
}

sql::Statement SelectWrappedByOthers(View kek_id) {
  return {"SELECT id FROM key_version WHERE kek_id <> $1", {kek_id}};
}

}  // namespace leafkeep
