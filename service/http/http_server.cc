#include "service/http/http_server.h"

#include <utility>

#include "base/thread.h"
#include "service/http/httplib_setup.h"

namespace leafkeep {
namespace {

constexpr HttpServer::Limits kProbeLimits = {
    .threads = 64, .waiting = 128, .silence = absl::Seconds(2)};
constexpr time_t kWriteSeconds = 5;

void Configure(httplib::Server& server, HttpServer::Limits limits) {
  // All from the start: a pool that grows misses a burst, and probes then queue behind it.
  server.new_task_queue = [limits] {
    return new httplib::ThreadPool(limits.threads, limits.threads, limits.waiting);
  };
  // One request for each connection. That frees its thread. And after headers that it cannot parse,
  // the library would read on, and take a body that a web page wrote for a second request.
  server.set_keep_alive_max_count(1);
  server.set_keep_alive_timeout(absl::ToInt64Seconds(limits.silence));
  server.set_read_timeout(absl::ToInt64Seconds(limits.silence));
  server.set_write_timeout(kWriteSeconds);
  server.set_tcp_nodelay(true);
  // The default, SO_REUSEPORT, would let two daemons share a port unnoticed.
  server.set_socket_options(
      [](socket_t socket) { httplib::set_socket_opt(socket, SOL_SOCKET, SO_REUSEADDR, 1); });
}

}  // namespace

absl::StatusOr<std::unique_ptr<HttpServer>> HttpServer::Start(
    std::unique_ptr<httplib::Server> server, const Address& address, std::string_view option,
    Limits limits) {
  Configure(*server, limits);
  Address bound = address;
  if (address.port == 0) {
    bound.port = server->bind_to_any_port(address.host);
  } else if (!server->bind_to_port(address.host, address.port)) {
    bound.port = -1;
  }
  if (bound.port < 0) return CannotListen(address, option);
  return std::unique_ptr<HttpServer>(new HttpServer(std::move(server), std::move(bound)));
}

absl::StatusOr<std::unique_ptr<HttpServer>> HttpServer::Start(const Address& address,
                                                              Handler handler) {
  auto server = std::make_unique<httplib::Server>();
  server->set_payload_max_length(0);
  server->set_default_headers({
      {"Allow", "GET, HEAD"},
      {"Cache-Control", "no-store"},
      {"Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'"},
      {"X-Content-Type-Options", "nosniff"},
  });
  server->set_pre_routing_handler(
      [handler = std::move(handler)](const httplib::Request& request, httplib::Response& response) {
        Page page = request.method == "GET" || request.method == "HEAD"
                        ? handler(request.path)
                        : Page{405, "This port is read-only.\n"};
        response.status = page.status;
        response.set_content(std::move(page.body), page.content_type);
        return httplib::Server::HandlerResponse::Handled;
      });
  return Start(std::move(server), address, "--metrics-listen", kProbeLimits);
}

HttpServer::HttpServer(std::unique_ptr<httplib::Server> server, Address address)
    : server_(std::move(server)), address_(std::move(address)), listener_([this] {
        SetThreadName("lk-http");
        server_->listen_after_bind();
      }) {
  server_->wait_until_ready();  // Before that, stop() would do nothing.
}

HttpServer::~HttpServer() { server_->stop(); }

}  // namespace leafkeep
