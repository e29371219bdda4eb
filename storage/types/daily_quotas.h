// How many leaves of one key may be spent in a UTC day.

#ifndef LEAFKEEP_STORAGE_TYPES_DAILY_QUOTAS_H_
#define LEAFKEEP_STORAGE_TYPES_DAILY_QUOTAS_H_

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <string>

namespace leafkeep {

// A new leaf must fit each of them, and counts toward each.
struct DailyQuotas {
  bool operator==(const DailyQuotas&) const = default;

  bool empty() const { return !own.has_value() && shared.empty(); }

  // Of two limits on the same count, the lower holds.
  void Add(const DailyQuotas& more) {
    if (more.own) own = std::min(*more.own, own.value_or(*more.own));
    for (const auto& [group, limit] : more.shared) {
      uint64_t& lowest = shared.try_emplace(group, limit).first->second;
      lowest = std::min(lowest, limit);
    }
  }

  std::optional<uint64_t> own;             // By this caller.
  std::map<std::string, uint64_t> shared;  // By all who name the same group, in a few letters.
};

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_TYPES_DAILY_QUOTAS_H_
