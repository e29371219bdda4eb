// A program that preloads this adds $CLOCK_SHIFT seconds to the time of day.

#include <sys/syscall.h>
#include <unistd.h>

#include <cstdlib>
#include <ctime>

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's are reserved.
extern "C" int clock_gettime(clockid_t clock, timespec* time) noexcept {
  const auto result = static_cast<int>(syscall(SYS_clock_gettime, clock, time));
  const char* shift = std::getenv("CLOCK_SHIFT");  // NOLINT(concurrency-mt-unsafe)
  if (result == 0 && clock == CLOCK_REALTIME && shift != nullptr)
    time->tv_sec += std::strtoll(shift, nullptr, 10);
  return result;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
