#include "storage/ledger/breaker.h"

#include <algorithm>
#include <utility>

namespace leafkeep {
namespace {

using std::chrono::milliseconds;

constexpr milliseconds kFirstBreak(250);
constexpr milliseconds kLongestBreak = std::chrono::minutes(4);
constexpr milliseconds kMemory = std::chrono::hours(1);
// With one more for each longest pause, that is 29 in an hour.
constexpr int kSinglesAtOnce = 14;

}  // namespace

uint64_t Breaker::BatchSize(uint64_t batch_limit, Time now) const {
  if (doubt_.has_value() || losses_in_a_row_ > 0) return 1;
  // A batch risks half of what is left of two, so they never add up to more.
  uint64_t left = 2 * batch_limit;
  for (const Failure& loss : batches_) {
    if (now - loss.at <= kMemory) left -= std::min(left, loss.batch.count);
  }
  return std::max<uint64_t>(1, left / 2);
}

absl::Status Breaker::Check(const Batch& batch, Time now) {
  // While the row stands where it stood, a grant can only cover the same leaves again. Once it has
  // moved they count as lost, though another replica may have been the one to use them.
  if (doubt_.has_value() &&
      (doubt_->batch.version_id != batch.version_id || doubt_->batch.first != batch.first)) {
    CountLoss(*std::exchange(doubt_, std::nullopt));
  }
  if (now >= paused_until_) return absl::OkStatus();
  const auto wait = std::chrono::ceil<std::chrono::seconds>(paused_until_ - now);
  return WithReason(
      {error_.code(), absl::StrCat(error_.message(), " Leaves were wasted, so this key waits ",
                                   wait.count(), " s more before it tries another.")},
      ReasonNameOf(error_));
}

void Breaker::Committed() {
  doubt_.reset();
  losses_in_a_row_ = 0;
}

void Breaker::Failed(const Batch& batch, absl::Status error, Time now) {
  // Of several attempts at the same leaves, any one may be the one that was granted.
  const uint64_t count = std::max(batch.count, doubt_ ? doubt_->batch.count : 0);
  doubt_ = {{batch.version_id, batch.first, count}, now};
  error_ = std::move(error);
}

void Breaker::CountLoss(const Failure& failure) {
  if (failure.batch.count > 1) {
    std::erase_if(batches_, [&](const Failure& old) { return failure.at - old.at > kMemory; });
    batches_.push_back(failure);
  } else {
    singles_paid_at_ = std::max(singles_paid_at_, failure.at) + kLongestBreak;
  }
  const int earlier = std::min(losses_in_a_row_++, 20);
  const milliseconds pause = std::min(kFirstBreak * ((1 << earlier) / 2), kLongestBreak);
  paused_until_ =
      std::max(failure.at + pause, singles_paid_at_ - (kSinglesAtOnce - 1) * kLongestBreak);
}

}  // namespace leafkeep
