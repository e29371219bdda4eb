#include "tests/harness/sockets.h"

#include <netinet/in.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <deque>
#include <mutex>

#include "absl/strings/numbers.h"
#include "absl/strings/strip.h"
#include "tests/harness/process.h"

namespace leafkeep::harness {
namespace {

constexpr std::string_view kLoopback = "127.0.0.1:";
constexpr size_t kMostReserved = 128;  // Each takes a descriptor.

struct Endpoint {
  explicit Endpoint(std::string_view address) {
    uint16_t port = 0;
    if (address.starts_with('/') && address.size() < sizeof local.sun_path) {
      local.sun_family = AF_UNIX;
      address.copy(local.sun_path, address.size());
    } else if (absl::ConsumePrefix(&address, kLoopback) && absl::SimpleAtoi(address, &port)) {
      inet = {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    } else {
      Fail(absl::StrCat("not a local address: ", address));
    }
  }
  int NewSocket() const { return socket(any.sa_family, SOCK_STREAM | SOCK_CLOEXEC, 0); }

  union {
    sockaddr_un local = {};
    sockaddr_in inet;
    sockaddr any;
  };
  socklen_t size = sizeof local;
};

}  // namespace

int Connect(const std::string& address) {
  const Endpoint endpoint(address);
  const int socket = endpoint.NewSocket();
  if (connect(socket, &endpoint.any, endpoint.size) == 0) return socket;
  close(socket);
  return -1;
}

int Listen(std::string& address) {
  Endpoint endpoint(address);
  const int socket = endpoint.NewSocket();
  if (bind(socket, &endpoint.any, endpoint.size) != 0 || listen(socket, SOMAXCONN) != 0 ||
      getsockname(socket, &endpoint.any, &endpoint.size) != 0) {
    Fail(absl::StrCat("cannot listen at ", address));
  }
  if (endpoint.any.sa_family == AF_INET) {
    address = absl::StrCat(kLoopback, ntohs(endpoint.inet.sin_port));
  }
  return socket;
}

std::string FreeAddress() {
  // Linux never picks a port to which a socket is bound, but lets a server that names the port
  // share it with one that does not listen, if both set SO_REUSEADDR.
  Endpoint endpoint(absl::StrCat(kLoopback, 0));
  const int socket = endpoint.NewSocket();
  const int on = 1;
  if (setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) != 0 ||
      bind(socket, &endpoint.any, endpoint.size) != 0 ||
      getsockname(socket, &endpoint.any, &endpoint.size) != 0) {
    Fail("cannot reserve a port");
  }
  static std::mutex mutex;
  static std::deque<int> reserved;
  const std::scoped_lock lock(mutex);
  reserved.push_back(socket);
  if (reserved.size() > kMostReserved) {
    close(reserved.front());
    reserved.pop_front();
  }
  return absl::StrCat(kLoopback, ntohs(endpoint.inet.sin_port));
}

bool SendAll(int socket, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t sent = TEMP_FAILURE_RETRY(send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL));
    if (sent <= 0) return false;
    bytes.remove_prefix(sent);
  }
  return true;
}

std::string Receive(int socket) {
  char buffer[1 << 16];
  const ssize_t size = TEMP_FAILURE_RETRY(recv(socket, buffer, sizeof buffer, 0));
  return {buffer, size > 0 ? static_cast<size_t>(size) : 0};
}

HttpReply HttpGet(const std::string& address, std::string_view path) {
  const int socket = Connect(address);
  if (socket < 0) return {};
  const timeval patience = absl::ToTimeval(kPatience);
  setsockopt(socket, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
  SendAll(socket, absl::StrCat("GET ", path, " HTTP/1.0\r\nHost: ", address, "\r\n\r\n"));
  std::string text;
  for (std::string piece; !(piece = Receive(socket)).empty();) text += piece;
  close(socket);

  HttpReply reply;
  const size_t blank_line = text.find("\r\n\r\n");
  if (blank_line == std::string::npos ||
      !absl::SimpleAtoi(text.substr(text.find(' ') + 1, 3), &reply.status)) {
    return {};
  }
  reply.headers = text.substr(0, blank_line);
  reply.body = text.substr(blank_line + 4);
  return reply;
}

}  // namespace leafkeep::harness
