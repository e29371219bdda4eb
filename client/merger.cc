#include "client/merger.h"

#include <chrono>
#include <future>

#include "proto/api_limits.h"

namespace leafkeep::client {
namespace {

// Enough for the daemon to commit one while it signs another.
constexpr int kCallsAtOnce = 4;
// So that a call which is slow, or is being retried, holds up no other for long.
constexpr std::chrono::milliseconds kLongestWait(50);

}  // namespace

struct Merger::Waiter {
  SignItem item;
  std::vector<Waiter*> company;  // Set if it is to make the call. It is the first of them.
  Outcome outcome;               // Otherwise this is.
  std::promise<void> ready;

  // The waiter may be gone before set_value returns.
  void Wake() { std::promise<void>(std::move(ready)).set_value(); }
};

std::vector<Merger::Waiter*> Merger::TakeWaiters(Waiter& first) {
  std::vector<Waiter*> company = {&first};
  for (; !waiters_.empty() && company.size() < kMaxBatchItems; waiters_.pop_front()) {
    company.push_back(waiters_.front());
  }
  ++calls_;
  return company;
}

Merger::Outcome Merger::Sign(SignItem item, Send send) {
  Waiter self{.item = std::move(item), .outcome = absl::UnknownError("")};
  const std::future<void> ready = self.ready.get_future();
  bool queued = false;
  {
    const MutexLock lock(mutex_);
    queued = calls_ >= kCallsAtOnce;
    if (queued) {
      waiters_.push_back(&self);
    } else {
      self.company = TakeWaiters(self);
    }
  }
  if (queued && ready.wait_for(kLongestWait) != std::future_status::ready) {
    const MutexLock lock(mutex_);
    queued = std::erase(waiters_, &self) == 0;  // Then another has taken it along.
    if (!queued) self.company = TakeWaiters(self);
  }
  if (queued) ready.wait();
  if (self.company.empty()) return std::move(self.outcome);

  std::vector<SignItem> items;
  items.reserve(self.company.size());
  for (Waiter* waiter : self.company) items.push_back(std::move(waiter->item));
  std::vector<Outcome> outcomes = send(items);
  {
    const MutexLock lock(mutex_);
    if (--calls_ < kCallsAtOnce && !waiters_.empty()) {
      Waiter& next = *waiters_.front();
      waiters_.pop_front();
      next.company = TakeWaiters(next);
      next.Wake();
    }
  }
  for (size_t i = 1; i < outcomes.size(); ++i) {
    self.company[i]->outcome = std::move(outcomes[i]);
    self.company[i]->Wake();
  }
  return std::move(outcomes.front());
}

}  // namespace leafkeep::client
