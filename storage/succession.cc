#include "storage/succession.h"

#include "storage/key_report.h"
#include "storage/new_version.h"

namespace leafkeep {

bool SuccessorIsDue(const VersionRow& row) {
  return row.primary() && row.state == KeyState::kEnabled && row.next_leaf >= row.SuccessorStart();
}

bool PromotionIsDue(const VersionRow& row) {
  return *row.settings.auto_promote && row.primary() && row.state == KeyState::kEnabled &&
         row.next_leaf >= row.ReserveStart();
}

absl::StatusOr<std::optional<uint32_t>> AddSuccessor(Backend& backend, const std::string& name,
                                                     bool only_if_due) {
  sql::Transaction transaction(backend.database);
  RETURN_IF_ERROR(LockCreation(backend, transaction));
  ASSIGN_OR_RETURN(std::vector<VersionRow> rows, LockKey(transaction, name));
  if (only_if_due && !SuccessorIsDue(rows.back())) return std::nullopt;
  RETURN_IF_ERROR(rows.front().CheckGenerated());

  RETURN_IF_ERROR(DeleteFailed(transaction, name, {}));
  std::erase_if(rows,
                [](const VersionRow& row) { return !row.generated() && !row.failure.empty(); });
  const VersionRow& newest = rows.back();
  const VersionRef ref{name, newest.ref.version + 1};
  ASSIGN_OR_RETURN(const Algorithm* algorithm, backend.options.find_algorithm(newest.algorithm));
  RETURN_IF_ERROR(AddVersion(backend, transaction, ref, *algorithm, newest.settings,
                             FreshSecret(*algorithm), ""));
  return ref.version;
}

absl::StatusOr<uint32_t> PromoteIfDue(Backend& backend, const std::string& name) {
  VersionRef promoted;
  {
    sql::Transaction transaction(backend.database);
    ASSIGN_OR_RETURN(const std::vector<VersionRow> rows, LockKey(transaction, name));
    const auto successor =
        std::find_if(std::ranges::find_if(rows, PromotionIsDue), rows.end(), [](const auto& row) {
          return row.state == KeyState::kEnabled && row.next_leaf < row.ReserveStart();
        });
    if (successor == rows.end()) return rows.front().primary_version;
    RETURN_IF_ERROR(CommitPrimary(transaction, *successor));
    promoted = successor->ref;
  }
  backend.observer.Report(Event::kSuccessorPromoted, promoted, "the key opted in to promotion");
  RefreshKey(backend, name).IgnoreError();
  return promoted.version;
}

absl::Status CommitPrimary(sql::Transaction& transaction, const VersionRow& row) {
  return transaction
      .Commit({{"UPDATE signing_key SET primary_version = $2 WHERE name = $1",
                {row.ref.key, row.ref.version}}})
      .status();
}

}  // namespace leafkeep
