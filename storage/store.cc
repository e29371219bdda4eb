#include "storage/store.h"

#include <stop_token>
#include <thread>
#include <utility>
#include <vector>

#include "base/thread.h"
#include "storage/custody/custody.h"
#include "storage/custody/operation.h"
#include "storage/custody/policy_changes.h"
#include "storage/keys/generator.h"
#include "storage/keys/prober.h"
#include "storage/keys/sweeper.h"
#include "storage/witness/anchor_watch.h"

namespace leafkeep {
namespace {

// Makes or unwraps it now, so that a key can be disabled while its KEK is out of reach.
absl::Status OpenRecordKey(Custody& custody) {
  ASSIGN_OR_RETURN(sql::Result found, custody.pool.Run(kRecordKey.Select()));
  if (!found.empty()) return custody.record_keys.Open(std::move(found)).status();
  Operation operation = custody.operations.Begin();
  RETURN_IF_ERROR(operation.LockEvents());
  return operation.Perform({ApprovalNeed::None()});
}

}  // namespace

struct Store::Parts {
  std::unique_ptr<Custody> custody;
  Operations& operations = custody->operations;
  VersionCache& versions = custody->versions;
  KeyReports& reports = custody->reports;
  const std::stop_token stop = custody->stop.get_token();
  PostgresTables tables{{custody->pool}, custody->keks};

  KeyManager keys{operations, versions, reports};
  Audit audit{operations, versions, tables};
  EventAudit events{custody->database->events(), operations.witness()};
  Approvals approvals{operations};
  Ledger ledger{operations, versions, reports, custody->trees, stop};
  Sweeper sweeper{operations, versions, reports, stop};
  Prober prober{operations, custody->pool, custody->keks, custody->catalog};
  Generator generator{operations, versions, reports, custody->tree_context()};
  std::vector<std::jthread> threads;
};

absl::StatusOr<std::unique_ptr<Store>> Store::Open(StoreOptions options, Observer& observer) {
  ASSIGN_OR_RETURN(std::unique_ptr<Custody> opened, Custody::Open(std::move(options), observer));
  if (opened->anchor != nullptr) RETURN_IF_ERROR(opened->anchor->ClaimForDaemon());
  std::unique_ptr<Store> store(new Store(std::make_unique<Parts>(std::move(opened))));
  Parts& parts = *store->parts_;
  // On a witness that is not the database's it serves, refuses to sign, and is not ready.
  const absl::Status swept = parts.sweeper.Sweep();
  if (ReasonOf(swept) != Reason::kWitnessBehind) RETURN_IF_ERROR(swept);
  // Signing does not need it, and each act will try again.
  if (const absl::Status opened = swept.ok() ? OpenRecordKey(*parts.custody) : absl::OkStatus();
      !opened.ok()) {
    observer.Report(Event::kBackgroundFailed, {}, opened.message());
  }

  parts.prober.Probe();
  parts.operations.Beat();
  parts.threads.emplace_back([&parts] {
    SetThreadName("lk-beat");
    while (Wakeup().Sleep(parts.stop, Operations::kBeatInterval)) parts.operations.Beat();
  });
  parts.threads.emplace_back([&parts] { parts.sweeper.Run(); });
  parts.threads.emplace_back([&parts] { parts.prober.Run(parts.stop); });
  parts.threads.emplace_back([&parts] { parts.generator.RunQueue(); });
  if (Custody& custody = *parts.custody; custody.anchor != nullptr) {
    custody.catalog.SetAnchorUp(true);
    parts.threads.emplace_back(
        [&] { WatchAnchor(*custody.anchor, custody.catalog, observer, parts.stop); });
  }
  return store;
}

Store::Store(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}

Store::~Store() { parts_->custody->stop.request_stop(); }

absl::Status Store::RecordPolicy(const PolicySummary& policy) {
  return leafkeep::RecordPolicy(parts_->operations, policy);
}

KeyManager& Store::keys() { return parts_->keys; }
Ledger& Store::ledger() { return parts_->ledger; }
Audit& Store::audit() { return parts_->audit; }
EventAudit& Store::events() { return parts_->events; }
Approvals& Store::approvals() { return parts_->approvals; }
const Catalog& Store::catalog() const { return parts_->custody->catalog; }

}  // namespace leafkeep
