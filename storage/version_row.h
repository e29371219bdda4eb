// The changing part of a key version, with its key's settings, as the database has it.

#ifndef LEAFKEEP_STORAGE_VERSION_ROW_H_
#define LEAFKEEP_STORAGE_VERSION_ROW_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "storage/crypto.h"
#include "storage/key_info.h"
#include "storage/postgres.h"

namespace leafkeep {

struct VersionRow {
  int64_t id;
  VersionRef ref;
  Digest fingerprint;
  std::string algorithm;
  KeyState state;
  uint64_t next_leaf;
  uint64_t leaf_limit;
  uint64_t skipped;
  absl::Time created;
  double progress;
  std::string failure;  // Why generation was abandoned.

  uint32_t primary_version;
  KeySettings settings;

  bool primary() const { return ref.version == primary_version; }
  bool generated() const { return state != KeyState::kPending; }
  // The first leaf of the reserve, and the first at which a successor is due.
  uint64_t ReserveStart() const;
  uint64_t SuccessorStart() const;

  // The error for a request that needs this version to be generated, or to be enabled.
  absl::Status CheckGenerated() const;
  absl::Status CheckEnabled() const;
};

// `tail` follows the FROM clause, in which `v` is the version and `k` its key.
sql::Statement SelectVersions(std::string_view tail, std::vector<sql::Param> params = {});
sql::Statement SelectVersionsOf(const std::string& name);
sql::Statement LockVersion(int64_t id);
VersionRow ParseVersion(sql::Row row);
std::vector<VersionRow> ParseVersions(const sql::Result& result);

// These check the name, and explain a key or version that does not exist.
absl::StatusOr<VersionRow> ReadVersion(sql::Pool& pool, const VersionRef& ref);
absl::StatusOr<VersionRow> LockVersion(sql::Transaction& transaction, const VersionRef& ref);
absl::StatusOr<std::vector<VersionRow>> ReadVersionsOf(sql::Pool& pool, const std::string& name);
// Locks the key's own row, and not its versions'. The oldest version comes first.
absl::StatusOr<std::vector<VersionRow>> LockKey(sql::Transaction& transaction,
                                                const std::string& name);

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_VERSION_ROW_H_
