// A listening HTTP/1.1 port. No connection holds a thread, so slow ones keep nobody out.

#ifndef LEAFKEEP_SERVICE_HTTP_HTTP_SERVER_H_
#define LEAFKEEP_SERVICE_HTTP_HTTP_SERVER_H_

#include <cstddef>
#include <memory>
#include <string_view>

#include "base/address.h"
#include "service/access/tls.h"
#include "service/http/http_call.h"

namespace leafkeep {

class HttpServer {
 public:
  struct Options {
    Address address;
    std::string_view option;    // The one that chooses the address.
    const TlsCredentials* tls;  // Null for plaintext. It must outlive the server.
    size_t connections;
    int threads;
  };
  static absl::StatusOr<std::unique_ptr<HttpServer>> Start(const Options& options,
                                                           HttpHandler handler);

  virtual ~HttpServer() = default;  // Stops it.

  // Takes no more connections, and waits for the calls under way. The rest get only a moment.
  virtual void Stop() = 0;
  virtual const Address& address() const = 0;  // With the port that was picked.
};

}  // namespace leafkeep

#endif  // LEAFKEEP_SERVICE_HTTP_HTTP_SERVER_H_
