// One connection's life: the handshake, and then request after request.

#ifndef LEAFKEEP_SERVICE_HTTP_HTTP_CONNECTION_H_
#define LEAFKEEP_SERVICE_HTTP_HTTP_CONNECTION_H_

#include <boost/asio/as_tuple.hpp>
#include <boost/asio/awaitable.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/ssl/stream.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>

#include "absl/strings/match.h"
#include "service/access/tls.h"
#include "service/http/connection_table.h"
#include "service/http/request_parser.h"
#include "service/http/wiping_allocator.h"

namespace leafkeep {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using Socket = asio::ip::tcp::socket;

// `Stream` is a Socket, or TLS over one. It waits for one thing at a time, so it needs no lock, and
// has no timer: the table ends what takes too long.
template <typename Stream>
class HttpConnection {
 public:
  // The socket is in `table`, and this takes it out.
  HttpConnection(Stream stream, ConnectionTable& table, const HttpHandler& handler)
      : stream_(std::move(stream)), table_(table), handler_(handler) {}
  HttpConnection(const HttpConnection&) = delete;
  HttpConnection& operator=(const HttpConnection&) = delete;
  ~HttpConnection() { table_.Remove(socket_.native_handle()); }

  asio::awaitable<void> Run() {
    if constexpr (kIsTls) {
      if (Failed(co_await stream_.async_handshake(Stream::server, asio::as_tuple))) co_return;
      certificate_ = PeerCertificateOf(stream_.native_handle());
    }
    Enter(Stage::kFirstHead);
    while (co_await ServeOne()) {
      Enter(Stage::kIdle);
      if (buffer_.size() == 0 && !co_await AwaitRequest()) break;
      Enter(Stage::kLaterHead);
    }
    co_await Part();
  }

 private:
  using Stage = ConnectionTable::Stage;
  using Buffer = boost::beast::basic_flat_buffer<WipingAllocator<char>>;

  static constexpr bool kIsTls = !std::is_same_v<Stream, Socket>;
  static constexpr size_t kSmallRead = 2048;
  // As on the gRPC port: a certificate is checked against the CAs only in the handshake.
  static constexpr absl::Duration kLongestLife = absl::Minutes(10);

  static bool Failed(const auto& outcome) { return std::get<0>(outcome).failed(); }
  static Socket& SocketOf(Socket& socket) { return socket; }
  static Socket& SocketOf(asio::ssl::stream<Socket>& tls) { return tls.next_layer(); }

  void Enter(Stage stage) { table_.Enter(socket_.native_handle(), stage); }

  // Says whether the connection is kept.
  asio::awaitable<bool> ServeOne() {
    HttpHead head{.socket = socket_.native_handle(), .certificate = certificate_};
    RequestParser parser(head);
    const auto [error, size] =
        co_await http::async_read_header(stream_, buffer_, parser, asio::as_tuple);
    if (error && !parser.got_some()) co_return false;
    if (error) {
      const bool too_long =
          error == http::error::header_limit || error == http::error::buffer_overflow;
      head.flaw = too_long ? 431 : 400;
    }

    const std::unique_ptr<HttpCall> call = handler_(head);
    if (!error && call->WantsBody()) co_await ReadBody(head, parser, *call);
    const bool whole = !error && parser.is_done();
    Enter(Stage::kWork);
    co_await Perform(*call, whole);

    HttpAnswer answer = call->TakeAnswer();
    const bool keep = answer.trusted && whole && parser.keep_alive() &&
                      made_.Elapsed() < kLongestLife && !table_.closed();
    Enter(answer.trusted ? Stage::kReply : Stage::kParting);
    const bool written = co_await Write(std::move(answer), head, parser.version(), keep);
    co_return keep&& written;
  }

  asio::awaitable<void> ReadBody(const HttpHead& head, RequestParser& parser, HttpCall& call) {
    Enter(Stage::kUpload);
    parser.SendBodyTo(call);
    if (parser.version() > 10 && absl::EqualsIgnoreCase(head.Get("Expect"), "100-continue")) {
      const http::response<http::string_body> go_on(http::status::continue_, parser.version());
      co_await http::async_write(stream_, go_on, asio::as_tuple);
    }
    if (head.length.value_or(UINT64_MAX) > buffer_.capacity()) buffer_.reserve(kMaxHeadersSize);
    while (!parser.is_done() && call.WantsBody()) {
      if (Failed(co_await http::async_read_some(stream_, buffer_, parser, asio::as_tuple))) break;
    }
  }

  asio::awaitable<void> Perform(HttpCall& call, bool whole) {
    const auto start = [&call, whole](auto resume) {
      call.Start(whole, [resume = std::move(resume)]() mutable { asio::post(std::move(resume)); });
    };
    co_await asio::async_initiate<const asio::deferred_t, void()>(start, asio::deferred);
  }

  asio::awaitable<bool> Write(HttpAnswer answer, const HttpHead& head, unsigned version,
                              bool keep) {
    http::response<http::string_body> response;
    response.version(version);
    response.result(answer.status);
    response.set(http::field::cache_control, "no-store");
    response.set("X-Content-Type-Options", "nosniff");
    for (const auto& [name, value] : answer.headers) response.set(name, value);
    response.keep_alive(keep);
    response.content_length(answer.body.size());
    if (head.method != "HEAD") response.body() = std::move(answer.body);
    co_return !Failed(co_await http::async_write(stream_, response, asio::as_tuple));
  }

  asio::awaitable<bool> AwaitRequest() {
    buffer_.shrink_to_fit();  // This wipes the last one.
    const auto [error, size] =
        co_await stream_.async_read_some(buffer_.prepare(kSmallRead), asio::as_tuple);
    buffer_.commit(size);
    co_return !error;
  }

  // Closing a socket that has unread bytes resets it, and a caller who is still sending would then
  // never see why it was refused.
  asio::awaitable<void> Part() {
    Enter(Stage::kParting);
    if constexpr (kIsTls) {  // Says farewell, and does not wait for the peer's.
      SSL_set_shutdown(stream_.native_handle(), SSL_RECEIVED_SHUTDOWN);
      co_await stream_.async_shutdown(asio::as_tuple);
    }
    shutdown(socket_.native_handle(), SHUT_WR);
    buffer_.clear();
    const auto ignored = buffer_.prepare(8 * kSmallRead);
    while (!Failed(co_await socket_.async_read_some(ignored, asio::as_tuple))) {
    }
  }

  Stream stream_;
  Socket& socket_ = SocketOf(stream_);
  ConnectionTable& table_;
  const HttpHandler& handler_;
  const Instant made_ = Instant::Now();
  std::string certificate_;
  Buffer buffer_{2 * kMaxHeadersSize};
};

}  // namespace leafkeep

#endif  // LEAFKEEP_SERVICE_HTTP_HTTP_CONNECTION_H_
