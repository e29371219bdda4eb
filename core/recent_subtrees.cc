#include "core/recent_subtrees.h"

#include <mutex>

namespace leafkeep {

struct RecentSubtrees::Subtree {
  uint32_t index;
  std::once_flag computed;
  Bytes nodes;
};

std::shared_ptr<const Bytes> RecentSubtrees::Get(uint32_t index,
                                                 absl::FunctionRef<Bytes()> compute) {
  MutexLock lock(mutex_);
  std::shared_ptr<Subtree>& place = kept_[index % kept_.size()];
  if (place == nullptr || place->index != index) place = std::make_shared<Subtree>(index);
  const std::shared_ptr<Subtree> subtree = place;
  lock.unlock();
  std::call_once(subtree->computed, [&] { subtree->nodes = compute(); });
  return {subtree, &subtree->nodes};
}

}  // namespace leafkeep
