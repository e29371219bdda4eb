// The patterns of a rule: names that may end in "*", and the claims that a token must have.

#ifndef LEAFKEEP_SERVICE_ACCESS_CLAIMS_H_
#define LEAFKEEP_SERVICE_ACCESS_CLAIMS_H_

#include <set>
#include <string_view>

#include "core/status.h"
#include "proto/labels.h"
#include "service/access/caller.h"

namespace leafkeep {

inline bool Matches(std::string_view pattern, std::string_view name) {
  return pattern.ends_with('*') ? name.starts_with(pattern.substr(0, pattern.size() - 1))
                                : name == pattern;
}

// A list, on either side, stands for any one of its items. So the fields of an object must all
// match within one object. Numbers and booleans match as their text.
bool HasClaims(const Claims& given, const Claims& wanted);

// The values of those of `names` that the token has, as text that fits a label. Where the token has
// no claim of the whole name, each "/" in it leads into an object.
Labels ClaimsToRecord(const Claims& given, const std::set<std::string>& names);

// Refuses what would not bind as it seems to. The error continues "rule 1 of the policy".
absl::Status CheckWantedClaims(const Claims& wanted);

}  // namespace leafkeep

#endif  // LEAFKEEP_SERVICE_ACCESS_CLAIMS_H_
