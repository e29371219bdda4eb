// Owns the two stores, the KEKs and the caches. Nothing that it owns refers back to it.

#ifndef LEAFKEEP_STORAGE_CUSTODY_CUSTODY_H_
#define LEAFKEEP_STORAGE_CUSTODY_CUSTODY_H_

#include <memory>
#include <stop_token>

#include "base/wakeup.h"
#include "storage/anchor/anchor.h"
#include "storage/custody/leaf_memory.h"
#include "storage/custody/version_cache.h"
#include "storage/kek/kek_ring.h"
#include "storage/postgres/pool.h"
#include "storage/records/record_keys.h"
#include "storage/trees/tree_cache.h"
#include "storage/types/catalog.h"
#include "storage/types/observer.h"
#include "storage/types/options.h"
#include "storage/types/stop.h"
#include "storage/witness/witness.h"

namespace leafkeep {

enum class Purpose : uint8_t {
  kUse,         // Both stores must exist.
  kReseed,      // The witness need not, and is left for the caller to prepare.
  kInitialize,  // Makes whichever of the stores, the KEK file and the anchor's table is missing.
};

// Whether `init` has run on the database.
absl::StatusOr<bool> IsInitialised(sql::Pool& database);
// Refuses a witness that would share the database's fate.
absl::Status CheckSeparate(sql::Pool& database, Witness& witness);
// The id of each KEK that wraps something in an initialised database, of any schema.
absl::StatusOr<std::vector<Bytes>> KeksInUse(sql::Pool& database);
// Those of `options`. The database helps to read a KEK file, and remembers a refused PIN.
absl::StatusOr<KekRing> LoadKeks(const StoreOptions& options, sql::Pool& database,
                                 bool initialised);

// Rows are locked in this order: installation, signing_key, key_version, quota, approval,
// record_key.
struct Custody {
  // Checks that the stores are safe to use together, and that the KEKs open everything. Only then
  // does it migrate them, which stops the daemons of an older release.
  static absl::StatusOr<std::unique_ptr<Custody>> Open(StoreOptions options, Observer& observer,
                                                       Purpose purpose = Purpose::kUse);

  // The error that ends background work once a stop is requested.
  absl::Status CheckRunning() const { return leafkeep::CheckRunning(stop.get_token()); }
  TreeContext tree_context() {
    return {database, observer, stop.get_token(), options.stall_timeout};
  }

  const StoreOptions options;
  Observer& observer;
  const KekRing keks;
  const std::unique_ptr<Anchor> anchor;  // May be null. The witness follows it.
  const std::unique_ptr<Witness> witness;
  sql::Pool database{
      {options.database, "database", Reason::kDatabaseUnavailable, options.stall_timeout}};

  std::stop_source stop;
  Wakeup sweep_now;
  Wakeup generate_now;
  Catalog catalog;
  LeafMemory memory;
  RecordKeys record_keys{keks};
  VersionCache versions{database, keks, observer, options.find_algorithm};
  TreeCache trees{tree_context(), options.tree_cache_bytes};  // Last: its threads use the database.
};

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_CUSTODY_CUSTODY_H_
