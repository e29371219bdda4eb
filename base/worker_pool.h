// Threads that run tasks in order of arrival.

#ifndef LEAFKEEP_BASE_WORKER_POOL_H_
#define LEAFKEEP_BASE_WORKER_POOL_H_

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>
#include <vector>

#include "absl/functional/any_invocable.h"

namespace leafkeep {

// The queue has no bound of its own: whoever submits must hold some limited thing for each task.
class WorkerPool {
 public:
  using Task = absl::AnyInvocable<void() &&>;

  // `niceness` above 0 lowers the threads' priority.
  explicit WorkerPool(int threads, int niceness = 0);
  ~WorkerPool();  // Runs what is queued, and whatever that submits.

  void Submit(Task task);

 private:
  void Work();

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Task> tasks_;
  bool stopping_ = false;
  std::vector<std::jthread> threads_;
};

// The cores that this process may run on.
int CoreCount();

// Lowers the priority of the calling thread, for good.
void SetThreadNiceness(int niceness);

}  // namespace leafkeep

#endif  // LEAFKEEP_BASE_WORKER_POOL_H_
