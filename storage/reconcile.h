// Keeps the database's row and the witness's mark in step.

#ifndef LEAFKEEP_STORAGE_RECONCILE_H_
#define LEAFKEEP_STORAGE_RECONCILE_H_

#include <cstdint>
#include <string_view>

#include "storage/audit.h"
#include "storage/backend.h"
#include "storage/mark.h"
#include "storage/version_row.h"

namespace leafkeep {

// The most leaves that one batch spends, and so the most that one crash can lose.
size_t BatchLimit(uint64_t leaf_limit);

// WITNESS_BEHIND if the mark of a generated version is missing, damaged or older than its row. The
// witness is always written first, so this holds without a lock if the row was read first.
absl::Status CheckMark(const VersionRow& row, const Mark& mark);

// Whether an intact mark and the row say the same.
bool InStep(const VersionRow& row, const Mark& mark);

// A generated version whose row is locked in a transaction, and its key.
class LockedVersion {
 public:
  LockedVersion(Backend& backend, sql::Transaction& transaction, const Key& key, VersionRow row)
      : backend_(backend), transaction_(transaction), key_(key), row_(std::move(row)) {}

  const VersionRow& row() const { return row_; }

  // Gives both stores the stricter state and limit, and the row the mark's counter. Returns whether
  // the row changed. Never makes or raises a mark that is behind.
  absl::StatusOr<bool> Reconcile();

  // These change only the row, and take effect with Commit.
  void SkipTo(uint64_t next_leaf, std::string_view caller);
  void SetState(KeyState state) { row_.state = state; }

  // Writes the row, and erases the secret if it is destroyed.
  absl::Status Commit();

 private:
  Backend& backend_;
  sql::Transaction& transaction_;
  const Key& key_;
  VersionRow row_;
  std::vector<LedgerEntry> skips_;
  uint64_t caught_up_ = 0;  // Leaves that the witness had granted and the database had not kept.
};

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_RECONCILE_H_
