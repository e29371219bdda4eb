// The protocol that spends leaves: steps 1 to 5 of docs/custody.md, for one batch.

#ifndef LEAFKEEP_STORAGE_LEDGER_BATCH_H_
#define LEAFKEEP_STORAGE_LEDGER_BATCH_H_

#include <memory>
#include <span>
#include <vector>

#include "storage/custody/operations.h"
#include "storage/ledger/allotment.h"
#include "storage/ledger/breaker.h"

namespace leafkeep {

struct BatchResult {
  // The row is gone, or no longer the primary one. Nothing was spent: look the key up again.
  bool stale = false;
  VersionRow row;                                  // As the batch left it.
  std::vector<absl::StatusOr<Allotted>> outcomes;  // One for each claim.
};

// A leaf in the result is committed and witnessed. After an error, none may be signed. There is one
// claim for each request, and an approval request is opened for each that lacks it.
absl::StatusOr<BatchResult> CommitBatch(Operations& operations,
                                        const std::shared_ptr<const OpenVersion>& key,
                                        Breaker& breaker, std::span<const SpendRequest> requests,
                                        std::span<const Claim> claims);

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_LEDGER_BATCH_H_
