// Sockets on this machine. An address is "127.0.0.1:PORT" or the path of a Unix socket.

#ifndef LEAFKEEP_TESTS_HARNESS_SOCKETS_H_
#define LEAFKEEP_TESTS_HARNESS_SOCKETS_H_

#include <string>
#include <string_view>

namespace leafkeep::harness {

// Returns a descriptor, or -1 if nothing listens there.
int Connect(const std::string& address);
// Returns a descriptor. Port 0 in `address` is replaced by the one that was picked.
int Listen(std::string& address);
// An address for a server. No other program is given its port, even while that server is down.
std::string FreeAddress();

bool SendAll(int socket, std::string_view bytes);
// Blocks for some bytes. Empty once the connection has ended.
std::string Receive(int socket);

struct HttpReply {
  int status = 0;  // 0 if there was no reply.
  std::string headers;
  std::string body;
};
HttpReply HttpGet(const std::string& address, std::string_view path);

}  // namespace leafkeep::harness

#endif  // LEAFKEEP_TESTS_HARNESS_SOCKETS_H_
