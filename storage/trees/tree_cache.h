// Public trees: from memory, else from the database, else built.

#ifndef LEAFKEEP_STORAGE_TREES_TREE_CACHE_H_
#define LEAFKEEP_STORAGE_TREES_TREE_CACHE_H_

#include <cstdint>
#include <list>
#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "absl/functional/any_invocable.h"
#include "base/worker_pool.h"
#include "core/mutex.h"
#include "storage/tables/open_version.h"
#include "storage/trees/tree_context.h"

namespace leafkeep {

// The trees that one leaf needs, layer 0 first.
using TreeSet = std::vector<std::shared_ptr<const EndorsedTree>>;

// Keeps the most recently used trees, up to `max_bytes`. Thread-safe.
class TreeCache {
 public:
  using Done = absl::AnyInvocable<void(absl::StatusOr<TreeSet>) &&>;

  TreeCache(TreeContext context, size_t max_bytes)
      : context_(std::move(context)), max_bytes_(max_bytes) {}

  // Calls `done` at once if the trees are in memory, and otherwise later, from another thread.
  // Also starts on the next bottom tree in good time, if that begins below `leaf_limit`.
  void Attach(const std::shared_ptr<const OpenVersion>& key, uint64_t leaf, uint64_t leaf_limit,
              Done done);

  void Evict(int64_t key_id);

 private:
  using Place = std::pair<int64_t, TreeId>;
  struct Entry {
    Place place;
    std::shared_ptr<const EndorsedTree> tree;
  };

  std::shared_ptr<const EndorsedTree> Find(const Place& place)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void Remove(std::list<Entry>::iterator entry) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  void Insert(const Place& place, std::shared_ptr<const EndorsedTree> tree, size_t in_use);
  absl::StatusOr<TreeSet> Load(const OpenVersion& key, uint64_t leaf);
  void BuildAhead(const std::shared_ptr<const OpenVersion>& key, uint64_t leaf,
                  uint64_t leaf_limit);

  const TreeContext context_;
  const size_t max_bytes_;
  Mutex mutex_;
  std::list<Entry> recent_ ABSL_GUARDED_BY(mutex_);  // The latest first.
  std::map<Place, std::list<Entry>::iterator> by_place_ ABSL_GUARDED_BY(mutex_);
  size_t bytes_ ABSL_GUARDED_BY(mutex_) = 0;
  std::map<Place, std::vector<Done>> waiting_ ABSL_GUARDED_BY(mutex_);  // By bottom tree.

  // Apart, so that a request never queues behind work that nobody needs yet.
  WorkerPool loaders_{"lk-tree-loader", 4};
  WorkerPool ahead_{"lk-tree-ahead", 1};
};

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_TREES_TREE_CACHE_H_
