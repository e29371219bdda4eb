// What the policy asks before a guarded call. docs/access.md explains it.

#ifndef LEAFKEEP_STORAGE_TYPES_QUORUM_H_
#define LEAFKEEP_STORAGE_TYPES_QUORUM_H_

#include <functional>
#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "absl/time/time.h"

namespace leafkeep {

inline constexpr absl::Duration kLongestApprovalLife = absl::Hours(30 * 24);

// The two kinds of call for which a policy can ask for approvals.
enum class Guarded : uint8_t { kSign, kAdmin };

// What the policy asks, at this moment, before one kind of call on one key.
struct Quorum {
  size_t count = 0;  // 0: no approval is needed.
  absl::Duration life = kLongestApprovalLife;
  std::function<bool(std::string_view caller)> may_approve = [](std::string_view) { return false; };
};

// The id of an approval request, as 16 hex digits.
inline std::string ApprovalIdText(int64_t id) {
  return absl::StrCat(absl::Hex(id, absl::kZeroPad16));
}

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_TYPES_QUORUM_H_
