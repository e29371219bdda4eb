#include "service/access/admission.h"

#include <utility>

namespace leafkeep {
namespace {

constexpr size_t kMiB = size_t{1} << 20;

Load operator+(Load a, Load b) { return {a.slots + b.slots, a.bytes + b.bytes}; }
Load operator-(Load a, Load b) { return {a.slots - b.slots, a.bytes - b.bytes}; }

bool Fits(Load held, Load more, Load limit) {
  const Load sum = held + more;
  return held.slots == 0 || (sum.slots <= limit.slots && sum.bytes <= limit.bytes);
}

Load ThreeQuarters(Load load) { return {load.slots * 3 / 4, load.bytes * 3 / 4}; }

}  // namespace

absl::Status ShuttingDown() {
  return Error(Reason::kShuttingDown, "this daemon is stopping. Retry, with the same request id.");
}

// In the order of Lane. A stream holds one chunk at a time, so its slot bounds its bytes.
Admission::Admission(size_t signing_slots, bool shared)
    : shared_(shared),
      lanes_{{
          {.name = "signing", .limit = {signing_slots, 64 * kMiB}},
          {.name = "streaming", .limit = {32, 0}},
          {.name = "verifying", .limit = {256, 32 * kMiB}},
          {.name = "reading", .limit = {256, 16 * kMiB}},
          {.name = "administrative", .limit = {32, 16 * kMiB}},
          {.name = "HTTP", .limit = {448, 128 * kMiB}},
      }} {}

absl::Status Admission::Enter(Lane lane, std::string_view caller, Load load) {
  return Add(lane, caller, load, /*must_fit=*/true);
}

absl::StatusOr<std::unique_ptr<Admission::Place>> Admission::TakePlace(Lane lane,
                                                                       std::string_view caller) {
  RETURN_IF_ERROR(Enter(lane, caller, {}));
  return std::unique_ptr<Place>(new Place(*this, lane, caller));
}

absl::Status Admission::Place::Grow(size_t bytes) {
  LK_CHECK(bytes >= bytes_);
  RETURN_IF_ERROR(admission_.Enter(lane_, caller_, {0, bytes - bytes_}));
  bytes_ = bytes;
  return absl::OkStatus();
}

void Admission::Place::Occupy(size_t bytes) {
  admission_.Leave(lane_, caller_, {0, std::exchange(bytes_, bytes)});
  admission_.Add(lane_, caller_, {0, bytes}, /*must_fit=*/false).IgnoreError();
}

absl::Status Admission::Add(Lane lane, std::string_view caller, Load load, bool must_fit) {
  State& state = lanes_[static_cast<size_t>(lane)];
  MutexLock lock(state.mutex);
  if (must_fit && closed_) return ShuttingDown();
  bool fits = !must_fit || Fits(state.total, load, state.limit);
  if (fits && shared_) {
    Load& own = state.by_caller.try_emplace(caller, Load{0, 0}).first->second;
    fits = !must_fit || Fits(own, load, ThreeQuarters(state.limit));
    if (fits) own = own + load;
  }
  if (fits) {
    state.total = state.total + load;
    return absl::OkStatus();
  }
  lock.unlock();
  return Error(Reason::kOverloaded, "too many ", state.name,
               " calls are under way. Nothing was spent; retry after a pause.");
}

void Admission::Leave(Lane lane, std::string_view caller, Load load) {
  State& state = lanes_[static_cast<size_t>(lane)];
  const MutexLock lock(state.mutex);
  if (shared_) {
    const auto own = state.by_caller.find(caller);
    own->second = own->second - load;
    if (own->second.slots == 0) state.by_caller.erase(own);
  }
  state.total = state.total - load;
  if (closed_ && state.total.slots == 0) state.emptied.NotifyAll();
}

void Admission::Close() { closed_ = true; }

bool Admission::WaitUntilEmpty(absl::Duration timeout) {
  const Instant deadline = Instant::Now() + timeout;
  for (State& state : lanes_) {
    MutexLock lock(state.mutex);
    while (state.total.slots > 0) {
      if (!state.emptied.Wait(lock, deadline)) break;
    }
    if (state.total.slots > 0) return false;
  }
  return true;
}

}  // namespace leafkeep
