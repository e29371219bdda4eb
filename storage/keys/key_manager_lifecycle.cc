// KeyManager: changing a key. Each call locks the row, writes the witness, then commits.

#include <list>

#include "storage/custody/key_report.h"
#include "storage/custody/locked_version.h"
#include "storage/keys/key_manager.h"
#include "storage/keys/succession.h"
#include "storage/tables/settings_row.h"

namespace leafkeep {
namespace {

absl::StatusOr<VersionInfo> Move(Custody& custody, const VersionRef& ref,
                                 absl::FunctionRef<absl::Status(VersionState&)> move,
                                 std::string_view caller = "") {
  VersionRef moved;
  {
    sql::Transaction transaction(custody.database);
    ASSIGN_OR_RETURN(LockedVersion locked, LockedVersion::Lock(custody, transaction, ref));
    RETURN_IF_ERROR(locked.Apply(move));
    RETURN_IF_ERROR(locked.Commit(caller));
    moved = locked.row().ref;
  }
  return RefreshVersion(custody, moved);
}

}  // namespace

absl::StatusOr<KeyInfo> KeyManager::Update(const std::string& name, const KeySettings& settings) {
  {
    sql::Transaction transaction(custody_.database);
    ASSIGN_OR_RETURN(const std::vector<VersionRow> rows, LockKey(transaction, name));
    ASSIGN_OR_RETURN(const Algorithm* algorithm,
                     custody_.options.find_algorithm(rows[0].algorithm));
    ASSIGN_OR_RETURN(const KeySettings changed,
                     ChangeSettings(rows[0].settings, settings, algorithm->info()));
    std::list<LockedVersion> lowered;
    for (const VersionRow& row : rows) {
      if (!settings.max_signatures.has_value() || row.state == KeyState::kDestroyed) continue;
      ASSIGN_OR_RETURN(LockedVersion locked, LockedVersion::Lock(custody_, transaction, row.ref));
      RETURN_IF_ERROR(locked.Apply([&](VersionState& version) {
        moves::LowerLimit(version, *settings.max_signatures);
        return absl::OkStatus();
      }));
      RETURN_IF_ERROR(lowered.emplace_back(std::move(locked)).Write());
    }
    RETURN_IF_ERROR(transaction.Commit({SaveSettings(name, changed)}).status());
    for (LockedVersion& locked : lowered) locked.Announce();
  }
  custody_.sweep_now.Ring();  // A successor may now be due.
  return RefreshKey(custody_, name);
}

absl::StatusOr<VersionInfo> KeyManager::Promote(const VersionRef& ref) {
  VersionRef chosen = ref;
  {
    sql::Transaction transaction(custody_.database);
    ASSIGN_OR_RETURN(const std::vector<VersionRow> rows, LockKey(transaction, ref.key));
    if (chosen.version == 0) chosen.version = rows.back().ref.version;
    ASSIGN_OR_RETURN(LockedVersion locked, LockedVersion::Lock(custody_, transaction, chosen));
    RETURN_IF_ERROR(locked.Reconcile());
    RETURN_IF_ERROR(locked.row().CheckEnabled());
    RETURN_IF_ERROR(transaction.Run(MakePrimary(chosen)).status());
    RETURN_IF_ERROR(locked.Commit());
  }
  return RefreshVersion(custody_, chosen);
}

absl::StatusOr<VersionInfo> KeyManager::Disable(const VersionRef& ref) {
  return Move(custody_, ref, moves::Disable);
}

absl::StatusOr<VersionInfo> KeyManager::Enable(const VersionRef& ref) {
  return Move(custody_, ref, moves::Enable);
}

absl::StatusOr<VersionInfo> KeyManager::Destroy(const VersionRef& ref) {
  return Move(custody_, ref, moves::Destroy);
}

absl::StatusOr<VersionInfo> KeyManager::Advance(const VersionRef& ref, uint64_t next_leaf,
                                                std::string_view caller) {
  const auto advance = [&](VersionState& version) { return moves::Advance(version, next_leaf); };
  ASSIGN_OR_RETURN(VersionInfo version, Move(custody_, ref, advance, caller));
  custody_.sweep_now.Ring();  // A successor may now be due.
  return version;
}

}  // namespace leafkeep
