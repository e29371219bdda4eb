// Keeps a process's secrets out of core files and away from debuggers.

#ifndef LEAFKEEP_BASE_HIDE_MEMORY_H_
#define LEAFKEEP_BASE_HIDE_MEMORY_H_

#include <sys/prctl.h>
#include <sys/resource.h>

#include <cerrno>

#include "absl/status/status.h"

namespace leafkeep {

// No core file, and no debugger of the same user. Call it before any secret is read.
inline absl::Status HideMemory() {
  const rlimit none{0, 0};
  if (setrlimit(RLIMIT_CORE, &none) == 0 && prctl(PR_SET_DUMPABLE, 0) == 0) return absl::OkStatus();
  return absl::ErrnoToStatus(errno, "cannot turn off core dumps");
}

}  // namespace leafkeep

#endif  // LEAFKEEP_BASE_HIDE_MEMORY_H_
