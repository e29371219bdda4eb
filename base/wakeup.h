// Lets a background thread sleep until its next turn, or until another thread wants it sooner.

#ifndef LEAFKEEP_BASE_WAKEUP_H_
#define LEAFKEEP_BASE_WAKEUP_H_

#include <stop_token>
#include <utility>

#include "absl/time/time.h"
#include "base/condition.h"
#include "core/mutex.h"

namespace leafkeep {

class Wakeup {
 public:
  void Ring() {
    const MutexLock lock(mutex_);
    rung_ = true;
    changed_.NotifyOne();
  }

  // Returns whether it was rung.
  bool Wait(const std::stop_token& stop, absl::Duration at_most) {
    const Instant deadline = Instant::Now() + at_most;
    const std::stop_callback on_stop(stop, [this] {
      const MutexLock lock(mutex_);
      changed_.NotifyAll();
    });
    MutexLock lock(mutex_);
    while (!rung_ && !stop.stop_requested() && changed_.Wait(lock, deadline)) {
    }
    return std::exchange(rung_, false);
  }

  // Returns false once a stop is requested.
  bool Sleep(const std::stop_token& stop, absl::Duration at_most) {
    Wait(stop, at_most);
    return !stop.stop_requested();
  }

 private:
  Mutex mutex_;
  Condition changed_;
  bool rung_ ABSL_GUARDED_BY(mutex_) = false;
};

}  // namespace leafkeep

#endif  // LEAFKEEP_BASE_WAKEUP_H_
