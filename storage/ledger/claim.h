// The checks that a request must pass before it may cost a leaf.

#ifndef LEAFKEEP_STORAGE_LEDGER_CLAIM_H_
#define LEAFKEEP_STORAGE_LEDGER_CLAIM_H_

#include <cstdint>
#include <string>
#include <vector>

#include "storage/approvals/approval.h"
#include "storage/ledger/spend_request.h"
#include "storage/tables/open_version.h"

namespace leafkeep {

inline constexpr size_t kRetryKeySize = 16;

// What the ledger finds a repeated request by.
struct RetryKeys {
  // For the items of one batch, these differ only in their last byte, so they are neighbours in the
  // database's index.
  Bytes current;
  Bytes former;  // What a row from before schema 6 has instead. Empty if that is the same.

  std::vector<View> All() const;
};

// A request that is valid for a key, reduced to what the ledger records.
struct Claim {
  struct Limit {
    std::string counter;  // Its name in the table `quota`.
    uint64_t leaves_per_day;
    bool shared = false;
  };

  // Checks every field. Nothing that passes can make a later step fail and so lose leaves.
  static absl::StatusOr<Claim> For(const OpenVersion& key, const SpendRequest& request);

  Bytes frame;  // What the scheme signs before the message.
  Digest digest;
  RetryKeys retry;  // From its id, or else from all that it asks for.
  bool has_id = false;
  std::string caller;
  bool may_use_reserve;
  std::vector<Limit> limits;
  Labels labels;          // With the vouched claims.
  std::string requester;  // The caller as the policy names it, not as it is recorded.
};

// What approvers must have agreed to, where the policy guards signing.
Subject SubjectOf(const OpenVersion& key, const Claim& claim);

// Those of a request id. A few-time key has others.
RetryKeys RetryKeysOf(std::string_view caller, std::string_view request_id);

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_LEDGER_CLAIM_H_
