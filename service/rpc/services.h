// The two gRPC services. proto/leafkeep/v1 says what each call does.

#ifndef LEAFKEEP_SERVICE_RPC_SERVICES_H_
#define LEAFKEEP_SERVICE_RPC_SERVICES_H_

#include <memory>

#include "service/rpc/runtime.h"

namespace grpc {
class Service;
}  // namespace grpc

namespace leafkeep {

class Streams;

// The arguments must outlive the services.
std::unique_ptr<grpc::Service> NewSigningService(Runtime& runtime, Streams& streams);
std::unique_ptr<grpc::Service> NewKeyService(Runtime& runtime);

}  // namespace leafkeep

#endif  // LEAFKEEP_SERVICE_RPC_SERVICES_H_
