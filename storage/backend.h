// What the parts of storage share: the two stores, the KEKs and the caches.

#ifndef LEAFKEEP_STORAGE_BACKEND_H_
#define LEAFKEEP_STORAGE_BACKEND_H_

#include <memory>
#include <stop_token>

#include "storage/catalog.h"
#include "storage/key_cache.h"
#include "storage/keyring.h"
#include "storage/observer.h"
#include "storage/options.h"
#include "storage/postgres.h"
#include "storage/tree_cache.h"
#include "storage/wakeup.h"
#include "storage/witness.h"

namespace leafkeep {

// What Backend::Open may make if it is missing. The database's tables are always made.
enum class Create : uint8_t { kNothing, kWitness, kWitnessAndKek };

// Rows are locked in this order: installation, signing_key, key_version, quota.
struct Backend {
  // Checks that the stores are safe to use together, and that the KEKs open everything.
  static absl::StatusOr<std::unique_ptr<Backend>> Open(StoreOptions options, Observer& observer,
                                                       Create create = Create::kNothing);

  absl::StatusOr<std::shared_ptr<const Key>> MakeKey(const StoredKey& stored);

  // Raises the alarm if `status` is STATE_CORRUPT or SELF_CHECK_FAILED, and returns it.
  absl::Status Noted(const VersionRef& ref, absl::Status status);
  // The error that ends background work once a stop is requested.
  absl::Status CheckRunning() const;

  const StoreOptions options;
  Observer& observer;
  const Keyring keyring;
  const std::unique_ptr<Witness> witness;
  sql::Pool database{
      {options.database, "database", Reason::kDatabaseUnavailable, options.stall_timeout}};

  std::stop_source stop;
  Wakeup sweep_now;
  Wakeup generate_now;
  Catalog catalog;
  KeyCache keys{*this};
  TreeCache trees{*this};  // Last, since its threads use the rest.
};

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_BACKEND_H_
