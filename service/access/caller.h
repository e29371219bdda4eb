// Who makes a call.

#ifndef LEAFKEEP_SERVICE_ACCESS_CALLER_H_
#define LEAFKEEP_SERVICE_ACCESS_CALLER_H_

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

#include "absl/time/time.h"
#include "nlohmann/json_fwd.hpp"

namespace leafkeep {

inline constexpr size_t kMaxCallerSize = 1024;
// In the ledger and the events, an escape takes four letters for one byte.
inline constexpr size_t kMaxRecordedCallerSize = 4 * kMaxCallerSize;

// The holder of a token is called oidc:ISSUER:SUBJECT. No certificate may take such a name.
inline constexpr std::string_view kTokenPrefix = "oidc:";

// What a token says, or what a rule asks of one: a JSON object.
using Claims = nlohmann::json;

struct Caller {
  std::string name;
  std::shared_ptr<const Claims> claims;        // Null without a token.
  absl::Time expiry = absl::InfiniteFuture();  // Of its certificate or token.
};

}  // namespace leafkeep

#endif  // LEAFKEEP_SERVICE_ACCESS_CALLER_H_
