// The event for a change of the policy.

#ifndef LEAFKEEP_STORAGE_CUSTODY_POLICY_CHANGES_H_
#define LEAFKEEP_STORAGE_CUSTODY_POLICY_CHANGES_H_

#include "core/status.h"
#include "storage/types/policy_summary.h"

namespace leafkeep {

class Operations;

// Adds one, unless another replica has already done so for this policy. It blocks on both stores.
absl::Status RecordPolicy(Operations& operations, const PolicySummary& policy);

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_CUSTODY_POLICY_CHANGES_H_
