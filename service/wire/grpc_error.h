// An error as it goes to a caller.

#ifndef LEAFKEEP_SERVICE_WIRE_GRPC_ERROR_H_
#define LEAFKEEP_SERVICE_WIRE_GRPC_ERROR_H_

#include <grpcpp/support/status.h>

#include "core/status.h"

namespace leafkeep {

// Its details are a google.rpc.Status with one ErrorInfo, which has the reason.
grpc::Status ToGrpc(const absl::Status& error);

}  // namespace leafkeep

#endif  // LEAFKEEP_SERVICE_WIRE_GRPC_ERROR_H_
