// The metrics port: plain HTTP for probes and scrapes. It reads no body, and keeps no connection.

#ifndef LEAFKEEP_SERVICE_HTTP_PAGE_SERVER_H_
#define LEAFKEEP_SERVICE_HTTP_PAGE_SERVER_H_

#include <cstddef>
#include <memory>

#include "service/http/http_server.h"
#include "service/telemetry/pages.h"

namespace leafkeep {

inline constexpr size_t kPageConnections = 192;

// `pages` must outlive it.
absl::StatusOr<std::unique_ptr<HttpServer>> StartPageServer(const Pages& pages,
                                                            const Address& address);

}  // namespace leafkeep

#endif  // LEAFKEEP_SERVICE_HTTP_PAGE_SERVER_H_
