// What a plug-in and `leafkeep helper` say to each other.
//
// The helper's standard input is a socket of packets. For each call, the plug-in sends one end of a
// new pair of sockets down it, and on the other writes one frame and reads one. So calls need no
// lock and no numbering, and one that waits holds up no other.
//
//   request, after kProtocol                                  reply, after its reason and its
//   message "list"                                                    name... "open" name version
//   version set family key signature_size "remaining" name version count, or "" if there is no
//   limit "sign" name version id form context prehash message       signature "verify" set key
//   signature form context prehash message   "valid", or ""
//
// A form is "fixed" for ECDSA's fixed width, or else empty. Only "verify" needs no daemon.
// A reason is empty after a success. Numbers are decimal. Keys and signatures are as under their
// standard identifier, where LMS is HSS.

#ifndef LEAFKEEP_CLIENT_PLUGIN_FRAMES_H_
#define LEAFKEEP_CLIENT_PLUGIN_FRAMES_H_

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace leafkeep::plugin {

inline constexpr std::string_view kProtocol = "leafkeep helper 2";

// Of a message that is signed or verified. It is held in memory.
inline constexpr size_t kMaxHeldMessage = size_t{1} << 30;

// None of these raises SIGPIPE. Each fails if the other side has gone.

// A count, and then each field after its length. Both are 32 bits, in this machine's byte order.
bool SendFrame(int socket, std::span<const std::string_view> fields);
std::optional<std::vector<std::string>> ReceiveFrame(int socket);

bool SendSocket(int control, int socket);
// Returns -1 on failure.
int ReceiveSocket(int control);

}  // namespace leafkeep::plugin

#endif  // LEAFKEEP_CLIENT_PLUGIN_FRAMES_H_
