// A condition variable whose limits do not move when someone sets the clock. Built for glibc before
// 2.30, the standard one goes by the time of day: set that back an hour, and it waits an hour more.

#ifndef LEAFKEEP_BASE_CONDITION_H_
#define LEAFKEEP_BASE_CONDITION_H_

#include <pthread.h>

#include <ctime>

#include "base/instant.h"
#include "core/mutex.h"

namespace leafkeep {

class Condition {
 public:
  Condition() {
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&condition_, &attributes);
    pthread_condattr_destroy(&attributes);
  }
  Condition(const Condition&) = delete;
  Condition& operator=(const Condition&) = delete;
  ~Condition() { pthread_cond_destroy(&condition_); }

  void NotifyOne() { pthread_cond_signal(&condition_); }
  void NotifyAll() { pthread_cond_broadcast(&condition_); }

  // It may wake for no reason. Returns false once `deadline` has passed.
  bool Wait(MutexLock& lock, Instant deadline = Instant::Never()) {
    pthread_mutex_t* mutex = lock.mutex()->native_handle();
    if (deadline == Instant::Never()) return pthread_cond_wait(&condition_, mutex) == 0;
    const timespec until = absl::ToTimespec(deadline - Instant());
    return pthread_cond_timedwait(&condition_, mutex, &until) == 0;
  }

 private:
  pthread_cond_t condition_{};
};

}  // namespace leafkeep

#endif  // LEAFKEEP_BASE_CONDITION_H_
