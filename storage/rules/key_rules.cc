#include "storage/rules/key_rules.h"

namespace leafkeep::moves {

absl::StatusOr<KeySettings> ChangeSettings(const KeySettings& current, const KeySettings& changes,
                                           const AlgorithmInfo& algorithm) {
  const uint64_t ceiling = current.max_signatures.value_or(algorithm.capacity);
  const uint64_t capacity = changes.max_signatures.value_or(ceiling);
  if (capacity == 0 || capacity > ceiling) {
    return Error(Reason::kBadRequest, "max_signatures must be from 1 to ", ceiling,
                 current.max_signatures ? ": a limit can only fall."
                                        : ", the capacity of " + algorithm.name + ".");
  }
  const KeySettings settings{
      .max_signatures = changes.max_signatures ? changes.max_signatures : current.max_signatures,
      .reserve = changes.reserve.value_or(current.reserve.value_or(0)),
      .successor_at = changes.successor_at.value_or(current.successor_at.value_or(0)),
      .auto_promote = changes.auto_promote.value_or(current.auto_promote.value_or(false)),
      .exportable = changes.exportable.value_or(current.exportable.value_or(false)),
      .anchored = changes.anchored.value_or(current.anchored.value_or(false))};
  if (current.exportable.has_value() && settings.exportable != current.exportable) {
    return Error(Reason::kBadRequest,
                 "whether a key is exportable is fixed when it is made. Make a new key.");
  }
  if (current.anchored == true && settings.anchored == false) {
    return Error(
        Reason::kBadRequest,
        "a key stays anchored. To leave a TPM, follow \"Unconfirmed keys\" in the runbook.");
  }
  if (*settings.reserve >= capacity) {
    return Error(Reason::kBadRequest, "a reserve of ", *settings.reserve, " would leave none of ",
                 capacity, " signatures for ordinary use. Choose a smaller one.");
  }
  if (*settings.successor_at > 100) {
    return Error(Reason::kBadRequest, "successor_at is a percentage: 1 to 100, or 0 for never.");
  }
  return settings;
}

absl::Status CheckLimitFits(const Standing& row, uint64_t skipped, uint64_t elsewhere,
                            uint64_t limit) {
  if (limit >= row.leaf_limit || row.erased()) return absl::OkStatus();
  if (row.range_end != 0 || elsewhere > 0) {
    return Error(Reason::kBadRequest, Describe(row.ref),
                 " shares its leaves with another site, so max_signatures cannot count this one's "
                 "signatures. Use a reserve, or leaves_per_day in the policy.");
  }
  const uint64_t signed_here = row.next_leaf - std::min(skipped, row.next_leaf);
  if (limit > row.next_leaf || signed_here >= limit || row.next_leaf >= row.end()) {
    return absl::OkStatus();
  }
  return Error(Reason::kBadRequest, "max_signatures counts from leaf 0, and ", Describe(row.ref),
               " has skipped ", skipped, " leaves, so ", limit,
               " would leave it no signature, for good. For that many signatures here, give ",
               limit + skipped, ".");
}

bool NeedsApproval(const Effect& effect) {
  const auto& [changes_a_version, imports, promotes, starts_promoting, before, after] = effect;
  // A larger reserve brings an automatic promotion forward.
  const bool promotes_sooner = after.auto_promote == true && after.reserve > before.reserve;
  return changes_a_version || imports || promotes || starts_promoting || promotes_sooner ||
         after.max_signatures != before.max_signatures;
}

}  // namespace leafkeep::moves
