#include "storage/ledger/allotment.h"

#include <algorithm>
#include <utility>

#include "absl/time/clock.h"
#include "storage/tables/tables.h"

namespace leafkeep {

Allotment::Allotment(const VersionRow& row, Usage usage, const std::vector<LedgerEntry>& earlier,
                     Quotas quotas, TakeApproval take_approval)
    : row_(row),
      usage_(usage),
      quotas_(std::move(quotas)),
      take_approval_(std::move(take_approval)),
      now_(absl::Now()) {
  for (const LedgerEntry& entry : earlier) Remember(entry);
}

absl::StatusOr<Allotted> Allotment::Decide(const Claim& claim) {
  // Where a signature costs nothing, each request without an id is recorded.
  const bool counts = usage_ != Usage::kStateless || row_.end() < kMaxCapacity;
  const Bytes retry_key = counts || claim.has_id ? claim.retry.current : Bytes();
  auto known = known_.find(retry_key);
  if (known == known_.end()) known = known_.find(claim.retry.former);
  if (known != known_.end()) {
    if (!Equal(known->second.digest, claim.digest)) {
      return Error(Reason::kRequestIdReused,
                   "this request id already signed another message. Give each message its own id.");
    }
    if (known->second.labels != OwnLabels(claim.labels)) {
      return Error(Reason::kRequestIdReused,
                   "this repeats a request that had other labels, and the ledger keeps those. Give "
                   "the same ones; `leafkeep audit export` shows them.");
    }
    return Allotted{known->second.leaf, /*replayed=*/true, RemainingAt(next_leaf())};
  }
  RETURN_IF_ERROR(CheckRoom(claim));
  RETURN_IF_ERROR(CheckQuota(claim));
  const std::optional<Approvers> approvers = take_approval_ ? take_approval_(claim) : Approvers();
  if (!approvers.has_value()) return Error(Reason::kApprovalRequired, "it is not approved.");

  for (const Claim::Limit& limit : claim.limits) ++quotas_[limit.counter];
  const uint64_t leaf = next_leaf();
  fresh_.push_back({.leaf = leaf,
                    .span = 1,
                    .kind = EntryKind::kSigned,
                    .digest = ToBytes(claim.digest),
                    .retry_key = retry_key,
                    .caller = claim.caller,
                    .at = now_,
                    .labels = claim.labels,
                    .approvers = RecordedCallers(*approvers)});
  Remember(fresh_.back());
  return Allotted{leaf, /*replayed=*/false, RemainingAt(leaf + 1)};
}

void Allotment::Remember(const LedgerEntry& entry) {
  const Bytes& name = usage_ == Usage::kFewTime ? entry.digest : entry.retry_key;
  if (!name.empty()) known_.emplace(name, Known{entry.leaf, entry.digest, OwnLabels(entry.labels)});
}

uint64_t Allotment::RemainingAt(uint64_t leaf) const {
  return row_.end() - std::min(leaf, row_.end());
}

absl::Status Allotment::CheckRoom(const Claim& claim) const {
  if (row_.range_end != 0 && next_leaf() >= row_.range_end) {
    return Error(
        Reason::kKeyExhausted, Describe(row_.ref),
        " has used the range of leaves that this site received. Have another handed over.");
  }
  if (next_leaf() >= row_.leaf_limit) {
    return Error(Reason::kKeyExhausted, Describe(row_.ref), " has used all ", row_.leaf_limit,
                 " of its signatures. Make another with `leafkeep key rotate`, then promote it.");
  }
  if (claim.may_use_reserve || next_leaf() < row_.ReserveStart()) return absl::OkStatus();
  return Error(Reason::kKeyExhausted, Describe(row_.ref),
               " has only its reserve left, which needs the right sign-reserve. Move to the next "
               "version.");
}

absl::Status Allotment::CheckQuota(const Claim& claim) {
  for (const Claim::Limit& limit : claim.limits) {
    if (quotas_[limit.counter] < limit.leaves_per_day) continue;
    return Error(Reason::kQuotaExceeded,
                 limit.shared ? "the callers of one rule together" : "this caller", " may spend ",
                 limit.leaves_per_day, " leaves of key ", row_.ref.key,
                 " a day. Wait for 00:00 UTC, or have leaves_per_day raised.");
  }
  return absl::OkStatus();
}

}  // namespace leafkeep
