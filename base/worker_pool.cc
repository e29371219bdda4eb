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
  changed_.notify_all();
  threads_.clear();
}

void WorkerPool::Submit(Task task) {
  {
    const MutexLock lock(mutex_);
    tasks_.push_back(std::move(task));
  }
  changed_.notify_one();
}

void WorkerPool::Work() {
  while (true) {
    MutexLock lock(mutex_);
    while (!stopping_ && tasks_.empty()) changed_.wait(lock);
    if (tasks_.empty()) return;
    Task task = std::move(tasks_.front());
    tasks_.pop_front();
    lock.unlock();
    std::move(task)();
  }
}

}  // namespace leafkeep
