#include "storage/version_row.h"

#include "storage/key.h"

namespace leafkeep {
namespace {

constexpr std::string_view kByRef =
    "WHERE v.name = $1 AND v.version = coalesce(nullif($2, 0), k.primary_version)";

absl::Status NotFound(const VersionRef& ref) {
  return Error(Reason::kKeyNotFound, "there is no ",
               ref.version == 0 ? "key " + ref.key : Describe(ref),
               ". `leafkeep key list` shows what there is.");
}

absl::StatusOr<VersionRow> OneVersion(const sql::Result& result, const VersionRef& ref) {
  if (result.empty()) return NotFound(ref);
  return ParseVersion(result[0]);
}

absl::StatusOr<std::vector<VersionRow>> SomeVersions(const sql::Result& result,
                                                     const std::string& name) {
  if (result.empty()) return NotFound({name});
  return ParseVersions(result);
}

}  // namespace

uint64_t VersionRow::ReserveStart() const {
  return leaf_limit - std::min(*settings.reserve, leaf_limit);
}

uint64_t VersionRow::SuccessorStart() const {
  const uint64_t percent = *settings.successor_at;
  if (percent == 0) return UINT64_MAX;
  // Rounds up, without overflow. Ordinary callers stop at the reserve, so never wait past it.
  return std::min(leaf_limit / 100 * percent + (leaf_limit % 100 * percent + 99) / 100,
                  ReserveStart());
}

absl::Status VersionRow::CheckGenerated() const {
  if (generated()) return absl::OkStatus();
  if (!failure.empty()) {
    return Error(Reason::kKeyNotReady, Describe(ref), " was never generated: ", failure);
  }
  return Error(Reason::kKeyNotReady, Describe(ref), " is still being generated (",
               static_cast<int>(100 * progress), "%). `leafkeep key show ", ref.key,
               "` tells when it is ready.");
}

absl::Status VersionRow::CheckEnabled() const {
  RETURN_IF_ERROR(CheckGenerated());
  if (state == KeyState::kEnabled) return absl::OkStatus();
  if (state == KeyState::kDisabled) {
    return Error(
        Reason::kKeyDisabled, Describe(ref),
        " is disabled. Use another version, or have it enabled with `leafkeep key enable`.");
  }
  return Error(Reason::kKeyDestroyed, Describe(ref), " is destroyed. Use another version.");
}

sql::Statement SelectVersions(std::string_view tail, std::vector<sql::Param> params) {
  return {absl::StrCat("SELECT v.id, v.name, v.version, v.fingerprint, v.algorithm, v.state,"
                       " v.next_leaf, v.leaf_limit, v.skipped, v.created, v.progress, v.failure,"
                       " k.primary_version, k.max_signatures, k.reserve, k.successor_at,"
                       " k.auto_promote FROM key_version v JOIN signing_key k USING (name) ",
                       tail),
          std::move(params)};
}

sql::Statement SelectVersionsOf(const std::string& name) {
  return SelectVersions("WHERE v.name = $1 ORDER BY v.version", {name});
}

sql::Statement LockVersion(int64_t id) {
  return SelectVersions("WHERE v.id = $1 FOR NO KEY UPDATE OF v", {id});
}

VersionRow ParseVersion(sql::Row row) {
  VersionRow version;
  version.id = row.Next<int64_t>();
  version.ref.key = row.NextText();
  version.ref.version = row.Next<uint32_t>();
  Copy(row.NextBytes(), version.fingerprint);
  version.algorithm = row.NextText();
  version.state = row.Next<KeyState>();
  version.next_leaf = row.Next();
  version.leaf_limit = row.Next();
  version.skipped = row.Next();
  version.created = row.NextTime();
  version.progress = row.NextDouble();
  version.failure = row.NextText();
  version.primary_version = row.Next<uint32_t>();
  version.settings = {row.NextOptional(), row.Next(), row.Next<uint32_t>(), row.Next<bool>()};
  return version;
}

std::vector<VersionRow> ParseVersions(const sql::Result& result) {
  std::vector<VersionRow> versions;
  versions.reserve(result.size());
  for (int i = 0; i < result.size(); ++i) versions.push_back(ParseVersion(result[i]));
  return versions;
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
  ASSIGN_OR_RETURN(
      const auto results,
      transaction.RunAll({{"SELECT FROM signing_key WHERE name = $1 FOR NO KEY UPDATE", {name}},
                          SelectVersionsOf(name)}));
  return SomeVersions(results[1], name);
}

}  // namespace leafkeep
