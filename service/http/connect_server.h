// The HTTP port. docs/api.md describes it.

#ifndef LEAFKEEP_SERVICE_HTTP_CONNECT_SERVER_H_
#define LEAFKEEP_SERVICE_HTTP_CONNECT_SERVER_H_

#include <cstddef>
#include <memory>

#include "service/access/tls.h"
#include "service/http/http_server.h"
#include "service/rpc/runtime.h"
#include "service/rpc/unary_route.h"

namespace leafkeep {

inline constexpr size_t kConnectConnections = 512;

// Without `tls`, serves plaintext. `runtime`, `tls` and the routes' services must outlive it.
absl::StatusOr<std::unique_ptr<HttpServer>> StartConnectServer(Runtime& runtime, UnaryRoutes routes,
                                                               const Address& address,
                                                               const TlsCredentials* tls);

}  // namespace leafkeep

#endif  // LEAFKEEP_SERVICE_HTTP_CONNECT_SERVER_H_
