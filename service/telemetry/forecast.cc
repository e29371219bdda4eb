#include "service/telemetry/forecast.h"

#include <algorithm>
#include <utility>

namespace leafkeep {
namespace {

uint64_t Signed(const VersionInfo& version) {
  return version.next_leaf - std::min(version.skipped, version.next_leaf);
}

// A burst in a key's first seconds says little, so no rate is taken over less than an hour.
double PerSecond(uint64_t signatures, absl::Duration span) {
  return static_cast<double>(signatures) / absl::ToDoubleSeconds(std::max(span, absl::Hours(1)));
}

}  // namespace

void Forecast::Note(const std::vector<KeyInfo>& keys, absl::Time now) {
  Snapshot snapshot{now};
  for (const KeyInfo& key : keys) {
    for (const VersionInfo& version : key.versions) {
      snapshot.signed_by_id[version.id] = Signed(version);
    }
  }
  const MutexLock lock(mutex_);
  older_ = newer_.value_or(snapshot);
  newer_ = std::move(snapshot);
}

std::optional<absl::Time> Forecast::Exhaustion(const VersionInfo& version, absl::Time now) const {
  const uint64_t count = Signed(version);
  if (!version.bounded() || count == 0) return std::nullopt;
  double rate = PerSecond(count, now - version.created);
  const MutexLock lock(mutex_);
  if (older_) {
    const auto then = older_->signed_by_id.find(version.id);
    if (then != older_->signed_by_id.end() && then->second < count) {
      rate = std::max(rate, PerSecond(count - then->second, now - older_->at));
    }
  }
  return now + absl::Seconds(static_cast<double>(version.remaining()) / rate);
}

}  // namespace leafkeep
