// Public trees: from memory, else from the database, else built.

#ifndef LEAFKEEP_STORAGE_TREES_TREE_CACHE_H_
#define LEAFKEEP_STORAGE_TREES_TREE_CACHE_H_

#include <cstdint>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "absl/functional/any_invocable.h"
#include "base/worker_pool.h"
#include "storage/tables/open_version.h"

namespace leafkeep {

struct Backend;

// The trees that one leaf needs, layer 0 first.
using TreeSet = std::vector<std::shared_ptr<const EndorsedTree>>;

// Keeps the most recently used trees, up to StoreOptions::tree_cache_bytes. Thread-safe.
class TreeCache {
 public:
  using Done = absl::AnyInvocable<void(absl::StatusOr<TreeSet>) &&>;

  explicit TreeCache(Backend& backend) : backend_(backend) {}

  // Calls `done` at once if the trees are in memory, and otherwise later, from another thread.
  // Also starts on the next bottom tree in good time, if that begins below `leaf_limit`.
  void Attach(const std::shared_ptr<const Key>& key, uint64_t leaf, uint64_t leaf_limit, Done done);

  void Evict(int64_t key_id);

 private:
  using Place = std::pair<int64_t, TreeId>;
  struct Entry {
    Place place;
    std::shared_ptr<const EndorsedTree> tree;
  };

  // These two need the lock.
  std::shared_ptr<const EndorsedTree> Find(const Place& place);
  void Remove(std::list<Entry>::iterator entry);

  void Insert(const Place& place, std::shared_ptr<const EndorsedTree> tree, size_t in_use);
  absl::StatusOr<TreeSet> Load(const Key& key, uint64_t leaf);
  void BuildAhead(const std::shared_ptr<const Key>& key, uint64_t leaf, uint64_t leaf_limit);

  Backend& backend_;
  std::mutex mutex_;
  std::list<Entry> recent_;  // The latest first.
  std::map<Place, std::list<Entry>::iterator> by_place_;
  size_t bytes_ = 0;
  std::map<Place, std::vector<Done>> waiting_;  // By bottom tree.

  // Apart, so that a request never queues behind work that nobody needs yet.
  WorkerPool loaders_{4};
  WorkerPool ahead_{1};
};

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_TREES_TREE_CACHE_H_
