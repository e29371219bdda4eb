// The two gRPC services. proto/leafkeep/v1 says what each call does.

#ifndef LEAFKEEP_SERVICE_RPC_SERVICES_H_
#define LEAFKEEP_SERVICE_RPC_SERVICES_H_

#include <memory>

#include "service/rpc/runtime.h"

namespace leafkeep {

class Routes;

inline constexpr const char* kSigningService = "leafkeep.v1.SigningService";
inline constexpr const char* kKeyService = "leafkeep.v1.KeyService";

// `runtime` must outlive the services.
std::unique_ptr<Routes> NewSigningService(Runtime& runtime);
// KeyService comes in three parts.
std::unique_ptr<Routes> NewKeyService(Runtime& runtime);
std::unique_ptr<Routes> NewAuditService(Runtime& runtime);
std::unique_ptr<Routes> NewApprovalService(Runtime& runtime);

}  // namespace leafkeep

#endif  // LEAFKEEP_SERVICE_RPC_SERVICES_H_
