// Puts the bearer token from a file on each call.

#ifndef LEAFKEEP_CLIENT_TOKEN_FILE_H_
#define LEAFKEEP_CLIENT_TOKEN_FILE_H_

#include <memory>
#include <string>

#include "core/status.h"

namespace grpc {
class CallCredentials;
}  // namespace grpc

namespace leafkeep::client {

// Fails unless the file holds a token now.
absl::StatusOr<std::shared_ptr<grpc::CallCredentials>> TokenFileCredentials(
    const std::string& path);

}  // namespace leafkeep::client

#endif  // LEAFKEEP_CLIENT_TOKEN_FILE_H_
