// The guard sees each gRPC call before gRPC looks for its handler. Its refusals have no ErrorInfo.
//
// Once the daemon is stopping it refuses them all, since gRPC itself would end them with a bare
// CANCELLED, which clients do not repeat. Where tokens are allowed, the handshake lets anyone in.
// It then also guards the services that never meet Call: health and reflection.

#ifndef LEAFKEEP_SERVICE_RPC_GUARD_H_
#define LEAFKEEP_SERVICE_RPC_GUARD_H_

#include <memory>

#include "service/access/tls.h"
#include "service/rpc/runtime.h"

namespace leafkeep {

// Without `tls`, for plaintext.
std::shared_ptr<grpc::ServerCredentials> GuardedCredentials(Runtime& runtime,
                                                            const TlsCredentials* tls);

}  // namespace leafkeep

#endif  // LEAFKEEP_SERVICE_RPC_GUARD_H_
