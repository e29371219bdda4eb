// Owns the two stores, the KEKs and the caches. Only Store and the operator's commands hold it, and
// they hand out its parts.

#ifndef LEAFKEEP_STORAGE_CUSTODY_CUSTODY_H_
#define LEAFKEEP_STORAGE_CUSTODY_CUSTODY_H_

#include <memory>
#include <stop_token>

#include "storage/custody/key_reports.h"
#include "storage/events/record_keys.h"
#include "storage/tables/postgres_tables.h"
#include "storage/trees/tree_cache.h"
#include "storage/witness/anchor.h"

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
// Those of `options`, if they open all that the database has, in any schema. The database also
// helps to read a KEK file, and remembers a refused PIN.
absl::StatusOr<KekRing> LoadKeks(const StoreOptions& options, Observer& observer,
                                 sql::Pool& database, bool initialised);

sql::Server DatabaseOf(const StoreOptions& options);

struct Custody {
  // Checks that the stores are safe to use together, and that the KEKs open everything. Only then
  // does it migrate them, which stops the daemons of an older release.
  static absl::StatusOr<std::unique_ptr<Custody>> Open(StoreOptions options, Observer& observer,
                                                       Purpose purpose = Purpose::kUse);

  TreeContext tree_context() { return {pool, observer, stop.get_token(), options.stall_timeout}; }

  const StoreOptions options;
  Observer& observer;
  const KekRing keks;
  const std::unique_ptr<Anchor> anchor;  // May be null. The witness follows it.
  const std::unique_ptr<Witness> witness;
  sql::Pool pool{DatabaseOf(options)};
  RecordKeys record_keys{keks};
  const std::unique_ptr<Database> database = NewPostgresDatabase(pool, keks, record_keys);

  std::stop_source stop;
  Catalog catalog;
  VersionCache versions{database->tables(), observer, options.find_algorithm};
  Operations operations{{options, observer, *database, *witness, versions, catalog,
                         [this](int64_t id) { trees.Evict(id); }}};
  KeyReports reports{operations, versions, catalog};
  TreeCache trees{tree_context(), options.tree_cache_bytes};  // Last: its threads use the database.
};

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_CUSTODY_CUSTODY_H_
