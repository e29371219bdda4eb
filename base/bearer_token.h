// A bearer token in a file, such as Kubernetes gives to a pod.

#ifndef LEAFKEEP_BASE_BEARER_TOKEN_H_
#define LEAFKEEP_BASE_BEARER_TOKEN_H_

#include <cstddef>
#include <string>
#include <string_view>

#include "core/bytes.h"

namespace leafkeep {

// An issuer may put 200 groups in a token, each with a name of 100 letters.
inline constexpr size_t kMaxTokenSize = size_t{32} << 10;
inline constexpr std::string_view kTokenTooLong =
    "is longer than 32 KiB. Ask its issuer for fewer claims or groups.";

// The token, without the space around it. No error quotes the file.
absl::StatusOr<std::string> ReadBearerToken(const std::string& path);
// The same from a file's contents or a program's output, which `what` names in errors.
absl::StatusOr<std::string> ParseBearerToken(View output, const std::string& what);

}  // namespace leafkeep

#endif  // LEAFKEEP_BASE_BEARER_TOKEN_H_
