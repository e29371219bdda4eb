// Fetches an issuer's keys as OpenID Connect Discovery 1.0 describes.

#ifndef LEAFKEEP_SERVICE_TOKENS_DISCOVERY_H_
#define LEAFKEEP_SERVICE_TOKENS_DISCOVERY_H_

#include <stop_token>

#include "core/bytes.h"
#include "service/access/policy.h"

namespace leafkeep {

// The JWK Set that the issuer's discovery document names. It blocks for up to 10 s, or until
// `stop`.
absl::StatusOr<Bytes> DiscoverKeys(const Issuer& issuer, const std::stop_token& stop);

}  // namespace leafkeep

#endif  // LEAFKEEP_SERVICE_TOKENS_DISCOVERY_H_
