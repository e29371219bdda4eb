// A mutex and a lock that Clang's thread-safety analysis understands, so that tools/lint checks
// each ABSL_GUARDED_BY. absl::Mutex would do, but ThreadSanitizer cannot see into the installed
// Abseil.

#ifndef LEAFKEEP_CORE_MUTEX_H_
#define LEAFKEEP_CORE_MUTEX_H_

#include <mutex>

#include "absl/base/thread_annotations.h"

namespace leafkeep {

class ABSL_LOCKABLE Mutex : public std::mutex {};

// Holds a Mutex until the end of its scope. A std::condition_variable can wait on it.
class ABSL_SCOPED_LOCKABLE MutexLock : public std::unique_lock<std::mutex> {
 public:
  explicit MutexLock(Mutex& mutex) ABSL_EXCLUSIVE_LOCK_FUNCTION(mutex) : unique_lock(mutex) {}
  ~MutexLock() ABSL_UNLOCK_FUNCTION() = default;

  void unlock() ABSL_UNLOCK_FUNCTION() { unique_lock::unlock(); }
};

}  // namespace leafkeep

#endif  // LEAFKEEP_CORE_MUTEX_H_
