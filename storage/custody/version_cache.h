// The key versions that this process has unwrapped.

#ifndef LEAFKEEP_STORAGE_CUSTODY_VERSION_CACHE_H_
#define LEAFKEEP_STORAGE_CUSTODY_VERSION_CACHE_H_

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <utility>

#include "absl/functional/function_ref.h"
#include "core/mutex.h"
#include "storage/tables/tables.h"
#include "storage/types/observer.h"
#include "storage/types/options.h"

namespace leafkeep {

// Thread-safe. A miss blocks on the database and the KEK.
class VersionCache {
 public:
  VersionCache(Tables& tables, Observer& observer, AlgorithmFinder find_algorithm)
      : tables_(tables), observer_(observer), find_algorithm_(std::move(find_algorithm)) {}

  // Makes a version ready to sign, and does not keep it.
  absl::StatusOr<std::shared_ptr<const OpenVersion>> Make(const VersionSecrets& secrets);

  // The key of a generated version.
  absl::StatusOr<std::shared_ptr<const OpenVersion>> Open(const VersionRow& row);
  // That of any version, though a pending one is not kept. `tables` are those of the operation that
  // is under way, if there is one.
  absl::StatusOr<std::shared_ptr<const OpenVersion>> OpenAny(const VersionRow& row, Tables& tables);
  // The same, if the row's state has a good tag. With a `mark`, so must its next leaf if it rests
  // on that.
  absl::StatusOr<std::shared_ptr<const OpenVersion>> OpenAndCheck(
      VersionRow row, std::optional<Mark> mark = std::nullopt);

  // The key that `ref` named when it was last looked up, and its capacity then. Whoever finds that
  // out of date, under the row's lock, calls Forget.
  struct Resolved {
    std::shared_ptr<const OpenVersion> key;
    uint64_t capacity;
  };
  absl::StatusOr<Resolved> Resolve(const VersionRef& ref);
  void Forget(const VersionRef& ref);

  bool Holds(int64_t id);
  // Each key's secret is wiped once its last user is done.
  void EvictIf(absl::FunctionRef<bool(const OpenVersion&)> unwanted);

 private:
  Tables& tables_;
  Observer& observer_;
  const AlgorithmFinder find_algorithm_;

  Mutex mutex_;
  std::map<int64_t, std::shared_ptr<const OpenVersion>> by_id_ ABSL_GUARDED_BY(mutex_);
  std::map<std::pair<std::string, uint32_t>, Resolved> by_ref_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_CUSTODY_VERSION_CACHE_H_
