// A bearer token in a file, such as Kubernetes gives to a pod.

#ifndef LEAFKEEP_BASE_BEARER_TOKEN_H_
#define LEAFKEEP_BASE_BEARER_TOKEN_H_

#include <string>

#include "core/status.h"

namespace leafkeep {

// The token, without the space around it. No error quotes the file.
absl::StatusOr<std::string> ReadBearerToken(const std::string& path);

}  // namespace leafkeep

#endif  // LEAFKEEP_BASE_BEARER_TOKEN_H_
