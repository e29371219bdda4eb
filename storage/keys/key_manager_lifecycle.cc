// KeyStore: changing a key. Each call locks the row, writes the witness, then commits.

#include <list>

#include "storage/custody/key_report.h"
#include "storage/custody/locked_version.h"
#include "storage/keys/key_manager.h"
#include "storage/keys/succession.h"
#include "storage/tables/settings_row.h"

namespace leafkeep {
namespace {

absl::StatusOr<VersionInfo> Move(Backend& backend, const VersionRef& ref,
                                 absl::FunctionRef<absl::Status(VersionState&)> move,
                                 std::string_view caller = "") {
  VersionRef moved;
  {
    sql::Transaction transaction(backend.database);
    ASSIGN_OR_RETURN(LockedVersion locked, LockedVersion::Lock(backend, transaction, ref));
    RETURN_IF_ERROR(locked.Apply(move));
    RETURN_IF_ERROR(locked.Commit(caller));
    moved = locked.row().ref;
  }
  return RefreshVersion(backend, moved);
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
    std::list<LockedVersion> lowered;
    for (const VersionRow& row : rows) {
      if (!settings.max_signatures.has_value() || row.state == KeyState::kDestroyed) continue;
      ASSIGN_OR_RETURN(LockedVersion locked, LockedVersion::Lock(backend_, transaction, row.ref));
      RETURN_IF_ERROR(locked.Apply([&](VersionState& version) {
        moves::LowerLimit(version, *settings.max_signatures);
        return absl::OkStatus();
      }));
      RETURN_IF_ERROR(lowered.emplace_back(std::move(locked)).Write());
    }
    RETURN_IF_ERROR(transaction.Commit({SaveSettings(name, changed)}).status());
    for (LockedVersion& locked : lowered) locked.Announce();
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
    ASSIGN_OR_RETURN(LockedVersion locked, LockedVersion::Lock(backend_, transaction, chosen));
    RETURN_IF_ERROR(locked.Reconcile());
    RETURN_IF_ERROR(locked.row().CheckEnabled());
    RETURN_IF_ERROR(transaction.Run(MakePrimary(chosen)).status());
    RETURN_IF_ERROR(locked.Commit());
  }
  return RefreshVersion(backend_, chosen);
}

absl::StatusOr<VersionInfo> KeyStore::Disable(const VersionRef& ref) {
  return Move(backend_, ref, moves::Disable);
}

absl::StatusOr<VersionInfo> KeyStore::Enable(const VersionRef& ref) {
  return Move(backend_, ref, moves::Enable);
}

absl::StatusOr<VersionInfo> KeyStore::Destroy(const VersionRef& ref) {
  return Move(backend_, ref, moves::Destroy);
}

absl::StatusOr<VersionInfo> KeyStore::Advance(const VersionRef& ref, uint64_t next_leaf,
                                              std::string_view caller) {
  const auto advance = [&](VersionState& version) { return moves::Advance(version, next_leaf); };
  ASSIGN_OR_RETURN(VersionInfo version, Move(backend_, ref, advance, caller));
  backend_.sweep_now.Ring();  // A successor may now be due.
  return version;
}

}  // namespace leafkeep
