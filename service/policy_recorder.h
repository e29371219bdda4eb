// Has each policy that comes into force recorded as an event, and logs what may be mistyped in it.

#ifndef LEAFKEEP_SERVICE_POLICY_RECORDER_H_
#define LEAFKEEP_SERVICE_POLICY_RECORDER_H_

#include <deque>
#include <memory>
#include <thread>

#include "base/wakeup.h"
#include "service/access/policy.h"
#include "service/telemetry/log.h"
#include "storage/store.h"

namespace leafkeep {

// A policy binds at once, whether the stores answer or not. So a thread records them in their
// order, and tries again until it can.
class PolicyRecorder {
 public:
  // It tries to record the first policy before it returns.
  PolicyRecorder(Store& store, Log& log, std::shared_ptr<const Policy> first);

  // For the main thread. It does not block, and does nothing if the policy is the last one.
  void Follow(std::shared_ptr<const Policy> policy);

 private:
  void RecordAll();

  Store& store_;
  Log& log_;
  std::shared_ptr<const Policy> last_;
  Mutex mutex_;
  std::deque<std::shared_ptr<const Policy>> unrecorded_ ABSL_GUARDED_BY(mutex_);
  Wakeup changed_;
  std::jthread thread_;
};

}  // namespace leafkeep

#endif  // LEAFKEEP_SERVICE_POLICY_RECORDER_H_
