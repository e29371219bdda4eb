#include "storage/store.h"

#include <thread>

#include "storage/acts/event_writer.h"
#include "storage/custody/custody.h"
#include "storage/custody/other_databases.h"
#include "storage/keys/generation_queue.h"
#include "storage/keys/prober.h"
#include "storage/keys/sweeper.h"

namespace leafkeep {

struct Store::Parts {
  std::unique_ptr<Custody> custody;
  KeyManager keys{*custody};
  Audit audit{*custody};
  EventAudit events{*custody};
  Approvals approvals{*custody};
  Ledger ledger{*custody};
  Sweeper sweeper{*custody};
  Prober prober{*custody};
  std::vector<std::jthread> threads;
};

absl::StatusOr<std::unique_ptr<Store>> Store::Open(StoreOptions options, Observer& observer) {
  ASSIGN_OR_RETURN(std::unique_ptr<Custody> opened, Custody::Open(std::move(options), observer));
  if (opened->anchor != nullptr) RETURN_IF_ERROR(opened->anchor->ClaimForDaemon());
  std::unique_ptr<Store> store(new Store(std::make_unique<Parts>(std::move(opened))));
  Parts& parts = *store->parts_;
  Custody& custody = *parts.custody;
  // On a witness that is not the database's it serves, refuses to sign, and is not ready.
  const absl::Status swept = parts.sweeper.Sweep();
  if (ReasonOf(swept) != Reason::kWitnessBehind) RETURN_IF_ERROR(swept);
  // Signing does not need it, and each act will try again.
  if (const absl::Status opened = swept.ok() ? OpenRecordKey(custody) : absl::OkStatus();
      !opened.ok()) {
    observer.Report(Event::kBackgroundFailed, {}, opened.message());
  }

  parts.prober.Probe();
  Beat(custody);
  parts.threads.emplace_back(KeepBeating, std::ref(custody));
  parts.threads.emplace_back([&parts] { parts.sweeper.Run(); });
  parts.threads.emplace_back([&parts] { parts.prober.Run(); });
  parts.threads.emplace_back(RunGenerationQueue, std::ref(custody));
  return store;
}

Store::Store(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}

Store::~Store() { parts_->custody->stop.request_stop(); }

KeyManager& Store::keys() { return parts_->keys; }
Ledger& Store::ledger() { return parts_->ledger; }
Audit& Store::audit() { return parts_->audit; }
EventAudit& Store::events() { return parts_->events; }
Approvals& Store::approvals() { return parts_->approvals; }
const Catalog& Store::catalog() const { return parts_->custody->catalog; }

}  // namespace leafkeep
