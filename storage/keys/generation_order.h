// Which pending version a daemon generates next, so that a long generation holds up no short one.

#ifndef LEAFKEEP_STORAGE_KEYS_GENERATION_ORDER_H_
#define LEAFKEEP_STORAGE_KEYS_GENERATION_ORDER_H_

#include <algorithm>
#include <span>

#include "absl/time/time.h"

namespace leafkeep {

struct GenerationWork {
  absl::Duration estimate;
  bool successor;  // Of a key that is in use, and may run out meanwhile.
};

// Each generation uses every core, so more at once would only make all of them late.
inline constexpr size_t kUsualGenerations = 2;

inline bool GoesBefore(const GenerationWork& a, const GenerationWork& b) {
  return a.successor != b.successor ? a.successor : a.estimate < b.estimate;
}

// Beyond the usual number there is room for one successor, and for work that is ten times shorter
// than any that runs. Nothing overtakes work of under a second, so that adds only a few.
inline bool MayStart(const GenerationWork& work, std::span<const GenerationWork> running) {
  if (running.size() < kUsualGenerations) return true;
  if (work.successor && std::ranges::none_of(running, &GenerationWork::successor)) return true;
  return std::ranges::all_of(running, [&](const GenerationWork& other) {
    return other.estimate > std::max(10 * work.estimate, absl::Seconds(1));
  });
}

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_KEYS_GENERATION_ORDER_H_
