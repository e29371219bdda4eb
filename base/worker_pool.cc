#include "base/worker_pool.h"

#include <utility>

#include "base/thread.h"

namespace leafkeep {

WorkerPool::WorkerPool(const char* name, int threads, int niceness) {
  for (int i = 0; i < threads; ++i) {
    threads_.emplace_back([this, name, niceness] {
      SetThreadName(name);
      if (niceness > 0) SetThreadNiceness(niceness);
      Work();
    });
  }
}

WorkerPool::~WorkerPool() {
  {
    const MutexLock lock(mutex_);
    stopping_ = true;
  }
  changed_.NotifyAll();
  threads_.clear();
}

void WorkerPool::Submit(Task task) {
  {
    const MutexLock lock(mutex_);
    tasks_.push_back(std::move(task));
  }
  changed_.NotifyOne();
}

void WorkerPool::SubmitAfter(absl::Duration pause, Task task) {
  if (pause <= absl::ZeroDuration()) return Submit(std::move(task));
  const MutexLock lock(mutex_);
  const auto added = later_.emplace(Instant::Now() + pause, std::move(task));
  // Every idle thread watches the time, since any one of them may be given other work.
  if (added == later_.begin()) changed_.NotifyAll();
}

void WorkerPool::QueueWhatIsDue() {
  while (!later_.empty() && (stopping_ || later_.begin()->first <= Instant::Now())) {
    tasks_.push_back(std::move(later_.extract(later_.begin()).mapped()));
  }
}

void WorkerPool::Work() {
  while (true) {
    MutexLock lock(mutex_);
    for (QueueWhatIsDue(); tasks_.empty(); QueueWhatIsDue()) {
      if (stopping_) return;
      changed_.Wait(lock, later_.empty() ? Instant::Never() : later_.begin()->first);
    }
    Task task = std::move(tasks_.front());
    tasks_.pop_front();
    lock.unlock();
    std::move(task)();
  }
}

}  // namespace leafkeep
