// The subtrees below a tall tree's floor that signatures needed last. Neighbouring leaves share
// one, so each leaf is computed once, and not once for each of its neighbours.

#ifndef LEAFKEEP_CORE_RECENT_SUBTREES_H_
#define LEAFKEEP_CORE_RECENT_SUBTREES_H_

#include <array>
#include <cstdint>
#include <memory>

#include "absl/functional/function_ref.h"
#include "core/bytes.h"
#include "core/mutex.h"

namespace leafkeep {

// They are as public as the tree. Thread-safe.
class RecentSubtrees {
 public:
  // The nodes under node `index` of the floor. If they are not here, one caller computes them, and
  // any other waits for it.
  std::shared_ptr<const Bytes> Get(uint32_t index, absl::FunctionRef<Bytes()> compute);

 private:
  struct Subtree;

  Mutex mutex_;
  // By index, modulo the size, which is enough for two full batches of an LMS tree of height 25.
  std::array<std::shared_ptr<Subtree>, 16> kept_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace leafkeep

#endif  // LEAFKEEP_CORE_RECENT_SUBTREES_H_
