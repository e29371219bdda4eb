// Hands out leaves, a batch at a time: whatever arrived during one commit shares the next.

#ifndef LEAFKEEP_STORAGE_LEDGER_LEDGER_H_
#define LEAFKEEP_STORAGE_LEDGER_LEDGER_H_

#include <memory>
#include <stop_token>
#include <string_view>
#include <vector>

#include "storage/ledger/spend_request.h"

namespace leafkeep {

class KeyReports;
class Operations;
class TreeCache;
class VersionCache;

class Ledger {
 public:
  Ledger(Operations& operations, VersionCache& versions, KeyReports& reports, TreeCache& trees,
         std::stop_token stop);
  ~Ledger();  // Finishes the batches under way, and refuses the rest as SHUTTING_DOWN.

  // Never blocks. The caller bounds how many requests are waiting. Requests given together for
  // one key version get their leaves in order.
  void Spend(SpendRequest request);
  void Spend(std::vector<SpendRequest> requests);

  // Answers the waiting requests that nobody wants any more. Call it a few times a second.
  void DropUnwanted();

  // For a caller that has no room for a request to `key`: refuses the requests of other keys that
  // are stuck behind a lock. They have spent nothing. Returns whether there were any.
  bool MakeRoomFor(std::string_view key);

 private:
  class Batches;
  std::unique_ptr<Batches> batches_;
};

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_LEDGER_LEDGER_H_
