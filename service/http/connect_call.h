// One call on the HTTP port: its caller's rights first, then its body, and then the handler.

#ifndef LEAFKEEP_SERVICE_HTTP_CONNECT_CALL_H_
#define LEAFKEEP_SERVICE_HTTP_CONNECT_CALL_H_

#include <memory>

#include "service/http/codec.h"
#include "service/http/http_call.h"
#include "service/rpc/runtime.h"
#include "service/rpc/unary_route.h"

namespace leafkeep {

// What a head asks for.
struct ConnectRequest {
  const UnaryRoute& route;
  Codec codec;
  bool gzip;
  Instant deadline;
};

std::unique_ptr<HttpCall> NewConnectCall(Runtime& runtime, const HttpHead& head,
                                         const ConnectRequest& request);

HttpAnswer RefusalOf(const grpc::Status& error);

}  // namespace leafkeep

#endif  // LEAFKEEP_SERVICE_HTTP_CONNECT_CALL_H_
