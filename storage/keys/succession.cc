#include "storage/keys/succession.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "storage/keys/creation.h"
#include "storage/keys/new_version.h"

namespace leafkeep {

bool SuccessorIsDue(const VersionRow& row) {
  return row.primary() && row.state == KeyState::kEnabled && row.next_leaf >= row.SuccessorStart();
}

bool PromotionIsDue(const VersionRow& row) {
  return *row.settings.auto_promote && row.primary() && row.state == KeyState::kEnabled &&
         row.next_leaf >= row.ReserveStart();
}

absl::StatusOr<std::optional<uint32_t>> AddSuccessor(Operations& operations, VersionCache& versions,
                                                     const std::string& name,
                                                     std::string_view caller,
                                                     std::string_view request_id) {
  ASSIGN_OR_RETURN(const Creation creation, Creation::For(caller, request_id, {}));
  Operation operation = operations.Begin();
  RETURN_IF_ERROR(operation.LockCreation());
  ASSIGN_OR_RETURN(const std::vector<VersionRow> rows, operation.LockKey(name));
  if (caller.empty() && !SuccessorIsDue(rows.back())) return std::nullopt;
  ASSIGN_OR_RETURN(const std::optional<uint32_t> earlier,
                   creation.FindEarlier(operation.rows(), name));
  if (earlier.has_value()) {
    RETURN_IF_ERROR(operation.Perform({ApprovalNeed::None()}));
    return earlier;
  }
  const VersionRow& oldest = rows.front();
  RETURN_IF_ERROR(oldest.CheckGenerated());

  RETURN_IF_ERROR(operation.rows().DeleteFailed(name, {}));
  ASSIGN_OR_RETURN(const Algorithm* algorithm,
                   operations.options().find_algorithm(oldest.algorithm));
  // The column has no tag, but a secret that was not wrapped as exportable does not open as such.
  if (*oldest.settings.exportable)
    RETURN_IF_ERROR(versions.OpenAny(oldest, operation.rows()).status());
  // The new version signs nothing by default until it is promoted.
  Description what{ApprovalNeed::None(),
                   EventOf("CreateKeyVersion", caller, {}, caller.empty() ? "automatic" : "")};
  ImportedSecret source = FreshSecret(*algorithm);
  source.made_by = creation.name();
  ASSIGN_OR_RETURN(const LockedVersion* added,
                   AddVersion(operations, operation, name, *algorithm, oldest.settings,
                              std::move(source), what));
  RETURN_IF_ERROR(operation.Perform(std::move(what)));
  return added->row().ref.version;
}

absl::StatusOr<uint32_t> PromoteIfDue(Operations& operations, KeyReports& reports,
                                      const std::string& name) {
  Operation operation = operations.Begin();
  ASSIGN_OR_RETURN(const std::vector<VersionRow> rows, operation.LockKey(name));
  for (auto row = std::ranges::find_if(rows, PromotionIsDue); row != rows.end(); ++row) {
    if (row->primary() || row->state != KeyState::kEnabled) continue;
    // The row alone may be from before the version was destroyed or used up.
    const absl::StatusOr<LockedVersion*> locked = operation.Lock(row->ref);
    if (absl::IsDataLoss(locked.status())) continue;
    RETURN_IF_ERROR(locked.status());
    if (!moves::MayTakeOver((*locked)->state(), (*locked)->row().ReserveStart())) continue;
    ASSIGN_OR_RETURN(const bool approved, operation.MayPromoteItself(name));
    if (!approved) {
      return Error(Reason::kApprovalRequired, Describe(row->ref),
                   " is due to take over, but automatic promotion was not approved. Run `leafkeep "
                   "key promote`, or `leafkeep key update --auto-promote`, and have it approved.");
    }
    operation.rows().MakePrimary(row->ref);
    RETURN_IF_ERROR(operation.Perform(
        {ApprovalNeed::None(), EventOf("PromoteKeyVersion", "", row->ref, "automatic")}));
    operations.observer().Report(Event::kSuccessorPromoted, row->ref,
                                 "the key opted in to promotion");
    reports.RefreshKey(name).IgnoreError();
    return row->ref.version;
  }
  return rows.front().primary_version;
}

}  // namespace leafkeep
