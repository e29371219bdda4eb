// From gRPC's errors to ours.

#ifndef LEAFKEEP_CLIENT_GRPC_STATUS_H_
#define LEAFKEEP_CLIENT_GRPC_STATUS_H_

#include <string>
#include <string_view>

#include "client/errors.h"
#include "leafkeep/v1/signing_service.pb.h"

namespace grpc {
class Status;
}  // namespace grpc

namespace leafkeep::client {

// With the reason that the daemon gave in its ErrorInfo, or in an item of a batch.
absl::Status FromGrpc(const grpc::Status& status);
absl::Status FromBatchItem(const v1::BatchSignResponse::Error& error);

// Guesses why a connection could not be made, which gRPC tells only in words. A wrong guess costs
// good advice and some waiting: whether a request was sent is known without it.
ConnectionFailure Diagnose(const std::string& server, bool plaintext, std::string_view words);

}  // namespace leafkeep::client

#endif  // LEAFKEEP_CLIENT_GRPC_STATUS_H_
