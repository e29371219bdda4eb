// The installation's own keys, each in a table of one row.

#ifndef LEAFKEEP_STORAGE_TABLES_OWN_KEYS_H_
#define LEAFKEEP_STORAGE_TABLES_OWN_KEYS_H_

#include <string_view>

#include "storage/kek/kek_ring.h"
#include "storage/postgres/pool.h"

namespace leafkeep {

struct OwnKey {
  int64_t id = 0;  // Random, so that it names this key in every copy of the database.
  Secret secret;
};

struct OwnKeyTable {
  // Gives the row, if there is one. Its first column is the id.
  sql::Statement Select() const;
  absl::StatusOr<OwnKey> Unwrap(const KekRing& keks, sql::Row row) const;
  // Wraps it under the first KEK. It never takes the place of a key with another id.
  absl::Status Save(const sql::Session& session, const KekRing& keks, const OwnKey& key) const;

  std::string_view name;
  std::string_view label;  // Of the AAD.
  std::string_view cost;   // Of deleting the row.
};

// It tags events and approvals, which belong to no one version.
inline constexpr OwnKeyTable kRecordKey = {"record_key", "leafkeep record key",
                                           "earlier events and approvals count as edited"};

// Other sites seal to it what they hand over.
inline constexpr OwnKeyTable kSiteKey = {"site_key", "leafkeep site key",
                                         "packages that are on their way cannot be received"};

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_TABLES_OWN_KEYS_H_
