// Bounds the work that the daemon has taken on, so that overload is refused before it costs a leaf.

#ifndef LEAFKEEP_SERVICE_ACCESS_ADMISSION_H_
#define LEAFKEEP_SERVICE_ACCESS_ADMISSION_H_

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "absl/time/time.h"
#include "base/condition.h"
#include "core/mutex.h"
#include "core/status.h"

namespace leafkeep {

// Each lane has its own bound, so that a flood in one leaves the others open.
// A call on the HTTP port is also in kHttp, which bounds the bodies that are arriving or leaving.
enum class Lane : uint8_t { kSigning, kStreaming, kVerifying, kReading, kManaging, kHttp };
inline constexpr size_t kLaneCount = static_cast<size_t>(Lane::kHttp) + 1;

absl::Status ShuttingDown();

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

  // A slot for a call whose bytes come and go. It leaves the lane when it is destroyed.
  class Place {
   public:
    Place(const Place&) = delete;
    Place& operator=(const Place&) = delete;
    ~Place() { admission_.Leave(lane_, caller_, {1, bytes_}); }

    // Fails with OVERLOADED, and then stays as it was.
    absl::Status Grow(size_t bytes);
    // For fewer bytes, or for those that cannot be refused. They may keep later calls out.
    void Occupy(size_t bytes);

   private:
    friend class Admission;
    Place(Admission& admission, Lane lane, std::string_view caller)
        : admission_(admission), lane_(lane), caller_(caller) {}

    Admission& admission_;
    const Lane lane_;
    const std::string caller_;
    size_t bytes_ = 0;
  };
  absl::StatusOr<std::unique_ptr<Place>> TakePlace(Lane lane, std::string_view caller);

  // Refuses every later call.
  void Close();
  bool closed() const { return closed_; }
  // After Close: says whether the lanes emptied in time.
  bool WaitUntilEmpty(absl::Duration timeout);

 private:
  struct State {
    std::string_view name;
    Load limit;
    Mutex mutex;
    Condition emptied;
    Load total ABSL_GUARDED_BY(mutex){0, 0};
    absl::flat_hash_map<std::string, Load> by_caller
        ABSL_GUARDED_BY(mutex);  // Of calls under way, if lanes are shared.
  };

  absl::Status Add(Lane lane, std::string_view caller, Load load, bool must_fit);

  const bool shared_;
  std::atomic<bool> closed_ = false;
  std::array<State, kLaneCount> lanes_;
};

}  // namespace leafkeep

#endif  // LEAFKEEP_SERVICE_ACCESS_ADMISSION_H_
