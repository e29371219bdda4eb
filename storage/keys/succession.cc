#include "storage/keys/succession.h"

#include "storage/custody/key_report.h"
#include "storage/custody/locked_version.h"
#include "storage/keys/new_version.h"
#include "storage/tables/settings_row.h"

namespace leafkeep {
namespace {

// Sets `primary` to the version that is primary afterwards.
absl::StatusOr<bool> TryToPromote(Custody& custody, const std::string& name, uint32_t& primary) {
  sql::Transaction transaction(custody.database);
  ASSIGN_OR_RETURN(const std::vector<VersionRow> rows, LockKey(transaction, name));
  primary = rows.front().primary_version;
  for (auto row = std::ranges::find_if(rows, PromotionIsDue); row != rows.end(); ++row) {
    if (row->primary() || row->state != KeyState::kEnabled) continue;
    // The row alone may be from before the version was destroyed or used up.
    absl::StatusOr<LockedVersion> locked = LockedVersion::Lock(custody, transaction, row->ref);
    if (absl::IsDataLoss(locked.status())) continue;
    RETURN_IF_ERROR(locked.status());
    RETURN_IF_ERROR(locked->Reconcile());
    if (!moves::MayTakeOver(locked->state(), locked->row().ReserveStart())) continue;
    RETURN_IF_ERROR(transaction.Run(MakePrimary(row->ref)).status());
    RETURN_IF_ERROR(locked->Commit());
    primary = row->ref.version;
    return true;
  }
  return false;
}

}  // namespace

bool SuccessorIsDue(const VersionRow& row) {
  return row.primary() && row.state == KeyState::kEnabled && row.next_leaf >= row.SuccessorStart();
}

bool PromotionIsDue(const VersionRow& row) {
  return *row.settings.auto_promote && row.primary() && row.state == KeyState::kEnabled &&
         row.next_leaf >= row.ReserveStart();
}

absl::StatusOr<std::optional<uint32_t>> AddSuccessor(Custody& custody, const std::string& name,
                                                     bool only_if_due) {
  sql::Transaction transaction(custody.database);
  RETURN_IF_ERROR(LockCreation(custody, transaction));
  ASSIGN_OR_RETURN(const std::vector<VersionRow> rows, LockKey(transaction, name));
  if (only_if_due && !SuccessorIsDue(rows.back())) return std::nullopt;
  RETURN_IF_ERROR(rows.front().CheckGenerated());

  RETURN_IF_ERROR(DeleteFailed(transaction, name, {}));
  const VersionRow& oldest = rows.front();
  ASSIGN_OR_RETURN(const Algorithm* algorithm, custody.options.find_algorithm(oldest.algorithm));
  return AddVersion(custody, transaction, name, *algorithm, oldest.settings,
                    FreshSecret(*algorithm), "");
}

absl::StatusOr<uint32_t> PromoteIfDue(Custody& custody, const std::string& name) {
  uint32_t primary = 0;
  ASSIGN_OR_RETURN(const bool promoted, TryToPromote(custody, name, primary));
  if (promoted) {
    custody.observer.Report(Event::kSuccessorPromoted, {name, primary},
                            "the key opted in to promotion");
    RefreshKey(custody, name).IgnoreError();
  }
  return primary;
}

}  // namespace leafkeep
