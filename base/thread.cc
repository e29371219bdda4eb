#include "base/thread.h"

#include <pthread.h>
#include <sched.h>
#include <sys/resource.h>

#include "core/status.h"

namespace leafkeep {

int CoreCount() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

void SetThreadName(const char* name) { LK_CHECK(pthread_setname_np(pthread_self(), name) == 0); }

// On Linux, "process 0" is the calling thread.
void SetThreadNiceness(int niceness) { setpriority(PRIO_PROCESS, 0, niceness); }

}  // namespace leafkeep
