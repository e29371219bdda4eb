// KeyStore: changing a key. Each call locks the row, writes the witness, then commits.

#include "storage/generator.h"
#include "storage/key_report.h"
#include "storage/key_settings.h"
#include "storage/key_store.h"
#include "storage/reconcile.h"
#include "storage/succession.h"

namespace leafkeep {
namespace {

using Edit = absl::FunctionRef<absl::Status(LockedVersion&, const Key&)>;

// Runs `edit` on a generated version, and commits.
absl::StatusOr<VersionInfo> EditVersion(Backend& backend, const VersionRef& ref, Edit edit) {
  VersionRef edited;
  {
    sql::Transaction transaction(backend.database);
    ASSIGN_OR_RETURN(const VersionRow row, LockVersion(transaction, ref));
    ASSIGN_OR_RETURN(const auto key, backend.keys.Open(row, &transaction));
    LockedVersion locked(backend, transaction, *key, row);
    RETURN_IF_ERROR(edit(locked, *key));
    RETURN_IF_ERROR(locked.Commit());
    edited = row.ref;
  }
  return RefreshVersion(backend, edited);
}

// For a change that only restricts: a witness that is behind must not keep an operator from
// stopping a key. Reseeding carries the change over.
absl::Status ReconcileIfPossible(LockedVersion& locked) {
  const absl::Status status = locked.Reconcile().status();
  return ReasonOf(status) == Reason::kWitnessBehind ? absl::OkStatus() : status;
}

absl::Status CheckNotDestroyed(const VersionRow& row) {
  return row.state == KeyState::kDestroyed ? row.CheckEnabled() : absl::OkStatus();
}

absl::Status LowerLimit(Backend& backend, sql::Transaction& transaction, const VersionRef& ref,
                        uint64_t leaf_limit) {
  ASSIGN_OR_RETURN(const VersionRow row, LockVersion(transaction, ref));
  if (row.leaf_limit <= leaf_limit || row.state == KeyState::kDestroyed) return absl::OkStatus();
  if (row.generated()) {  // Otherwise the end of generation copies it to the mark.
    const auto lower = [&](Mark& mark) {
      mark.leaf_limit = std::min(mark.leaf_limit, leaf_limit);
      return absl::OkStatus();
    };
    RETURN_IF_ERROR(backend.witness->Update(row.fingerprint, lower).status());
  }
  return transaction
      .Run({"UPDATE key_version SET leaf_limit = $2 WHERE id = $1", {row.id, leaf_limit}})
      .status();
}

}  // namespace

absl::StatusOr<KeyInfo> KeyStore::Update(const std::string& name, const KeySettings& settings) {
  {
    sql::Transaction transaction(backend_.database);
    ASSIGN_OR_RETURN(const std::vector<VersionRow> rows, LockKey(transaction, name));
    ASSIGN_OR_RETURN(const Algorithm* algorithm,
                     backend_.options.find_algorithm(rows[0].algorithm));
    ASSIGN_OR_RETURN(const KeySettings changed,
                     ChangeSettings(rows[0].settings, settings, algorithm->info()));
    for (const VersionRow& row : rows) {
      if (!settings.max_signatures.has_value()) break;
      RETURN_IF_ERROR(LowerLimit(backend_, transaction, row.ref, *settings.max_signatures));
    }
    RETURN_IF_ERROR(transaction.Commit({SaveSettings(name, changed)}).status());
  }
  backend_.sweep_now.Ring();  // A successor may now be due.
  return RefreshKey(backend_, name);
}

absl::StatusOr<VersionInfo> KeyStore::Promote(const VersionRef& ref) {
  VersionRef chosen = ref;
  {
    sql::Transaction transaction(backend_.database);
    ASSIGN_OR_RETURN(const std::vector<VersionRow> rows, LockKey(transaction, ref.key));
    if (chosen.version == 0) chosen.version = rows.back().ref.version;
    ASSIGN_OR_RETURN(const VersionRow row, LockVersion(transaction, chosen));
    RETURN_IF_ERROR(row.CheckEnabled());
    RETURN_IF_ERROR(CommitPrimary(transaction, row));
  }
  return RefreshVersion(backend_, chosen);
}

absl::StatusOr<VersionInfo> KeyStore::Disable(const VersionRef& ref) {
  return EditVersion(backend_, ref, [](LockedVersion& locked, const Key& /*key*/) {
    RETURN_IF_ERROR(CheckNotDestroyed(locked.row()));
    locked.SetState(KeyState::kDisabled);
    return ReconcileIfPossible(locked);
  });
}

absl::StatusOr<VersionInfo> KeyStore::Enable(const VersionRef& ref) {
  return EditVersion(backend_, ref, [this](LockedVersion& locked, const Key& key) {
    RETURN_IF_ERROR(locked.Reconcile().status());
    RETURN_IF_ERROR(CheckNotDestroyed(locked.row()));
    locked.SetState(KeyState::kEnabled);
    const auto enable = [](Mark& mark) {
      if (mark.state == KeyState::kDisabled) mark.state = KeyState::kEnabled;
      return absl::OkStatus();
    };
    return backend_.witness->Update(key.fingerprint, enable).status();
  });
}

absl::StatusOr<VersionInfo> KeyStore::Destroy(const VersionRef& ref) {
  ASSIGN_OR_RETURN(const VersionRow row, ReadVersion(backend_.database, ref));
  if (!row.generated()) {
    RETURN_IF_ERROR(sql::Transaction(backend_.database)
                        .Commit({AbandonGeneration(row.id, "an administrator abandoned it.")})
                        .status());
    ASSIGN_OR_RETURN(VersionInfo version, RefreshVersion(backend_, row.ref));
    if (version.state == KeyState::kPending) return version;  // Or else it ended just in time.
  }
  return EditVersion(backend_, row.ref, [](LockedVersion& locked, const Key& /*key*/) {
    RETURN_IF_ERROR(ReconcileIfPossible(locked));
    if (locked.row().state == KeyState::kEnabled) {
      return Error(Reason::kBadRequest, Describe(locked.row().ref),
                   " is enabled. Disable it first, and destroy it once nothing has "
                   "missed it.");
    }
    locked.SetState(KeyState::kDestroyed);
    return ReconcileIfPossible(locked);
  });
}

absl::StatusOr<VersionInfo> KeyStore::Advance(const VersionRef& ref, uint64_t next_leaf,
                                              std::string_view caller) {
  return EditVersion(backend_, ref, [&](LockedVersion& locked, const Key& key) {
    RETURN_IF_ERROR(locked.Reconcile().status());
    const VersionRow& row = locked.row();
    RETURN_IF_ERROR(CheckNotDestroyed(row));
    if (next_leaf < row.next_leaf || next_leaf > std::max(row.leaf_limit, row.next_leaf)) {
      return Error(Reason::kBadRequest, Describe(row.ref), " is at leaf ", row.next_leaf,
                   " and can only move forward, as far as ", row.leaf_limit, ".");
    }
    // Unlike a grant, this also works on a disabled version.
    const auto advance = [&](Mark& mark) {
      RETURN_IF_ERROR(CheckMark(row, mark));
      mark.next_leaf = std::max(mark.next_leaf, next_leaf);
      return absl::OkStatus();
    };
    RETURN_IF_ERROR(backend_.witness->Update(key.fingerprint, advance).status());
    locked.SkipTo(next_leaf, caller);
    backend_.sweep_now.Ring();  // A successor may now be due.
    return absl::OkStatus();
  });
}

}  // namespace leafkeep
