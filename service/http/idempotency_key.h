// The header Idempotency-Key, which HTTP clients and gateways set for their own retries.

#ifndef LEAFKEEP_SERVICE_HTTP_IDEMPOTENCY_KEY_H_
#define LEAFKEEP_SERVICE_HTTP_IDEMPOTENCY_KEY_H_

#include "absl/status/status.h"
#include "service/http/http_call.h"

namespace google::protobuf {
class Message;
}  // namespace google::protobuf

namespace leafkeep {

// Makes it the id of a request that can have one. Fails if the request has another.
absl::Status ApplyIdempotencyKey(const HttpHead& head, google::protobuf::Message& request);

}  // namespace leafkeep

#endif  // LEAFKEEP_SERVICE_HTTP_IDEMPOTENCY_KEY_H_
