// Bounds the work that the daemon has taken on, so that overload is refused before it costs a leaf.

#ifndef LEAFKEEP_SERVICE_ACCESS_ADMISSION_H_
#define LEAFKEEP_SERVICE_ACCESS_ADMISSION_H_

#include <array>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "absl/time/time.h"
#include "core/mutex.h"
#include "core/status.h"

namespace leafkeep {

// Each lane has its own bound, so that a flood in one leaves the others open.
enum class Lane : uint8_t { kSigning, kStreaming, kVerifying, kReading, kManaging };
inline constexpr size_t kLaneCount = static_cast<size_t>(Lane::kManaging) + 1;

struct Load {
  size_t slots = 1;
  size_t bytes = 0;
};

// Thread-safe.
class Admission {
 public:
  // With `shared`, one caller may fill only three quarters of a lane.
  Admission(size_t signing_slots, bool shared);

  // Fails with OVERLOADED or SHUTTING_DOWN. An empty lane takes any one call.
  absl::Status Enter(Lane lane, std::string_view caller, Load load);
  // Follows each Enter that succeeded, with the same arguments.
  void Leave(Lane lane, std::string_view caller, Load load);

  // Refuses every later call.
  void Close();
  // After Close: says whether the lanes emptied in time.
  bool WaitUntilEmpty(absl::Duration timeout);

 private:
  struct State {
    std::string_view name;
    Load limit;
    Mutex mutex;
    std::condition_variable emptied;
    bool closed ABSL_GUARDED_BY(mutex) = false;
    Load total ABSL_GUARDED_BY(mutex){0, 0};
    absl::flat_hash_map<std::string, Load> by_caller
        ABSL_GUARDED_BY(mutex);  // Of calls under way, if lanes are shared.
  };

  const bool shared_;
  std::array<State, kLaneCount> lanes_;
};

}  // namespace leafkeep

#endif  // LEAFKEEP_SERVICE_ACCESS_ADMISSION_H_
