// Lets a background thread sleep until its next turn, or until another thread wants it sooner.

#ifndef LEAFKEEP_BASE_WAKEUP_H_
#define LEAFKEEP_BASE_WAKEUP_H_

#include <condition_variable>
#include <stop_token>
#include <utility>

#include "absl/time/time.h"
#include "core/mutex.h"

namespace leafkeep {

class Wakeup {
 public:
  void Ring() {
    const MutexLock lock(mutex_);
    rung_ = true;
    changed_.notify_one();
  }

  // Returns whether it was rung.
  bool Wait(const std::stop_token& stop, absl::Duration at_most) {
    MutexLock lock(mutex_);
    return changed_.wait_for(
        lock, stop, absl::ToChronoMicroseconds(at_most),
        [this]() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) { return std::exchange(rung_, false); });
  }

  // Returns false once a stop is requested.
  bool Sleep(const std::stop_token& stop, absl::Duration at_most) {
    Wait(stop, at_most);
    return !stop.stop_requested();
  }

 private:
  Mutex mutex_;
  std::condition_variable_any changed_;
  bool rung_ ABSL_GUARDED_BY(mutex_) = false;
};

}  // namespace leafkeep

#endif  // LEAFKEEP_BASE_WAKEUP_H_
