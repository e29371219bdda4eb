#include "storage/reconcile.h"

#include "absl/time/clock.h"
#include "storage/ledger_rows.h"

namespace leafkeep {
namespace {

absl::Status Behind(const VersionRow& row, std::string_view finding) {
  return Error(Reason::kWitnessBehind, "the witness's mark for ", Describe(row.ref), " ", finding,
               ", so it will not sign. Check --witness, then follow \"Lost witness\" in the "
               "runbook before you run `leafkeepd reseed`.");
}

}  // namespace

size_t BatchLimit(uint64_t leaf_limit) { return std::clamp<uint64_t>(leaf_limit / 256, 1, 256); }

absl::Status CheckMark(const VersionRow& row, const Mark& mark) {
  if (mark.condition == Mark::kMissing) return Behind(row, "is missing");
  if (mark.condition == Mark::kDamaged) return Behind(row, "is damaged");
  if (!mark.bound()) return Behind(row, "is from before the key was generated");
  if (mark.next_leaf >= row.next_leaf) return absl::OkStatus();
  return Behind(
      row, absl::StrCat("is at leaf ", mark.next_leaf, ", behind the database's ", row.next_leaf));
}

bool InStep(const VersionRow& row, const Mark& mark) {
  return mark.next_leaf == row.next_leaf && mark.leaf_limit == row.leaf_limit &&
         mark.state == row.state;
}

absl::StatusOr<bool> LockedVersion::Reconcile() {
  ASSIGN_OR_RETURN(Mark mark, backend_.witness->Read(key_.fingerprint));
  const auto check = [&](const Mark& seen) {
    RETURN_IF_ERROR(CheckMark(row_, seen));
    return seen.binding == key_.Binding() ? absl::OkStatus()
                                          : Behind(row_, "belongs to another public key");
  };
  RETURN_IF_ERROR(check(mark));
  if (row_.state > mark.state || row_.leaf_limit < mark.leaf_limit) {
    ASSIGN_OR_RETURN(mark, backend_.witness->Update(key_.fingerprint, [&](Mark& current) {
      RETURN_IF_ERROR(check(current));
      current.state = std::max(current.state, row_.state);
      current.leaf_limit = std::min(current.leaf_limit, row_.leaf_limit);
      return absl::OkStatus();
    }));
  }
  if (InStep(row_, mark)) return false;

  caught_up_ += mark.next_leaf - row_.next_leaf;
  SkipTo(mark.next_leaf, "");
  row_.state = mark.state;
  row_.leaf_limit = mark.leaf_limit;
  return true;
}

void LockedVersion::SkipTo(uint64_t next_leaf, std::string_view caller) {
  if (next_leaf <= row_.next_leaf) return;
  skips_.push_back({.leaf = row_.next_leaf,
                    .span = next_leaf - row_.next_leaf,
                    .kind = EntryKind::kSkipped,
                    .caller = RecordedCaller(caller),
                    .at = absl::Now()});
  row_.skipped += skips_.back().span;
  row_.next_leaf = next_leaf;
}

absl::Status LockedVersion::Commit() {
  std::vector<sql::Statement> writes;
  if (!skips_.empty()) writes.push_back(InsertEntries(key_, skips_));
  writes.push_back(
      {"UPDATE key_version SET state = $2, next_leaf = $3, leaf_limit = $4, skipped = $5"
       " WHERE id = $1",
       {row_.id, row_.state, row_.next_leaf, row_.leaf_limit, row_.skipped}});
  if (row_.state == KeyState::kDestroyed) {
    writes.push_back({"UPDATE key_version SET wrapped_secret = '' WHERE id = $1", {row_.id}});
    writes.push_back({"DELETE FROM tree WHERE key = $1", {row_.id}});
  }
  RETURN_IF_ERROR(transaction_.Commit(std::move(writes)).status());

  backend_.catalog.NoteCounters(row_.ref.key, row_.id, row_.next_leaf, row_.skipped);
  if (caught_up_ > 0) {
    const bool rollback = caught_up_ > BatchLimit(row_.leaf_limit);
    backend_.observer.Report(
        rollback ? Event::kRollbackSeen : Event::kLeavesSkipped, row_.ref,
        absl::StrCat("skipped ", caught_up_, " leaves that the witness had granted"));
  }
  if (row_.state == KeyState::kDestroyed) {
    backend_.trees.Evict(row_.id);
    backend_.keys.EvictIf([&](const Key& key) { return key.id == row_.id; });
  }
  return absl::OkStatus();
}

}  // namespace leafkeep
