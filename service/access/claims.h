// Reads claims, in a token or in a rule.

#ifndef LEAFKEEP_SERVICE_ACCESS_CLAIMS_H_
#define LEAFKEEP_SERVICE_ACCESS_CLAIMS_H_

#include "nlohmann/json_fwd.hpp"
#include "service/access/caller.h"

namespace leafkeep {

// The strings, numbers and booleans in `object`, at any depth.
Claims ClaimsOf(const nlohmann::json& object);

}  // namespace leafkeep

#endif  // LEAFKEEP_SERVICE_ACCESS_CLAIMS_H_
