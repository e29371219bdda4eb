// The changing part of a key version, with its key's settings, as the database has it.

#ifndef LEAFKEEP_STORAGE_TABLES_VERSION_ROW_H_
#define LEAFKEEP_STORAGE_TABLES_VERSION_ROW_H_

#include <algorithm>
#include <string>

#include "absl/time/time.h"
#include "storage/rules/mark.h"
#include "storage/rules/standing.h"
#include "storage/tables/open_version.h"

namespace leafkeep {

struct VersionRow : Standing {
  Bytes state_tag;  // Over the Standing.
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
  bool primary() const { return ref.version == primary_version; }
  uint64_t own_capacity() const { return end() - std::min(elsewhere, end()); }
  // The first leaf of the reserve, and the first at which a successor is due.
  uint64_t ReserveStart() const;
  uint64_t SuccessorStart() const;
};

// STATE_CORRUPT if the row's state or limit is not as a daemon wrote it.
absl::Status CheckStateTag(const OpenVersion& key, const VersionRow& row);
// The same for its next leaf, where moves::RestsOnCounter. Elsewhere the mark mends that.
absl::Status CheckCounterTag(const OpenVersion& key, const VersionRow& row, const Mark& mark);
// Both tags, one after the other.
Bytes StateTag(const OpenVersion& key, const Standing& row);

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_TABLES_VERSION_ROW_H_
