#include "service/access/admission.h"

#include <chrono>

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

// In the order of Lane. A stream holds one chunk at a time, so its slot bounds its bytes.
Admission::Admission(size_t signing_slots, bool shared)
    : shared_(shared),
      lanes_{{
          {.name = "signing", .limit = {signing_slots, 64 * kMiB}},
          {.name = "streaming", .limit = {32, 0}},
          {.name = "verifying", .limit = {256, 32 * kMiB}},
          {.name = "reading", .limit = {256, 16 * kMiB}},
          {.name = "administrative", .limit = {32, 16 * kMiB}},
      }} {}

absl::Status Admission::Enter(Lane lane, std::string_view caller, Load load) {
  State& state = lanes_[static_cast<size_t>(lane)];
  MutexLock lock(state.mutex);
  if (state.closed) {
    return Error(Reason::kShuttingDown,
                 "this daemon is stopping. Retry, with the same request id.");
  }
  bool fits = Fits(state.total, load, state.limit);
  if (fits && shared_) {
    Load& own = state.by_caller.try_emplace(caller, Load{0, 0}).first->second;
    fits = Fits(own, load, ThreeQuarters(state.limit));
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
  if (state.closed && state.total.slots == 0) state.emptied.notify_all();
}

void Admission::Close() {
  for (State& state : lanes_) {
    const MutexLock lock(state.mutex);
    state.closed = true;
  }
}

bool Admission::WaitUntilEmpty(absl::Duration timeout) {
  const auto deadline = std::chrono::steady_clock::now() + absl::ToChronoNanoseconds(timeout);
  for (State& state : lanes_) {
    MutexLock lock(state.mutex);
    while (state.total.slots > 0) {
      if (state.emptied.wait_until(lock, deadline) == std::cv_status::timeout) break;
    }
    if (state.total.slots > 0) return false;
  }
  return true;
}

}  // namespace leafkeep
