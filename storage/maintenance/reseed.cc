// Rebuilding the witness from the database.

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "storage/maintenance/steps.h"

namespace leafkeep {
namespace {

// The id changes first, so that no batch spends a leaf at the old witness once its row is copied.
// That also ends every row's stamp, which holds only beside the witness that it names.
absl::Status RenewWitness(Operations& operations) {
  RETURN_IF_ERROR(operations.CheckNoOtherDatabase());
  Operation operation = operations.Begin();
  ASSIGN_OR_RETURN(Pairing pairing, operation.LockPairing());
  WitnessIdentity renewed;
  Description what{ApprovalNeed::None(), EventOf("reseed")};
  what.identity = [&](WitnessIdentity& identity) {
    moves::RenewWitness(pairing, identity, RandomId());
    renewed = identity;
  };
  what.then = [&](WritableTables& rows, std::string&) {
    RETURN_IF_ERROR(moves::RecordWitness(pairing, renewed));
    rows.SavePairing(pairing);
    return absl::OkStatus();
  };
  RETURN_IF_ERROR(operation.Perform(std::move(what)));

  Description lost{ApprovalNeed::None()};
  ASSIGN_OR_RETURN(lost.numbers, operations.tables().ReadLostNumbers(""));
  ASSIGN_OR_RETURN(const MarkTable marks, operations.tables().ReadLostMarks(std::nullopt));
  for (const auto& noted : marks) {
    lost.marks[noted.first] = [&](Mark& mark) { moves::Recall(mark, noted.second); };
  }
  return operations.Begin().Perform(std::move(lost));
}

// Returns whether the mark had to change, but for its stamp.
absl::StatusOr<bool> ReseedVersion(Operations& operations, const VersionRef& ref) {
  Operation operation = operations.Begin();
  ASSIGN_OR_RETURN(const LockedVersion* locked, operation.Lock(ref, Operation::Start::kOnItsWord));
  const VersionRow& row = locked->row();
  Mark before;
  Description what{ApprovalNeed::None()};
  what.move = [&](VersionState& version) {
    before = version.mark;
    before.current = false;
    return moves::Reseed(version, *row.settings.anchored);
  };
  if (row.generated()) what.numbers[ref] = row.fingerprint;
  RETURN_IF_ERROR(operation.Perform(std::move(what)));
  return locked->state().mark != before;
}

}  // namespace

absl::StatusOr<int64_t> Reseed(Operations& operations) {
  RETURN_IF_ERROR(RenewWitness(operations));
  ASSIGN_OR_RETURN(const std::vector<VersionRow> rows, operations.tables().ReadVersions({}));
  int64_t raised = 0;
  absl::Status first_error;  // One damaged key must not keep the others stopped.
  for (const VersionRow& row : rows) {
    const absl::StatusOr<bool> changed = ReseedVersion(operations, row.ref);
    if (absl::IsUnavailable(changed.status())) return changed.status();
    first_error.Update(changed.status());
    if (changed.value_or(false)) ++raised;
  }
  RETURN_IF_ERROR(first_error);
  return raised;
}

absl::StatusOr<Recovery> PlanRecovery(Operations& operations, VersionCache& versions,
                                      const VersionRef& ref, uint64_t next_leaf) {
  ASSIGN_OR_RETURN(const VersionRow row, operations.tables().ReadVersion(ref));
  RETURN_IF_ERROR(row.CheckGenerated());
  ASSIGN_OR_RETURN(const auto key, versions.OpenAndCheck(row, Mark()));
  RETURN_IF_ERROR(key->CheckUsable());
  VersionState trial{.row = row.standing(), .binding = key->Binding()};
  RETURN_IF_ERROR(moves::Vouch(trial, next_leaf, LeavesPerTopLeaf(*key->signer), false, false));
  ASSIGN_OR_RETURN(std::vector<LeafRange> ranges, operations.tables().ReadRangesOf(*key));
  return Recovery{row.ref,
                  row.next_leaf,
                  row.state,
                  std::move(ranges),
                  trial.row.next_leaf,
                  row.end(),
                  *row.settings.anchored && !operations.witness().HasAnchor()};
}

absl::StatusOr<uint64_t> ReseedAt(Operations& operations, const VersionRef& ref,
                                  uint64_t next_leaf) {
  RETURN_IF_ERROR(RenewWitness(operations));
  Operation operation = operations.Begin();
  RETURN_IF_ERROR(operation.LockKey(ref.key).status());
  ASSIGN_OR_RETURN(const LockedVersion* locked, operation.Lock(ref, Operation::Start::kOnItsWord));
  RETURN_IF_ERROR(locked->key().CheckUsable());
  const VersionRow& row = locked->row();
  const bool has_tpm = operations.witness().HasAnchor();
  KeySettings settings = row.settings;
  settings.anchored = *settings.anchored && has_tpm;
  operation.rows().SaveSettings(ref.key, settings);

  Description what{.approval = ApprovalNeed::None(),
                   .event = EventOf("reseed", "", ref),
                   .numbers = {{ref, row.fingerprint}}};
  what.move = [&](VersionState& version) {
    return moves::Vouch(version, next_leaf, LeavesPerTopLeaf(*locked->key().signer),
                        *settings.anchored, has_tpm);
  };
  what.then = [&](WritableTables&, std::string& detail) {
    detail = absl::StrCat("next_leaf=", row.next_leaf);
    return absl::OkStatus();
  };
  RETURN_IF_ERROR(operation.Perform(std::move(what)));
  return row.next_leaf;
}

}  // namespace leafkeep
