// KeyManager: a person's word that a version's stores know of every leaf that it has used.

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "storage/custody/key_reports.h"
#include "storage/custody/operation.h"
#include "storage/keys/key_manager.h"

namespace leafkeep {
namespace {

constexpr std::string_view kMethod = "ConfirmKeyVersion";

absl::StatusOr<uint64_t> LeafAfter(const LockedVersion& locked, std::optional<uint64_t> next_leaf) {
  VersionState trial = locked.state();
  RETURN_IF_ERROR(moves::Confirm(trial, next_leaf));
  return trial.row.next_leaf;
}

// The witness may have forgotten that they were used or denied. A request to confirm names the
// stamps, so none of those can serve twice.
absl::StatusOr<std::vector<int64_t>> RequestsToVoid(Operation& operation, const VersionRef& ref) {
  ASSIGN_OR_RETURN(const std::vector<ApprovalCase> open, operation.ReadRequests({.open = true}));
  std::vector<int64_t> ids;
  for (const ApprovalCase& it : open) {
    const Subject& subject = it.request.subject;
    if (subject.method == kMethod || it.request.closed) continue;
    if (subject.ref == ref || subject.ref == VersionRef{ref.key}) ids.push_back(it.request.id);
  }
  return ids;
}

// Returns the version, with its number.
absl::StatusOr<VersionRef> ConfirmVersion(Operation operation, const VersionRef& named,
                                          std::optional<uint64_t> next_leaf,
                                          std::string_view shown_stamps, std::string_view caller) {
  ASSIGN_OR_RETURN(LockedVersion* const locked, operation.Lock(named));
  VersionRef ref = locked->row().ref;
  const bool waits = !moves::CheckMark(locked->state()).ok();
  // So a call whose reply was lost can be repeated, even once the key has signed again.
  if (!waits && next_leaf.value_or(0) <= locked->row().next_leaf) return ref;

  ASSIGN_OR_RETURN(const std::string stamps, operation.Stamps(*locked));
  if (stamps != shown_stamps) {
    return Error(Reason::kKeyUnconfirmed, "the stores of ", Describe(ref),
                 " have restarted, been restored or changed since they were shown. Nothing was "
                 "confirmed. Run `leafkeep key confirm ",
                 ref.key, "` again.");
  }
  ASSIGN_OR_RETURN(const uint64_t leaf, LeafAfter(*locked, next_leaf));
  Description what{ApprovalNeed::ByEffect(),
                   EventOf(kMethod, caller, ref, absl::StrCat("next_leaf=", leaf)),
                   [=](VersionState& version) { return moves::Confirm(version, next_leaf); }};
  if (waits) {
    ASSIGN_OR_RETURN(what.voided, RequestsToVoid(operation, ref));
  }
  RETURN_IF_ERROR(operation.Perform(std::move(what)));
  return ref;
}

}  // namespace

absl::StatusOr<ConfirmationPlan> KeyManager::PlanConfirmation(const VersionRef& ref,
                                                              std::optional<uint64_t> next_leaf) {
  RETURN_IF_ERROR(operations_.CheckNoOtherDatabase());
  {  // First, since a sweep that did this afterwards would change the stamps.
    Operation operation = operations_.Begin();
    RETURN_IF_ERROR(operation.Lock(ref).status());
    RETURN_IF_ERROR(operation.CatchUp());
  }
  ConfirmationPlan plan{};
  VersionRef numbered;
  {
    Operation operation = operations_.Begin();
    ASSIGN_OR_RETURN(LockedVersion* const locked, operation.Lock(ref));
    numbered = locked->row().ref;
    ASSIGN_OR_RETURN(plan.next_leaf, LeafAfter(*locked, next_leaf));
    ASSIGN_OR_RETURN(plan.stamps, operation.Stamps(*locked));
    ASSIGN_OR_RETURN(
        const auto last,
        operation.rows().ReadEntries(
            locked->key(), {.count = 1, .kind = EntryKind::kSigned, .from_the_end = true}));
    if (!last.empty()) plan.last_signature = last.front();
  }
  ASSIGN_OR_RETURN(const auto last, operations_.ReadEvents({.last_act_on = numbered}));
  if (!last.empty()) plan.last_event = last.front();
  ASSIGN_OR_RETURN(plan.version, reports_.RefreshVersion(numbered));
  return plan;
}

absl::StatusOr<VersionInfo> KeyManager::Confirm(const VersionRef& ref,
                                                std::optional<uint64_t> next_leaf,
                                                std::string_view stamps, std::string_view caller) {
  if (stamps.empty()) {
    return Error(Reason::kBadRequest,
                 "stamps is required. Call with validate_only first, and show a person the reply.");
  }
  RETURN_IF_ERROR(operations_.CheckNoOtherDatabase());
  ASSIGN_OR_RETURN(const VersionRef confirmed,
                   ConfirmVersion(operations_.Begin(), ref, next_leaf, stamps, caller));
  operations_.sweep_now.Ring();  // A successor may now be due.
  return reports_.RefreshVersion(confirmed);
}

}  // namespace leafkeep
