// The two services as gRPC serves them. Each request arrives as bytes, so that it can be counted
// before it is parsed.

#ifndef LEAFKEEP_SERVICE_RPC_GRPC_SERVICES_H_
#define LEAFKEEP_SERVICE_RPC_GRPC_SERVICES_H_

#include <memory>
#include <vector>

#include "grpcpp/impl/service_type.h"
#include "service/rpc/sign_stream.h"
#include "service/rpc/unary_route.h"

namespace leafkeep {

// The arguments must outlive the result.
std::vector<std::unique_ptr<grpc::Service>> NewGrpcServices(Runtime& runtime,
                                                            const UnaryRoutes& routes,
                                                            Streams& streams);

}  // namespace leafkeep

#endif  // LEAFKEEP_SERVICE_RPC_GRPC_SERVICES_H_
