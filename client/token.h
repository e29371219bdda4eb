// Puts a bearer token on each call.

#ifndef LEAFKEEP_CLIENT_TOKEN_H_
#define LEAFKEEP_CLIENT_TOKEN_H_

#include <memory>

#include "client/options.h"
#include "core/status.h"

namespace grpc {
class CallCredentials;
}  // namespace grpc

namespace leafkeep::client {

// For options that have a token_file or a token_source. Fails unless that gives a token now.
absl::StatusOr<std::shared_ptr<grpc::CallCredentials>> TokenCredentials(const Options& options);

}  // namespace leafkeep::client

#endif  // LEAFKEEP_CLIENT_TOKEN_H_
