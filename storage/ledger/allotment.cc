#include "storage/ledger/allotment.h"

#include <algorithm>
#include <utility>

#include "absl/time/clock.h"

namespace leafkeep {

Allotment::Allotment(const VersionRow& row, Usage usage, const std::vector<LedgerEntry>& earlier,
                     Quotas quotas)
    : row_(row), usage_(usage), quotas_(std::move(quotas)), now_(absl::Now()) {
  for (const LedgerEntry& entry : earlier) Remember(entry);
}

absl::StatusOr<Allotted> Allotment::Decide(const Claim& claim) {
  if (const auto known = known_.find(claim.retry_key); known != known_.end()) {
    if (Equal(known->second.digest, claim.digest)) {
      return Allotted{known->second.leaf, /*replayed=*/true, RemainingAt(next_leaf())};
    }
    return Error(Reason::kRequestIdReused,
                 "this request id already signed another message. Give each message its own id.");
  }
  RETURN_IF_ERROR(CheckRoom(claim));
  RETURN_IF_ERROR(Charge(claim));
  const uint64_t leaf = next_leaf();
  fresh_.push_back(
      {leaf, 1, EntryKind::kSigned, ToBytes(claim.digest), claim.retry_key, claim.caller, now_});
  Remember(fresh_.back());
  return Allotted{leaf, /*replayed=*/false, RemainingAt(leaf + 1)};
}

void Allotment::Remember(const LedgerEntry& entry) {
  const Bytes& name = usage_ == Usage::kFewTime ? entry.digest : entry.retry_key;
  if (!name.empty()) known_.emplace(name, Known{entry.leaf, entry.digest});
}

uint64_t Allotment::RemainingAt(uint64_t leaf) const {
  return row_.leaf_limit - std::min(leaf, row_.leaf_limit);
}

absl::Status Allotment::CheckRoom(const Claim& claim) const {
  if (next_leaf() >= row_.leaf_limit) {
    return Error(Reason::kKeyExhausted, Describe(row_.ref), " has used all ", row_.leaf_limit,
                 " of its signatures. Make another with `leafkeep key rotate`, then promote it.");
  }
  if (claim.may_use_reserve || next_leaf() < row_.ReserveStart()) return absl::OkStatus();
  return Error(Reason::kKeyExhausted, Describe(row_.ref),
               " has only its reserve left, which needs the right sign-reserve. Move to the next "
               "version.");
}

absl::Status Allotment::Charge(const Claim& claim) {
  if (!claim.leaves_per_day.has_value()) return absl::OkStatus();
  uint64_t& used = quotas_[claim.caller];
  if (used >= *claim.leaves_per_day) {
    return Error(Reason::kQuotaExceeded, "this caller may spend ", *claim.leaves_per_day,
                 " leaves of key ", row_.ref.key,
                 " a day. Wait for 00:00 UTC, or have leaves_per_day raised.");
  }
  ++used;
  return absl::OkStatus();
}

}  // namespace leafkeep
