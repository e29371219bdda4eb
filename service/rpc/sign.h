// Sign and BatchSign. A request changes thread twice: from gRPC to the ledger, and on to a signer.

#ifndef LEAFKEEP_SERVICE_RPC_SIGN_H_
#define LEAFKEEP_SERVICE_RPC_SIGN_H_

#include <string>

#include "leafkeep/v1/signing_service.pb.h"
#include "service/rpc/call.h"

namespace leafkeep {

void StartSign(Runtime& runtime, Exchange& exchange, const v1::SignRequest& request,
               v1::SignResponse& response);

void StartBatchSign(Runtime& runtime, Exchange& exchange, const v1::BatchSignRequest& request,
                    v1::BatchSignResponse& response);

// Signs with `leaf`, unless nobody waits any more: a retry will get the same leaf. CPU only.
absl::Status Release(const Call& call, const std::string& key, SpentLeaf leaf,
                     v1::SignResponse& response, bool fixed_width = false);

}  // namespace leafkeep

#endif  // LEAFKEEP_SERVICE_RPC_SIGN_H_
