#include "client/plugin/fork_lock.h"

#include <pthread.h>

namespace leafkeep::plugin {

constinit Mutex fork_lock;

namespace {

void Take() ABSL_NO_THREAD_SAFETY_ANALYSIS { fork_lock.lock(); }
void Free() ABSL_NO_THREAD_SAFETY_ANALYSIS { fork_lock.unlock(); }

[[gnu::constructor]] void GuardForks() { pthread_atfork(Take, Free, Free); }

}  // namespace

}  // namespace leafkeep::plugin
