// Keys that this process has unwrapped.

#ifndef LEAFKEEP_STORAGE_CUSTODY_VERSION_CACHE_H_
#define LEAFKEEP_STORAGE_CUSTODY_VERSION_CACHE_H_

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <utility>

#include "absl/functional/function_ref.h"
#include "storage/tables/open_version.h"
#include "storage/tables/version_row.h"

namespace leafkeep {

struct Backend;

// Thread-safe. A miss blocks on the database and the KEK.
class KeyCache {
 public:
  explicit KeyCache(Backend& backend) : backend_(backend) {}

  // The key of a generated version.
  absl::StatusOr<std::shared_ptr<const Key>> Open(const VersionRow& row);
  // That of any version, though a pending one is not kept. Pass the transaction that is open, if
  // any: behind a pooler, waiting for a second connection while holding one can starve every
  // daemon.
  absl::StatusOr<std::shared_ptr<const Key>> OpenAny(const VersionRow& row,
                                                     sql::Transaction* transaction = nullptr);
  // The same, if the row's state has a good tag.
  absl::StatusOr<std::shared_ptr<const Key>> OpenAndCheck(const VersionRow& row);

  // The key that `ref` named when it was last looked up, and its limit then. Whoever finds that
  // out of date, under the row's lock, calls Forget.
  struct Resolved {
    std::shared_ptr<const Key> key;
    uint64_t leaf_limit;
  };
  absl::StatusOr<Resolved> Resolve(const VersionRef& ref);
  void Forget(const VersionRef& ref);

  // Each key's secret is wiped once its last user is done.
  void EvictIf(absl::FunctionRef<bool(const Key&)> unwanted);

 private:
  Backend& backend_;
  std::mutex mutex_;
  std::map<int64_t, std::shared_ptr<const Key>> by_id_;
  std::map<std::pair<std::string, uint32_t>, Resolved> by_ref_;
};

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_CUSTODY_VERSION_CACHE_H_
