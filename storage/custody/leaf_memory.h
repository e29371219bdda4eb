// What this process remembers of each secret, whatever becomes of the stores.

#ifndef LEAFKEEP_STORAGE_CUSTODY_LEAF_MEMORY_H_
#define LEAFKEEP_STORAGE_CUSTODY_LEAF_MEMORY_H_

#include <algorithm>
#include <cstdint>
#include <map>

#include "base/crypto.h"
#include "core/mutex.h"

namespace leafkeep {

// The end of the last batch that was granted and committed, by fingerprint. Thread-safe.
class LeafMemory {
 public:
  void Note(const Digest& fingerprint, uint64_t next_leaf) {
    const MutexLock lock(mutex_);
    uint64_t& known = next_leaves_[fingerprint];
    known = std::max(known, next_leaf);
  }

  uint64_t Of(const Digest& fingerprint) const {
    const MutexLock lock(mutex_);
    const auto found = next_leaves_.find(fingerprint);
    return found == next_leaves_.end() ? 0 : found->second;
  }

 private:
  mutable Mutex mutex_;
  std::map<Digest, uint64_t> next_leaves_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_CUSTODY_LEAF_MEMORY_H_
