#include "storage/types/forecast.h"

namespace leafkeep {
namespace {

using Window = std::span<const UseSample>;

constexpr absl::Duration kWholeDay = absl::Hours(24);
constexpr uint64_t kFewestInWindow = 100;  // Several releases' worth.

// A change of pace shows once it has taken a fair share of what was left, or has lasted a season.
bool IsWideEnough(Window window, uint64_t left) {
  const auto [leaves, since] = window.back();
  return leaves >= kFewestInWindow &&
         (leaves >= left / 8 || window.front().since - since >= 90 * kWholeDay);
}

// Two bursts and the pause between them would double the rate. With three it is half too high at
// most.
bool HasThreeOccasions(Window window) {
  int occasions = 0;
  absl::Time counted = absl::InfiniteFuture();
  for (const UseSample& sample : window) {
    if (counted - sample.since < kWholeDay / 2) continue;
    counted = sample.since;
    ++occasions;
  }
  return occasions >= 3;
}

// Signing that began lately, and has not stopped.
bool IsUnderWay(Window window, absl::Time now) {
  const absl::Duration span = window.front().since - window.back().since;
  return window.back().leaves >= kFewestInWindow && span >= absl::Minutes(5) &&
         span < 2 * kWholeDay && now - window.front().since < span / 4;
}

}  // namespace

std::optional<double> DaysLeft(const VersionInfo& version, absl::Time now) {
  const Window use = version.use;
  if (use.empty() || !version.bounded() || version.state != KeyState::kEnabled) return std::nullopt;
  if (!version.primary && now - use.front().since > 7 * kWholeDay) return std::nullopt;
  const uint64_t left = version.before_reserve();
  for (size_t size = 1; size <= use.size(); ++size) {
    const Window window = use.first(size);
    if (size < use.size() && !IsWideEnough(window, left)) continue;
    if (!HasThreeOccasions(window) && !IsUnderWay(window, now)) continue;
    // Another replica's clock may be ahead of this one's.
    const absl::Duration took = std::max(now, window.front().since) - window.back().since;
    return absl::FDivDuration(took, kWholeDay) * static_cast<double>(left) /
           static_cast<double>(window.back().leaves);
  }
  return std::nullopt;
}

bool ReachesFarEnough(Window use, uint64_t left) {
  return !use.empty() && IsWideEnough(use, left) && HasThreeOccasions(use);
}

}  // namespace leafkeep
