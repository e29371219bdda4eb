// The protocol that spends leaves: steps 1 to 5 of docs/custody.md, for one batch.

#ifndef LEAFKEEP_STORAGE_LEDGER_BATCH_H_
#define LEAFKEEP_STORAGE_LEDGER_BATCH_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "storage/custody/custody.h"
#include "storage/ledger/ledger.h"
#include "storage/rules/breaker.h"

namespace leafkeep {

inline constexpr size_t kRetryKeySize = 16;

// A request that is valid for a key, reduced to what the ledger records.
struct Claim {
  // Checks every field. Nothing that passes can make a later step fail and so lose leaves.
  static absl::StatusOr<Claim> For(const Key& key, const SpendRequest& request);

  Bytes frame;  // What the scheme signs before the message.
  Digest digest;
  Bytes retry_key;  // Empty if the request cannot be recognised again.
  std::string caller;
  bool may_use_reserve;
  std::optional<uint64_t> leaves_per_day;
};

struct Granted {
  uint64_t leaf;
  bool replayed;
  uint64_t remaining;
};

struct BatchResult {
  // The row is gone, or no longer the primary one. Nothing was spent: look the key up again.
  bool stale = false;
  VersionRow row;                                 // As the batch left it.
  std::vector<absl::StatusOr<Granted>> outcomes;  // One for each claim.
};

// A leaf in the result is committed and witnessed. After an error, none may be signed.
absl::StatusOr<BatchResult> CommitBatch(Backend& backend, const std::shared_ptr<const Key>& key,
                                        Breaker& breaker, bool must_be_primary,
                                        std::span<const Claim> claims);

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_LEDGER_BATCH_H_
