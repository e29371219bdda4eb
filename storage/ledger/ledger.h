// Hands out leaves, a batch at a time: whatever arrived during one commit shares the next.

#ifndef LEAFKEEP_STORAGE_LEDGER_LEDGER_H_
#define LEAFKEEP_STORAGE_LEDGER_LEDGER_H_

#include <memory>
#include <vector>

#include "storage/ledger/spend_request.h"

namespace leafkeep {

struct Custody;

class Ledger {
 public:
  explicit Ledger(Custody& custody);
  ~Ledger();  // Finishes the batches under way, and refuses the rest as SHUTTING_DOWN.

  // Never blocks. The caller bounds how many requests are waiting. Requests given together for
  // one key version get their leaves in order.
  void Spend(SpendRequest request);
  void Spend(std::vector<SpendRequest> requests);

 private:
  class Queues;
  std::unique_ptr<Queues> queues_;
};

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_LEDGER_LEDGER_H_
