// Verify, against a held key or one that the request brings.

#ifndef LEAFKEEP_SERVICE_RPC_VERIFY_H_
#define LEAFKEEP_SERVICE_RPC_VERIFY_H_

#include "leafkeep/v1/signing_service.pb.h"
#include "service/rpc/call.h"

namespace leafkeep {

void StartVerify(Runtime& runtime, Exchange& exchange, const v1::VerifyRequest& request,
                 v1::VerifyResponse& response);

}  // namespace leafkeep

#endif  // LEAFKEEP_SERVICE_RPC_VERIFY_H_
