// Step 3 of docs/custody.md: decides, in order, which claims replay a leaf, which get a new one and
// which are refused. It touches no store.

#ifndef LEAFKEEP_STORAGE_LEDGER_ALLOTMENT_H_
#define LEAFKEEP_STORAGE_LEDGER_ALLOTMENT_H_

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "storage/ledger/claim.h"
#include "storage/tables/tables.h"

namespace leafkeep {

struct Allotted {
  uint64_t leaf;
  bool replayed;
  uint64_t remaining;
};

class Allotment {
 public:
  // Uses up the approval of a claim that would otherwise get a leaf, and says who gave it.
  using TakeApproval = std::function<std::optional<Approvers>(const Claim&)>;

  // `earlier` has the ledger's entries for the claims' retry keys. `row` must outlive this object.
  // Without `take_approval`, none is needed.
  Allotment(const VersionRow& row, Usage usage, const std::vector<LedgerEntry>& earlier,
            Quotas quotas, TakeApproval take_approval = nullptr);

  // An APPROVAL_REQUIRED from here has no request yet.
  absl::StatusOr<Allotted> Decide(const Claim& claim);

  // What the decisions so far would make of the stores.
  uint64_t next_leaf() const { return row_.next_leaf + fresh_.size(); }
  const std::vector<LedgerEntry>& fresh() const { return fresh_; }
  const Quotas& quotas() const { return quotas_; }

 private:
  struct Known {
    uint64_t leaf;
    Bytes digest;
    Labels labels;
  };

  void Remember(const LedgerEntry& entry);
  uint64_t RemainingAt(uint64_t leaf) const;
  absl::Status CheckRoom(const Claim& claim) const;
  absl::Status CheckQuota(const Claim& claim);

  const VersionRow& row_;
  const Usage usage_;
  Quotas quotas_;
  const TakeApproval take_approval_;
  const absl::Time now_;
  std::map<Bytes, Known> known_;
  std::vector<LedgerEntry> fresh_;
};

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_LEDGER_ALLOTMENT_H_
