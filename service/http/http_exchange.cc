#include "service/http/http_exchange.h"

#include <openssl/ssl.h>
#include <poll.h>

#include <chrono>
#include <utility>

#include "service/access/tls.h"
#include "service/http/httplib_setup.h"

namespace leafkeep {
namespace {

constexpr std::chrono::milliseconds kWatchInterval(100);

const SSL* TlsOf(const httplib::Request& request) { return static_cast<const SSL*>(request.ssl); }

}  // namespace

HttpExchange::HttpExchange(const httplib::Request& request, Instant deadline,
                           const std::atomic<bool>& out_of_time)
    : request_(request),
      certificate_(request.ssl == nullptr ? "" : PeerCertificateOf(TlsOf(request))),
      deadline_(deadline),
      out_of_time_(out_of_time) {}

Credentials HttpExchange::credentials() const {
  Credentials credentials{.certificate = certificate_};
  for (auto [header, end] = request_.headers.equal_range("Authorization"); header != end;
       ++header) {
    credentials.authorization.emplace_back(header->second);
  }
  return credentials;
}

void HttpExchange::Reply(const grpc::Status& status) {
  // This object may be gone before set_value returns.
  std::promise<grpc::Status>(std::move(promise_)).set_value(status);
}

grpc::Status HttpExchange::AwaitReply() {
  while (reply_.wait_for(kWatchInterval) != std::future_status::ready) left_ = left_ || HasLeft();
  return reply_.get();
}

bool HttpExchange::HasLeft() const {
  if (request_.ssl == nullptr) return request_.is_connection_closed();
  // The library would take TLS's own farewell for data.
  pollfd socket = {.fd = SSL_get_fd(TlsOf(request_)), .events = POLLRDHUP};
  return poll(&socket, 1, 0) > 0;
}

}  // namespace leafkeep
