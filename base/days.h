// A forecast in words, so that the status page and the command line say the same.

#ifndef LEAFKEEP_BASE_DAYS_H_
#define LEAFKEEP_BASE_DAYS_H_

#include <cmath>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/time/time.h"

namespace leafkeep {

inline constexpr double kDaysInACentury = 36525;

// Such as "8 hours" or "430 days".
inline std::string DescribeDays(double days) {
  if (days > kDaysInACentury) return "over 100 years";
  if (days >= 2) return absl::StrCat(std::lround(days), " days");
  if (days * 24 >= 2) return absl::StrCat(std::lround(days * 24), " hours");
  return "under 2 hours";
}

// In UTC. Empty past a century.
inline std::string DateAfter(double days, absl::Time now) {
  if (days > kDaysInACentury) return "";
  return absl::FormatTime("%Y-%m-%d", now + absl::Hours(24) * days, absl::UTCTimeZone());
}

}  // namespace leafkeep

#endif  // LEAFKEEP_BASE_DAYS_H_
