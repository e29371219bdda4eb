// Lets the threads that sign with one key share calls.

#ifndef LEAFKEEP_CLIENT_MERGER_H_
#define LEAFKEEP_CLIENT_MERGER_H_

#include <deque>
#include <span>
#include <vector>

#include "absl/functional/function_ref.h"
#include "client/batching.h"
#include "client/remote_key.h"
#include "core/mutex.h"

namespace leafkeep::client {

// While few calls are under way, a thread makes its own at once. Otherwise it waits, and the next
// call that starts takes along all who wait. It has no thread of its own. Thread-safe.
class Merger {
 public:
  using Outcome = absl::StatusOr<Signature>;
  // Gives an outcome for each item, in order.
  using Send = absl::FunctionRef<std::vector<Outcome>(std::span<const SignItem>)>;

  // `send` runs on the thread of one of the items, so all threads must pass the same.
  Outcome Sign(SignItem item, Send send);

 private:
  struct Waiter;

  std::vector<Waiter*> TakeWaiters(Waiter& first) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  Mutex mutex_;
  int calls_ ABSL_GUARDED_BY(mutex_) = 0;
  std::deque<Waiter*> waiters_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace leafkeep::client

#endif  // LEAFKEEP_CLIENT_MERGER_H_
