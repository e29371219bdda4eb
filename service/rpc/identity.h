// Turns what a caller has shown into its name.

#ifndef LEAFKEEP_SERVICE_RPC_IDENTITY_H_
#define LEAFKEEP_SERVICE_RPC_IDENTITY_H_

#include "service/rpc/exchange.h"
#include "service/rpc/runtime.h"

namespace leafkeep {

absl::StatusOr<Caller> Identify(const Runtime& runtime, const Policy& policy,
                                const Credentials& credentials);

// For what needs no particular right. A certificate is enough, since the operator chose its CA.
// Some issuers give a token to anyone, so the policy must give that some right.
absl::Status CheckAcquainted(const Policy& policy, const Caller& caller);

}  // namespace leafkeep

#endif  // LEAFKEEP_SERVICE_RPC_IDENTITY_H_
