// Threads that run tasks in order of arrival.

#ifndef LEAFKEEP_BASE_WORKER_POOL_H_
#define LEAFKEEP_BASE_WORKER_POOL_H_

#include <deque>
#include <map>
#include <thread>
#include <vector>

#include "absl/functional/any_invocable.h"
#include "absl/time/time.h"
#include "base/condition.h"
#include "core/mutex.h"

namespace leafkeep {

// The queue has no bound of its own: whoever submits must hold some limited thing for each task.
class WorkerPool {
 public:
  using Task = absl::AnyInvocable<void() &&>;

  // `name` is a literal for SetThreadName. `niceness` above 0 lowers the threads' priority.
  WorkerPool(const char* name, int threads, int niceness = 0);
  ~WorkerPool();  // Runs what is queued, and whatever that submits.

  void Submit(Task task);
  // Holds no thread during the pause. The destructor cuts that short.
  void SubmitAfter(absl::Duration pause, Task task);

 private:
  void Work();
  void QueueWhatIsDue() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  Mutex mutex_;
  Condition changed_;
  std::deque<Task> tasks_ ABSL_GUARDED_BY(mutex_);
  std::multimap<Instant, Task> later_ ABSL_GUARDED_BY(mutex_);
  bool stopping_ ABSL_GUARDED_BY(mutex_) = false;
  std::vector<std::jthread> threads_;
};

}  // namespace leafkeep

#endif  // LEAFKEEP_BASE_WORKER_POOL_H_
