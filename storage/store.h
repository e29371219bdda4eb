// The way into storage, which alone picks leaves and holds secrets. docs/custody.md is the
// protocol.

#ifndef LEAFKEEP_STORAGE_STORE_H_
#define LEAFKEEP_STORAGE_STORE_H_

#include <memory>

#include "storage/custody/approvals.h"
#include "storage/events/event_audit.h"
#include "storage/keys/key_manager.h"
#include "storage/ledger/audit.h"
#include "storage/ledger/ledger.h"
#include "storage/types/catalog.h"
#include "storage/types/observer.h"
#include "storage/types/options.h"
#include "storage/types/policy_summary.h"

namespace leafkeep {

// Owns the connections and the threads that commit batches, generate keys, load trees and sweep.
// Every part is thread-safe. Several stores may share one database and witness.
class Store {
 public:
  // Applies pending migrations, then sweeps and probes once. Refuses, by name, a newer schema, a
  // wrong KEK, a missing witness and servers that are unsafe. `observer` must outlive the store.
  static absl::StatusOr<std::unique_ptr<Store>> Open(StoreOptions options, Observer& observer);

  // Cancels builds and answers every waiting request. Drop all SpentLeaf objects first.
  ~Store();

  KeyManager& keys();
  Ledger& ledger();
  Audit& audit();
  EventAudit& events();
  Approvals& approvals();
  const Catalog& catalog() const;
  absl::Status RecordPolicy(const PolicySummary& policy);  // See policy_changes.h.

 private:
  struct Parts;
  explicit Store(std::unique_ptr<Parts> parts);

  std::unique_ptr<Parts> parts_;
};

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_STORE_H_
