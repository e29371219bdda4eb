#include "service/http/http_server.h"

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/detached.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/steady_timer.hpp>
#include <chrono>
#include <thread>
#include <utility>
#include <vector>

#include "base/thread.h"
#include "service/http/http_connection.h"

namespace leafkeep {
namespace {

using asio::ip::tcp;

constexpr std::chrono::milliseconds kWatchInterval(100);

class AsioServer final : public HttpServer {
 public:
  AsioServer(Options options, HttpHandler handler)
      : options_(std::move(options)), handler_(std::move(handler)) {}
  ~AsioServer() override { Stop(); }

  absl::Status Listen() {
    Address& address = options_.address;
    try {
      const auto found = tcp::resolver(context_).resolve(address.host, absl::StrCat(address.port),
                                                         tcp::resolver::passive);
      acceptor_ = tcp::acceptor(context_, found.begin()->endpoint());
      acceptor_.set_option(tcp::no_delay(true));  // Each connection inherits it.
      address.port = acceptor_.local_endpoint().port();
    } catch (const boost::system::system_error&) {
      return CannotListen(address, options_.option);
    }
    asio::co_spawn(context_, Accept(), asio::detached);
    asio::co_spawn(context_, Watch(), asio::detached);
    for (int i = 0; i < options_.threads; ++i) {
      threads_.emplace_back([this] {
        SetThreadName("lk-http");
        context_.run();
      });
    }
    return absl::OkStatus();
  }

  void Stop() override {
    table_.Close();
    shutdown(acceptor_.native_handle(), SHUT_RDWR);
    threads_.clear();
  }

  const Address& address() const override { return options_.address; }

 private:
  asio::awaitable<void> Accept() {
    while (!table_.closed()) {
      Socket socket(context_);
      const auto outcome = co_await acceptor_.async_accept(socket, asio::as_tuple);
      if (std::get<0>(outcome).failed()) {  // Such as too many open files.
        if (!table_.closed()) co_await Pause();
      } else if (table_.Add(socket.native_handle())) {
        asio::co_spawn(context_, Serve(std::move(socket)), asio::detached);
      }
    }
  }

  asio::awaitable<void> Serve(Socket socket) {
    if (options_.tls == nullptr) {
      HttpConnection connection(std::move(socket), table_, handler_);
      co_await connection.Run();
    } else {
      HttpConnection connection(
          asio::ssl::stream<Socket>(std::move(socket), options_.tls->NewConnection()), table_,
          handler_);
      co_await connection.Run();
    }
  }

  asio::awaitable<void> Watch() {
    while (table_.EndOverdue()) co_await Pause();
  }

  asio::awaitable<void> Pause() {
    asio::steady_timer timer(context_, kWatchInterval);
    co_await timer.async_wait();
  }

  Options options_;
  const HttpHandler handler_;
  ConnectionTable table_{options_.connections};
  asio::io_context context_;
  tcp::acceptor acceptor_{context_};
  std::vector<std::jthread> threads_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<HttpServer>> HttpServer::Start(const Options& options,
                                                              HttpHandler handler) {
  auto server = std::make_unique<AsioServer>(options, std::move(handler));
  RETURN_IF_ERROR(server->Listen());
  return server;
}

}  // namespace leafkeep
