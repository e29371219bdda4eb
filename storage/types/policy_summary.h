// A policy, as far as the events need to know it.

#ifndef LEAFKEEP_STORAGE_TYPES_POLICY_SUMMARY_H_
#define LEAFKEEP_STORAGE_TYPES_POLICY_SUMMARY_H_

#include <set>
#include <string>

namespace leafkeep {

struct PolicySummary {
  bool operator==(const PolicySummary&) const = default;

  std::string sha256;             // Of its file, in hex. Empty for a daemon with no policy.
  std::set<std::string> entries;  // One line of ASCII for each rule, approval rule and issuer.
};

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_TYPES_POLICY_SUMMARY_H_
