// A listening HTTP/1.1 port.

#ifndef LEAFKEEP_SERVICE_HTTP_HTTP_SERVER_H_
#define LEAFKEEP_SERVICE_HTTP_HTTP_SERVER_H_

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <thread>

#include "absl/time/time.h"
#include "base/address.h"
#include "service/telemetry/pages.h"

namespace httplib {
class Server;
}  // namespace httplib

namespace leafkeep {

class HttpServer {
 public:
  struct Limits {
    size_t threads;  // A connection holds one.
    size_t waiting;  // Connections beyond those. Any more are closed.
    absl::Duration silence;
  };

  // Runs `server`, whose handlers are set. `option` is the one that chooses the address.
  static absl::StatusOr<std::unique_ptr<HttpServer>> Start(std::unique_ptr<httplib::Server> server,
                                                           const Address& address,
                                                           std::string_view option, Limits limits);

  // Plain HTTP for probes and scrapes. It takes GET and HEAD, and reads no request body. The
  // handler is called on the server's threads, several at once.
  using Handler = std::function<Page(std::string_view path)>;
  static absl::StatusOr<std::unique_ptr<HttpServer>> Start(const Address& address, Handler handler);

  ~HttpServer();  // Waits for the requests under way.

  const Address& address() const { return address_; }  // With the port that was picked.

 private:
  HttpServer(std::unique_ptr<httplib::Server> server, Address address);

  const std::unique_ptr<httplib::Server> server_;
  const Address address_;
  std::jthread listener_;
};

}  // namespace leafkeep

#endif  // LEAFKEEP_SERVICE_HTTP_HTTP_SERVER_H_
