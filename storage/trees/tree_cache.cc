#include "storage/trees/tree_cache.h"

#include "storage/trees/tree_builder.h"
#include "storage/types/stop.h"

namespace leafkeep {
namespace {

size_t SizeOf(const EndorsedTree& tree) {
  return tree.tree.nodes().size() + tree.endorsement.size();
}

}  // namespace

void TreeCache::Attach(const std::shared_ptr<const OpenVersion>& key, uint64_t leaf,
                       uint64_t leaf_limit, Done done) {
  BuildAhead(key, leaf, leaf_limit);
  const Signer& signer = *key->signer;
  TreeSet trees(signer.layers());
  MutexLock lock(mutex_);
  for (int layer = 0; layer < signer.layers(); ++layer) {
    trees[layer] = Find({key->id, signer.TreeFor(leaf, layer)});
  }
  if (std::ranges::find(trees, nullptr) == trees.end()) {
    lock.unlock();
    return std::move(done)(std::move(trees));
  }

  const Place bottom{key->id, signer.TreeFor(leaf, 0)};
  std::vector<Done>& waiting = waiting_[bottom];
  waiting.push_back(std::move(done));
  if (waiting.size() > 1) return;
  loaders_.Submit([this, key, leaf, bottom] {
    const absl::StatusOr<TreeSet> loaded = Load(*key, leaf);
    MutexLock taking(mutex_);
    auto waiters = waiting_.extract(bottom);
    taking.unlock();
    for (Done& waiter : waiters.mapped()) std::move(waiter)(loaded);
  });
}

// Waits until a quarter of the current tree is used, since a quiet key may never need the next.
void TreeCache::BuildAhead(const std::shared_ptr<const OpenVersion>& key, uint64_t leaf,
                           uint64_t leaf_limit) {
  const Signer& signer = *key->signer;
  if (signer.layers() == 1) return;
  const uint64_t leaves_per_tree = signer.ShapeOf(0).NodesAt(0);
  const TreeId next{0, signer.TreeFor(leaf, 0).index + 1};
  const uint64_t first_leaf = signer.FirstLeafOf(next);
  uint64_t asked = key->built_ahead;
  if (leaf % leaves_per_tree < leaves_per_tree / 4 || first_leaf >= leaf_limit ||
      asked >= next.index || !key->built_ahead.compare_exchange_strong(asked, next.index)) {
    return;
  }
  ahead_.Submit([this, key, next, first_leaf] {
    if (key->built_ahead != next.index) return;  // Signing has got there first.
    const absl::Status status = Load(*key, first_leaf).status();
    if (!status.ok() && CheckRunning(context_.stop).ok()) {
      context_.observer.Report(Event::kBackgroundFailed, key->ref, status.message());
    }
  });
}

absl::StatusOr<TreeSet> TreeCache::Load(const OpenVersion& key, uint64_t leaf) {
  TreeSet trees(key.signer->layers());
  const Tree* parent = nullptr;
  for (int layer = key.signer->layers() - 1; layer >= 0; --layer) {
    const Place place{key.id, key.signer->TreeFor(leaf, layer)};
    {
      const MutexLock lock(mutex_);
      trees[layer] = Find(place);
    }
    if (trees[layer] == nullptr) {
      RETURN_IF_ERROR(key.CheckUsable());
      absl::StatusOr<EndorsedTree> tree = TreeBuilder(context_).Obtain(key, place.second, parent);
      // The fault may be a flipped bit in the cached parent.
      if (ReasonOf(tree.status()) == Reason::kSelfCheckFailed) Evict(key.id);
      RETURN_IF_ERROR(tree.status());
      trees[layer] = std::make_shared<const EndorsedTree>(*std::move(tree));
      Insert(place, trees[layer], trees.size());
    }
    parent = &trees[layer]->tree;
  }
  return trees;
}

std::shared_ptr<const EndorsedTree> TreeCache::Find(const Place& place) {
  const auto found = by_place_.find(place);
  if (found == by_place_.end()) return nullptr;
  recent_.splice(recent_.begin(), recent_, found->second);
  return found->second->tree;
}

// The latest `in_use` trees stay, or one key that is larger than the bound could never be cached.
void TreeCache::Insert(const Place& place, std::shared_ptr<const EndorsedTree> tree,
                       size_t in_use) {
  const MutexLock lock(mutex_);
  if (by_place_.contains(place)) return;
  bytes_ += SizeOf(*tree);
  recent_.push_front({place, std::move(tree)});
  by_place_.emplace(place, recent_.begin());

  // Leaves only go forward, so a tree two places back is done with.
  if (const auto& [layer, index] = place.second; index >= 2) {
    const auto old = by_place_.find({place.first, {layer, index - 2}});
    if (old != by_place_.end()) Remove(old->second);
  }
  while (bytes_ > max_bytes_ && recent_.size() > in_use) {
    Remove(std::prev(recent_.end()));
  }
}

void TreeCache::Remove(std::list<Entry>::iterator entry) {
  bytes_ -= SizeOf(*entry->tree);
  by_place_.erase(entry->place);
  recent_.erase(entry);
}

void TreeCache::Evict(int64_t key_id) {
  const MutexLock lock(mutex_);
  for (auto next = by_place_.lower_bound({key_id, {0, 0}});
       next != by_place_.end() && next->first.first == key_id;) {
    Remove((next++)->second);
  }
}

}  // namespace leafkeep
