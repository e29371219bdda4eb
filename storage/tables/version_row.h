// The changing part of a key version, with its key's settings, as the database has it.

#ifndef LEAFKEEP_STORAGE_TABLES_VERSION_ROW_H_
#define LEAFKEEP_STORAGE_TABLES_VERSION_ROW_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "storage/postgres/pool.h"
#include "storage/rules/mark_moves.h"
#include "storage/tables/open_version.h"

namespace leafkeep {

struct VersionRow : Standing {
  Bytes state_tag;  // Over the Standing. Empty in a row of schema 1.
  Digest fingerprint;
  std::string algorithm;
  uint64_t skipped;        // With those that are `elsewhere`.
  uint64_t elsewhere = 0;  // Other sites' leaves, below the next.
  absl::Time created;
  bool has_secret;
  bool leased;  // Whether some replica is generating it.
  // Names the write that left the row as it is. No restart, restore or copy keeps that name.
  Bytes writing;

  uint32_t primary_version;
  KeySettings settings;

  const Standing& standing() const { return *this; }
  bool tagged() const { return !state_tag.empty(); }
  bool primary() const { return ref.version == primary_version; }
  uint64_t own_capacity() const { return end() - std::min(elsewhere, end()); }
  // The first leaf of the reserve, and the first at which a successor is due.
  uint64_t ReserveStart() const;
  uint64_t SuccessorStart() const;
};

// STATE_CORRUPT if the row's state or limit is not as a daemon wrote it. One without a tag passes
// unless it contradicts itself, and is for moves::Adopt to judge.
absl::Status CheckStateTag(const OpenVersion& key, const VersionRow& row);
// The same for its next leaf, where moves::RestsOnCounter. Elsewhere the mark mends that.
absl::Status CheckCounterTag(const OpenVersion& key, const VersionRow& row, const Mark& mark);
// Both tags, one after the other.
Bytes StateTag(const OpenVersion& key, const Standing& row);
// Writes the Standing with its tag and stamp, and the counts of skipped leaves.
sql::Statement UpdateStanding(const OpenVersion& key, const VersionRow& row);

// For ParseVersion. A page has every version of up to `count` keys whose names follow `after`.
sql::Statement SelectPageOfKeys(const std::string& after, size_t count);
sql::Statement SelectVersion(int64_t id);
sql::Statement LockVersion(int64_t id);
VersionRow ParseVersion(sql::Row row);
VersionRow NextVersion(sql::Row& row);  // For a row that has more columns.
std::vector<VersionRow> ParseVersions(const sql::Result& result);

// By name and version.
absl::StatusOr<std::vector<VersionRow>> ReadEveryVersion(sql::Pool& pool);

// These check the name, and explain a key or version that does not exist.
absl::StatusOr<VersionRow> ReadVersion(sql::Pool& pool, const VersionRef& ref);
absl::StatusOr<VersionRow> LockVersion(sql::Transaction& transaction, const VersionRef& ref);
absl::StatusOr<std::vector<VersionRow>> ReadVersionsOf(sql::Pool& pool, const std::string& name);
// Locks the key's own row, and not its versions'. The oldest version comes first.
absl::StatusOr<std::vector<VersionRow>> LockKey(sql::Transaction& transaction,
                                                const std::string& name);

// Each of these two gives a row if the secret is held, or the name is taken. The first has the id.
sql::Statement SelectHolderOf(const Digest& fingerprint);
sql::Statement SelectTaken(const std::string& name);

// The id, name and number of every version, in any schema.
sql::Statement SelectVersionIds();

// Of every version whose generation has not failed.
sql::Statement SelectFingerprints();

// Each of these two gives one number.
sql::Statement CountVersions();
sql::Statement SelectHighestNumber(const std::string& name);

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_TABLES_VERSION_ROW_H_
