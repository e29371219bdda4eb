// The short commands. Reseed, Prune and Check have files of their own.

#include "storage/maintenance/steps.h"

#include <vector>

#include "storage/custody/lost_versions.h"

namespace leafkeep {
namespace {

absl::Status RewrapVersion(Operations& operations, const VersionRow& row) {
  Operation operation = operations.Begin();
  const absl::Status locked = operation.LockRow(row.id).status();
  if (!locked.ok()) return absl::IsNotFound(locked) ? absl::OkStatus() : locked;
  ASSIGN_OR_RETURN(const VersionSecrets secrets, operation.rows().ReadSecrets(row.id));
  RETURN_IF_ERROR(operation.rows().SaveSecrets(secrets));
  return operation.Perform(
      {ApprovalNeed::None(), EventOf("rewrap", "", {secrets.name, secrets.version})});
}

// Returns how many entries it wrote off.
absl::StatusOr<int64_t> WriteOffLeaves(Operations& operations, const OpenVersion& key) {
  Operation operation = operations.Begin();
  RETURN_IF_ERROR(operation.LockRow(key.id).status());
  ASSIGN_OR_RETURN(auto entries, operation.rows().ReadEntries(key, {.kind = EntryKind::kLost}));
  std::erase_if(entries, [](const LedgerEntry& entry) { return !entry.IsOpenLoss(); });
  if (entries.empty()) return 0;
  for (LedgerEntry& entry : entries) {
    entry.caller = kWrittenOff;
    operation.rows().ReplaceEntries(key, entry);
  }
  RETURN_IF_ERROR(operation.Perform(
      {ApprovalNeed::None(), EventOf(kWriteOffMethod, "", key.ref, "lost leaves")}));
  return entries.size();
}

}  // namespace

absl::Status ChooseWitness(Operations& operations) {
  Operation operation = operations.Begin();
  ASSIGN_OR_RETURN(const Pairing before, operation.LockPairing());
  ASSIGN_OR_RETURN(const WitnessIdentity identity, operations.witness().Identity());
  Pairing after = before;
  RETURN_IF_ERROR(moves::ChooseWitness(after, identity));
  if (after == before) return absl::OkStatus();
  operation.rows().SavePairing(after);
  return operation.Perform({ApprovalNeed::None(), EventOf("init")});
}

absl::StatusOr<int64_t> Rewrap(Operations& operations) {
  int64_t moved = 0;
  // Until none is left, since a daemon may add one meanwhile.
  while (true) {
    ASSIGN_OR_RETURN(const auto left, operations.tables().ReadVersions({.under_older_kek = true}));
    if (left.empty()) break;
    for (const VersionRow& row : left) RETURN_IF_ERROR(RewrapVersion(operations, row));
    moved += std::ssize(left);
  }
  Operation operation = operations.Begin();
  RETURN_IF_ERROR(operation.LockCreation());
  RETURN_IF_ERROR(operation.Perform(
      {.approval = ApprovalNeed::None(),
       .event = EventOf("rewrap", "", {}, "finished"),
       .then = [](WritableTables& rows, std::string&) { return rows.RewrapInstallation(); }}));
  return moved;
}

absl::StatusOr<int64_t> WriteOff(Operations& operations, VersionCache& versions,
                                 const std::string& key) {
  RETURN_IF_ERROR(operations.CheckNoOtherDatabase());
  ASSIGN_OR_RETURN(const std::vector<LostVersion> lost, FindLostVersions(operations));
  ASSIGN_OR_RETURN(const std::vector<VersionRow> rows, operations.tables().ReadVersions({}));
  const auto wanted = [&](const VersionRef& ref) { return key.empty() || ref.key == key; };
  int64_t losses = 0;
  for (const LostVersion& version : lost) {
    if (!wanted(version.ref) || version.mark.written_off) continue;
    RETURN_IF_ERROR(operations.Begin().Perform(
        {.approval = ApprovalNeed::None(),
         .event = EventOf(kWriteOffMethod, "", version.ref, "lost version"),
         .marks = {{version.fingerprint, moves::WriteOff}}}));
    ++losses;
  }
  for (const VersionRow& row : rows) {
    if (!wanted(row.ref) || !row.generated()) continue;
    ASSIGN_OR_RETURN(const auto opened, versions.Open(row));
    ASSIGN_OR_RETURN(const int64_t count, WriteOffLeaves(operations, *opened));
    losses += count;
  }
  if (losses > 0) return losses;
  // A name that nothing knows is a mistake.
  if (!key.empty()) RETURN_IF_ERROR(operations.tables().ReadVersionsOf(key).status());
  RETURN_IF_ERROR(
      operations.Begin().Perform({ApprovalNeed::None(), EventOf(kWriteOffMethod, "", {key})}));
  return 0;
}

}  // namespace leafkeep
