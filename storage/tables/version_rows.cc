// PostgresTables: keys, their versions and the versions' wrapped secrets.

#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "storage/tables/postgres_tables.h"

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

}  // namespace

// The schema's function begin_batch has the same columns.
absl::StatusOr<std::vector<VersionRow>> PostgresTables::SelectVersions(const WhichVersions& which,
                                                                       std::string_view lock) {
  sql::Statement select{
      "SELECT v.id, v.name, v.version, v.fingerprint, v.algorithm, v.state, v.next_leaf,"
      " v.leaf_limit, v.advance_step, v.state_tag, v.skipped, v.created, v.progress,"
      " v.generation_failure, v.wrapped_secret <> '', v.generating_until > now(), stamp_of(v.xmin),"
      " v.stamp, v.stamped_beside, k.primary_version, k.max_signatures, k.reserve, k.successor_at,"
      " k.auto_promote, v.exportable, k.anchored, v.range_end, v.elsewhere"
      " FROM key_version v JOIN signing_key k USING (name) WHERE true"};
  if (!which.key.empty()) select.Append(" AND v.name = ", which.key);
  if (which.version)
    select.Append(" AND v.version = coalesce(nullif(", *which.version, ", 0), k.primary_version)");
  if (which.id) select.Append(" AND v.id = ", *which.id);
  if (which.fingerprint) select.Append(" AND v.fingerprint = ", *which.fingerprint);
  if (which.under_older_kek) select.Append(" AND v.kek_id <> ", keks_.wrapping_id());
  if (!which.made_by.empty()) select.Append(" AND position(", which.made_by, " IN v.made_by) = 1");
  if (which.keys) {
    select.Append(" AND k.name IN (SELECT name FROM signing_key WHERE name > ", which.after);
    select.Append(" ORDER BY name LIMIT ", *which.keys, ")");
  }
  absl::StrAppend(&select.text, " ORDER BY v.name, v.version", lock);
  ASSIGN_OR_RETURN(const sql::Result selected, session_.Run(std::move(select)));
  std::vector<VersionRow> rows;
  rows.reserve(selected.size());
  for (int i = 0; i < selected.size(); ++i) {
    sql::Row row = selected[i];
    rows.push_back(NextVersion(row));
  }
  return rows;
}

VersionRow PostgresTables::NextVersion(sql::Row& row) {
  VersionRow version;
  version.id = row.Next<int64_t>();
  version.ref.key = row.NextText();
  version.ref.version = row.Next<uint32_t>();
  Copy(row.NextBytes(), version.fingerprint);
  version.algorithm = row.NextText();
  version.state = row.Next<KeyState>();
  version.next_leaf = row.Next();
  version.leaf_limit = row.Next();
  version.advance_step = row.Next();
  version.state_tag = ToBytes(row.NextBytes());
  version.skipped = row.Next();
  version.created = row.NextTime();
  version.progress = row.NextDouble();
  version.failure = row.NextText();
  version.has_secret = row.Next<bool>();
  version.leased = row.Next<bool>();
  version.writing = ToBytes(row.NextBytes());
  const bool stamp_valid = Equal(row.NextBytes(), version.writing);
  const uint64_t stamped_beside = row.Next();
  version.stamped_beside = stamp_valid ? stamped_beside : 0;
  version.primary_version = row.Next<uint32_t>();
  version.settings = {row.NextOptional(), row.Next(),       row.Next<uint32_t>(),
                      row.Next<bool>(),   row.Next<bool>(), row.Next<bool>()};
  version.range_end = row.Next();
  version.elsewhere = row.Next();
  return version;
}

absl::StatusOr<std::vector<VersionRow>> PostgresTables::ReadVersions(const WhichVersions& which) {
  return SelectVersions(which, "");
}

absl::StatusOr<std::vector<VersionRow>> PostgresTables::LockVersions(const WhichVersions& which) {
  return SelectVersions(which, " FOR NO KEY UPDATE OF v");
}

absl::StatusOr<int64_t> PostgresTables::CountVersions() {
  ASSIGN_OR_RETURN(const sql::Result count, session_.Run({"SELECT count(*) FROM key_version"}));
  return count[0].Next<int64_t>();
}

absl::Status PostgresTables::InsertPending(const VersionSecrets& secrets, const OpenVersion& key,
                                           const Standing& row) {
  session_.Write(
      {"UPDATE signing_key SET primary_version = $2 WHERE name = $1"
       " AND NOT EXISTS (SELECT FROM key_version WHERE name = $1)",
       {secrets.name, secrets.version}});
  session_.Write(
      {"INSERT INTO key_version (id, name, version, fingerprint, algorithm, state, next_leaf,"
       " leaf_limit, advance_step, state_tag, public_key, kek_id, wrapped_secret,"
       " wrapped_tag_key, last_signature, range_end, made_by)"
       " VALUES ($1, $2, $3, $4, $5, 0, 0, $6, $7, $8, '', '', '', '', '', $9, $10)",
       {secrets.id, secrets.name, secrets.version, secrets.fingerprint, secrets.algorithm,
        row.leaf_limit, row.advance_step, StateTag(key, row), row.range_end, secrets.made_by}});
  return SaveSecrets(secrets);
}

void PostgresTables::SaveVersion(const OpenVersion& key, const VersionRow& row,
                                 std::span<const LedgerEntry> gaps) {
  if (!gaps.empty()) InsertEntries(key, gaps);
  session_.Write(
      {"UPDATE key_version SET state = $2, next_leaf = $3, leaf_limit = $4, advance_step = $5,"
       " generation_failure = $6, state_tag = $7, skipped = $8, range_end = $9, elsewhere = $10,"
       " stamp = CASE WHEN $11 <> 0 THEN stamp_of(pg_current_xact_id()::xid) END,"
       " stamped_beside = $11 WHERE id = $1",
       {row.id, row.state, row.next_leaf, row.leaf_limit, row.advance_step, row.failure,
        StateTag(key, row), row.skipped, row.range_end, row.elsewhere, row.stamped_beside}});
  if (!row.erased()) return;
  // The tag key stays, so that the ledger can still be checked.
  session_.Write({absl::StrCat(kUpdateVersionSet, "wrapped_secret = '' WHERE id = $1"), {row.id}});
  session_.Write({"DELETE FROM tree WHERE key = $1", {row.id}});
  session_.Write({"DELETE FROM tree_draft WHERE key = $1", {row.id}});
}

absl::Status PostgresTables::DeleteFailed(const std::string& name, View fingerprint) {
  ASSIGN_OR_RETURN(const sql::Result deleted,
                   session_.Run({"DELETE FROM key_version WHERE state = 0"
                                 " AND generation_failure <> '' AND wrapped_secret = ''"
                                 " AND (name = $1 OR fingerprint = $2) RETURNING id, name",
                                 {name, fingerprint}}));
  for (int i = 0; i < deleted.size(); ++i) {
    sql::Row row = deleted[i];
    session_.Write({"DELETE FROM ledger WHERE key = $1", {row.Next<int64_t>()}});
    session_.Write(
        {"DELETE FROM signing_key WHERE name = $1"
         " AND NOT EXISTS (SELECT FROM key_version WHERE name = $1)",
         {row.NextText()}});
  }
  return absl::OkStatus();
}

// `leafkeepd check` reads every schema with this, and the first ones lack the column exportable.
absl::StatusOr<VersionSecrets> PostgresTables::ReadSecrets(int64_t id) {
  ASSIGN_OR_RETURN(
      const sql::Result selected,
      session_.Run(
          {"SELECT id, name, version, fingerprint, algorithm, state, public_key, last_signature,"
           " to_jsonb(v) @> '{\"exportable\": true}', kek_id, wrapped_tag_key, wrapped_secret"
           " FROM key_version v WHERE id = $1",
           {id}}));
  if (selected.empty()) return VersionIsGone();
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
    absl::StatusOr<Secret> opened = keks_.Unwrap(kek_id, AadOf(label, key).bytes(), wrapped);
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

absl::Status PostgresTables::SaveSecrets(const VersionSecrets& secrets) {
  ASSIGN_OR_RETURN(const Bytes wrapped_tag_key,
                   keks_.Wrap(AadOf(kTagKeyLabel, secrets).bytes(), secrets.tag_key.view()));
  Bytes wrapped_secret;
  if (secrets.secret.size() > 0) {
    Secret plaintext(1 + secrets.secret.size());
    Writer writer(plaintext.out());
    writer.PutBe(static_cast<uint8_t>(secrets.derivation), 1);
    writer.Put(secrets.secret.view());
    ASSIGN_OR_RETURN(wrapped_secret,
                     keks_.Wrap(AadOf(kSecretLabel, secrets).bytes(), plaintext.view()));
  }
  session_.Write({absl::StrCat(kUpdateVersionSet,
                               "public_key = $2, last_signature = $3, kek_id = $4,"
                               " wrapped_tag_key = $5, wrapped_secret = $6, version = $7, "
                               "exportable = $8 WHERE id = $1"),
                  {secrets.id, secrets.public_key, secrets.last_signature, keks_.wrapping_id(),
                   wrapped_tag_key, wrapped_secret, secrets.version, secrets.exportable}});
  return absl::OkStatus();
}

void PostgresTables::LockKey(const std::string& name) {
  session_.Write({"SELECT FROM signing_key WHERE name = $1 FOR NO KEY UPDATE", {name}});
}

void PostgresTables::SaveSettings(const std::string& name, const KeySettings& settings) {
  session_.Write(
      {"INSERT INTO signing_key (name, max_signatures, reserve, successor_at, auto_promote,"
       " anchored) VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT (name) DO UPDATE"
       " SET max_signatures = $2, reserve = $3, successor_at = $4, auto_promote = $5, anchored = "
       "$6",
       {name, settings.max_signatures, settings.reserve, settings.successor_at,
        settings.auto_promote, settings.anchored}});
}

void PostgresTables::MakePrimary(const VersionRef& ref) {
  session_.Write(
      {"UPDATE signing_key SET primary_version = $2 WHERE name = $1", {ref.key, ref.version}});
}

}  // namespace leafkeep
