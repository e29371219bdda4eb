#include "storage/tables/version_row.h"

#include "storage/tables/settings_row.h"

namespace leafkeep {
namespace {

constexpr std::string_view kByRef =
    "WHERE v.name = $1 AND v.version = coalesce(nullif($2, 0), k.primary_version)";

absl::Status NotFound(const VersionRef& ref) {
  return Error(Reason::kKeyNotFound, "there is no ",
               ref.version == 0 ? "key " + ref.key : Describe(ref),
               ". `leafkeep key list` shows what there is.");
}

// Rights and approvals go by the name, so these two do not trust the database to have matched it.
absl::StatusOr<VersionRow> OneVersion(const sql::Result& result, const VersionRef& ref) {
  if (result.empty()) return NotFound(ref);
  VersionRow row = ParseVersion(result[0]);
  if (row.ref.key != ref.key) return NotFound(ref);
  return row;
}

absl::StatusOr<std::vector<VersionRow>> SomeVersions(const sql::Result& result,
                                                     const std::string& name) {
  std::vector<VersionRow> rows = ParseVersions(result);
  std::erase_if(rows, [&](const VersionRow& row) { return row.ref.key != name; });
  if (rows.empty()) return NotFound({name});
  return rows;
}

Bytes TagOfState(const OpenVersion& key, const Standing& row) {
  Fields fields = key.tagger.Begin("leafkeep state");
  fields.Add(static_cast<uint64_t>(row.state)).Add(row.leaf_limit).Add(row.advance_step);
  fields.Add(row.failed() ? 1 : 0);
  if (row.range_end != 0) fields.Add(row.range_end);
  return key.tagger.Tag(fields);
}

Bytes TagOfCounter(const OpenVersion& key, const Standing& row) {
  return key.tagger.Tag(key.tagger.Begin("leafkeep counter").Add(row.next_leaf));
}

absl::Status Corrupt(const Standing& row, std::string_view what) {
  return Error(Reason::kStateCorrupt, "the ", what, " of ", Describe(row.ref),
               " was damaged or edited. Restore the database from a backup.");
}

// `tail` follows the FROM clause, in which `v` is the version and `k` its key. The schema's
// function begin_batch has the same columns.
sql::Statement SelectVersions(std::string_view tail, std::vector<sql::Param> params = {}) {
  return {absl::StrCat(
              "SELECT v.id, v.name, v.version, v.fingerprint, v.algorithm, v.state,"
              " v.next_leaf, v.leaf_limit, v.advance_step, v.state_tag, v.skipped,"
              " v.created, v.progress, v.generation_failure, v.wrapped_secret <> '',"
              " v.generating_until > now(),"
              " stamp_of(v.xmin), v.stamp, v.stamped_beside, k.primary_version, k.max_signatures,"
              " k.reserve, k.successor_at, k.auto_promote, v.exportable, k.anchored, "
              "v.range_end, v.elsewhere"
              " FROM key_version v JOIN signing_key k USING (name) ",
              tail),
          std::move(params)};
}

sql::Statement SelectVersionsOf(const std::string& name) {
  return SelectVersions("WHERE v.name = $1 ORDER BY v.version", {name});
}

}  // namespace

uint64_t VersionRow::ReserveStart() const { return end() - std::min(*settings.reserve, end()); }

uint64_t VersionRow::SuccessorStart() const {
  const uint64_t percent = *settings.successor_at;
  if (percent == 0) return UINT64_MAX;
  // Rounds up, without overflow. Ordinary callers stop at the reserve, so never wait past it.
  return std::min(
      elsewhere + own_capacity() / 100 * percent + (own_capacity() % 100 * percent + 99) / 100,
      ReserveStart());
}

Bytes StateTag(const OpenVersion& key, const Standing& row) {
  return Concat({TagOfState(key, row), TagOfCounter(key, row)});
}

absl::Status CheckStateTag(const OpenVersion& key, const VersionRow& row) {
  const bool sound =
      row.tagged() ? ConstantTimeEqual(TagOfState(key, row), Reader(row.state_tag).Take(kTagSize))
                   : !key.exportable && row.erased() != row.has_secret &&
                         row.leaf_limit <= key.algorithm.info().capacity;
  if (sound && row.fingerprint == key.fingerprint) return absl::OkStatus();
  return Corrupt(row, "state or limit");
}

absl::Status CheckCounterTag(const OpenVersion& key, const VersionRow& row, const Mark& mark) {
  if (!row.tagged() || !moves::RestsOnCounter(row, mark) ||
      ConstantTimeEqual(StateTag(key, row), row.state_tag)) {
    return absl::OkStatus();
  }
  return Corrupt(row, "next leaf");
}

sql::Statement UpdateStanding(const OpenVersion& key, const VersionRow& row) {
  return {
      "UPDATE key_version SET state = $2, next_leaf = $3, leaf_limit = $4, advance_step = $5,"
      " generation_failure = $6, state_tag = $7, skipped = $8, range_end = $9, elsewhere = $10,"
      " stamp = CASE WHEN $11 <> 0 THEN stamp_of(pg_current_xact_id()::xid) END,"
      " stamped_beside = $11 WHERE id = $1",
      {row.id, row.state, row.next_leaf, row.leaf_limit, row.advance_step, row.failure,
       StateTag(key, row), row.skipped, row.range_end, row.elsewhere, row.stamped_beside}};
}

sql::Statement LockVersion(int64_t id) {
  return SelectVersions("WHERE v.id = $1 FOR NO KEY UPDATE OF v", {id});
}

VersionRow ParseVersion(sql::Row row) { return NextVersion(row); }

VersionRow NextVersion(sql::Row& row) {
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

std::vector<VersionRow> ParseVersions(const sql::Result& result) {
  std::vector<VersionRow> versions;
  versions.reserve(result.size());
  for (int i = 0; i < result.size(); ++i) versions.push_back(ParseVersion(result[i]));
  return versions;
}

absl::StatusOr<std::vector<VersionRow>> ReadEveryVersion(sql::Pool& pool) {
  ASSIGN_OR_RETURN(const sql::Result result,
                   pool.Run(SelectVersions("ORDER BY v.name, v.version")));
  return ParseVersions(result);
}

absl::StatusOr<VersionRow> ReadVersion(sql::Pool& pool, const VersionRef& ref) {
  RETURN_IF_ERROR(CheckKeyName(ref.key));
  ASSIGN_OR_RETURN(const sql::Result result,
                   pool.Run(SelectVersions(kByRef, {ref.key, ref.version})));
  return OneVersion(result, ref);
}

absl::StatusOr<VersionRow> LockVersion(sql::Transaction& transaction, const VersionRef& ref) {
  RETURN_IF_ERROR(CheckKeyName(ref.key));
  ASSIGN_OR_RETURN(const sql::Result result,
                   transaction.Run(SelectVersions(absl::StrCat(kByRef, " FOR NO KEY UPDATE OF v"),
                                                  {ref.key, ref.version})));
  return OneVersion(result, ref);
}

absl::StatusOr<std::vector<VersionRow>> ReadVersionsOf(sql::Pool& pool, const std::string& name) {
  RETURN_IF_ERROR(CheckKeyName(name));
  ASSIGN_OR_RETURN(const sql::Result result, pool.Run(SelectVersionsOf(name)));
  return SomeVersions(result, name);
}

absl::StatusOr<std::vector<VersionRow>> LockKey(sql::Transaction& transaction,
                                                const std::string& name) {
  RETURN_IF_ERROR(CheckKeyName(name));
  ASSIGN_OR_RETURN(const auto results,
                   transaction.RunAll({LockSettings(name), SelectVersionsOf(name)}));
  return SomeVersions(results[1], name);
}

sql::Statement SelectHolderOf(const Digest& fingerprint) {
  return {"SELECT id FROM key_version WHERE fingerprint = $1", {fingerprint}};
}

sql::Statement SelectTaken(const std::string& name) {
  return {"SELECT FROM key_version WHERE name = $1 AND generation_failure = '' LIMIT 1", {name}};
}

sql::Statement SelectVersionIds() {
  return {"SELECT id, name, version FROM key_version ORDER BY name, version"};
}

sql::Statement SelectFingerprints() {
  return {"SELECT fingerprint FROM key_version WHERE generation_failure = ''"};
}

sql::Statement CountVersions() { return {"SELECT count(*) FROM key_version"}; }

sql::Statement SelectHighestNumber(const std::string& name) {
  return {"SELECT max(version) FROM key_version WHERE name = $1", {name}};
}

sql::Statement SelectPageOfKeys(const std::string& after, size_t count) {
  return SelectVersions(
      "WHERE k.name IN (SELECT name FROM signing_key WHERE name > $1 ORDER BY name LIMIT $2)"
      " ORDER BY v.name, v.version",
      {after, count});
}

sql::Statement SelectVersion(int64_t id) { return SelectVersions("WHERE v.id = $1", {id}); }

}  // namespace leafkeep
