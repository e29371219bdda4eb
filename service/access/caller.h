// Who makes a call.

#ifndef LEAFKEEP_SERVICE_ACCESS_CALLER_H_
#define LEAFKEEP_SERVICE_ACCESS_CALLER_H_

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>

namespace leafkeep {

inline constexpr size_t kMaxCallerSize = 1024;

// The holder of a token is called oidc:ISSUER:SUBJECT. No certificate may take such a name.
inline constexpr std::string_view kTokenPrefix = "oidc:";

// What a token says, as text under JSON Pointers such as "/ref". A list has an entry for each item.
using Claims = std::multimap<std::string, std::string, std::less<>>;

struct Caller {
  std::string name;
  std::shared_ptr<const Claims> claims;  // Null without a token.
};

}  // namespace leafkeep

#endif  // LEAFKEEP_SERVICE_ACCESS_CALLER_H_
