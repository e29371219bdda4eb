#include "service/policy_recorder.h"

#include <ranges>
#include <set>
#include <utility>

#include "base/thread.h"

namespace leafkeep {
namespace {

constexpr absl::Duration kNextTry = absl::Seconds(2);
constexpr size_t kMostUnrecorded = 16;
constexpr size_t kMostPatternsLogged = 100;

}  // namespace

PolicyRecorder::PolicyRecorder(Store& store, Log& log, std::shared_ptr<const Policy> first)
    : store_(store), log_(log) {
  Follow(std::move(first));
  RecordAll();
  thread_ = std::jthread([this](const std::stop_token& stop) {
    SetThreadName("lk-policy");
    while (changed_.Sleep(stop, kNextTry)) RecordAll();
  });
}

void PolicyRecorder::Follow(std::shared_ptr<const Policy> policy) {
  if (policy == last_) return;
  last_ = std::move(policy);
  std::set<std::string> keys;
  for (const KeyInfo& key : store_.catalog().Keys()) keys.insert(key.name);
  const std::vector<std::string> unmatched = last_->UnmatchedPatterns(keys);
  for (const std::string& sentence : unmatched | std::views::take(kMostPatternsLogged)) {
    log_.Write(Level::kWarning, "pattern_unmatched", {{"detail", sentence}});
  }
  const MutexLock lock(mutex_);
  if (unrecorded_.size() == kMostUnrecorded) unrecorded_.pop_back();
  unrecorded_.push_back(last_);
  changed_.Ring();
}

void PolicyRecorder::RecordAll() {
  for (std::shared_ptr<const Policy> next;;) {
    {
      const MutexLock lock(mutex_);
      if (next != nullptr) unrecorded_.pop_front();
      if (unrecorded_.empty()) return;
      next = unrecorded_.front();
    }
    if (const absl::Status recorded = store_.RecordPolicy(next->summary()); !recorded.ok()) {
      log_.WriteLimited("policy", Level::kWarning, "policy_unrecorded",
                        {{"error", recorded.message()}});
      return;
    }
  }
}

}  // namespace leafkeep
