#include "storage/tables/generation_rows.h"

#include "storage/tables/stamp.h"

namespace leafkeep {
namespace {

const std::string kStillPending = "state = 0 AND generation_failure = ''";
const std::string kWaiting =
    " FROM key_version v WHERE " + kStillPending +
    " AND generating_until NOT BETWEEN now() AND now() + 2 * $1 AND id <> ALL($2)";
const std::string kIsSuccessor =
    "EXISTS (SELECT FROM key_version WHERE name = v.name AND state = 1)";

}  // namespace

sql::Statement InsertPending(const VersionSecrets& secrets, const OpenVersion& key,
                             const Standing& row) {
  return {
      "INSERT INTO key_version (id, name, version, fingerprint, algorithm, state, next_leaf,"
      " leaf_limit, advance_step, state_tag, public_key, kek_id, wrapped_secret,"
      " wrapped_tag_key, last_signature, range_end)"
      " VALUES ($1, $2, $3, $4, $5, 0, 0, $6, $7, $8, '', '', '', '', '', $9)",
      {secrets.id, secrets.name, secrets.version, secrets.fingerprint, secrets.algorithm,
       row.leaf_limit, row.advance_step, StateTag(key, row), row.range_end}};
}

absl::StatusOr<std::vector<PendingKind>> ReadWaitingKinds(sql::Pool& pool,
                                                          std::span<const int64_t> ours,
                                                          absl::Duration lease) {
  ASSIGN_OR_RETURN(const sql::Result rows,
                   pool.Run({"SELECT DISTINCT algorithm, " + kIsSuccessor + kWaiting,
                             {lease, sql::Param::Array(ours)}}));
  std::vector<PendingKind> kinds;
  for (int i = 0; i < rows.size(); ++i) {
    sql::Row row = rows[i];
    kinds.push_back({row.NextText(), row.Next<bool>()});
  }
  return kinds;
}

sql::Statement LeaseOldest(const PendingKind& kind, std::span<const int64_t> ours,
                           absl::Duration lease) {
  return {UpdateVersionSet() + "generating_until = now() + $1 WHERE id = (SELECT id" + kWaiting +
              " AND algorithm = $3 AND " + kIsSuccessor +
              " = $4 ORDER BY created LIMIT 1 FOR NO KEY UPDATE SKIP LOCKED) RETURNING id",
          {lease, sql::Param::Array(ours), kind.algorithm, kind.successor}};
}

sql::Statement RenewGenerationLease(int64_t id, double progress, absl::Duration lease) {
  return {UpdateVersionSet() + "progress = $2, generating_until = now() + $3 WHERE id = $1 AND " +
              kStillPending,
          {id, progress, lease}};
}

sql::Statement EndGenerationLease(int64_t id) {
  return {UpdateVersionSet() + "generating_until = '-infinity' WHERE id = $1", {id}};
}

sql::Statement DeleteFailedVersions(const std::string& name, View fingerprint) {
  return {
      "DELETE FROM key_version WHERE state = 0"
      " AND generation_failure <> '' AND wrapped_secret = ''"
      " AND (name = $1 OR fingerprint = $2) RETURNING id, name",
      {name, fingerprint}};
}

}  // namespace leafkeep
