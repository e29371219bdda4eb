#include "client/plugin/frames.h"

#include <sys/socket.h>

#include <array>
#include <cerrno>
#include <cstdint>
#include <cstring>

namespace leafkeep::plugin {
namespace {

constexpr uint32_t kMaxFields = 1 << 20;

// Repeats `move`, which is like send or recv, until all has passed.
template <typename Byte>
bool MoveAll(Byte* data, size_t size, auto move) {
  while (size > 0) {
    const ssize_t moved = move(data, size);
    if (moved < 0 && errno == EINTR) continue;
    if (moved <= 0) return false;
    data += moved;
    size -= moved;
  }
  return true;
}

bool Send(int socket, const void* data, size_t size) {
  return MoveAll(static_cast<const char*>(data), size,
                 [=](const char* at, size_t left) { return send(socket, at, left, MSG_NOSIGNAL); });
}

bool Receive(int socket, void* data, size_t size) {
  return MoveAll(static_cast<char*>(data), size,
                 [=](char* at, size_t left) { return recv(socket, at, left, 0); });
}

// One byte, with room for a descriptor beside it.
struct Packet {
  char byte = 0;
  iovec data = {&byte, 1};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> room = {};
  msghdr header = {
      .msg_iov = &data, .msg_iovlen = 1, .msg_control = room.data(), .msg_controllen = room.size()};
};

}  // namespace

bool SendFrame(int socket, std::span<const std::string_view> fields) {
  const auto count = static_cast<uint32_t>(fields.size());
  bool sent = Send(socket, &count, sizeof count);
  for (const std::string_view field : fields) {
    const auto size = static_cast<uint32_t>(field.size());
    sent = sent && Send(socket, &size, sizeof size) && Send(socket, field.data(), size);
  }
  return sent;
}

std::optional<std::vector<std::string>> ReceiveFrame(int socket) {
  uint32_t count = 0;
  if (!Receive(socket, &count, sizeof count) || count > kMaxFields) return std::nullopt;
  std::vector<std::string> fields(count);
  for (std::string& field : fields) {
    uint32_t size = 0;
    if (!Receive(socket, &size, sizeof size) || size > kMaxHeldMessage) return std::nullopt;
    field.resize(size);
    if (!Receive(socket, field.data(), size)) return std::nullopt;
  }
  return fields;
}

bool SendSocket(int control, int socket) {
  Packet packet;
  cmsghdr* rights = CMSG_FIRSTHDR(&packet.header);
  *rights = {
      .cmsg_len = CMSG_LEN(sizeof socket), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
  std::memcpy(CMSG_DATA(rights), &socket, sizeof socket);
  return MoveAll(&packet.byte, 1,
                 [&](char*, size_t) { return sendmsg(control, &packet.header, MSG_NOSIGNAL); });
}

int ReceiveSocket(int control) {
  Packet packet;
  if (!MoveAll(&packet.byte, 1,
               [&](char*, size_t) { return recvmsg(control, &packet.header, MSG_CMSG_CLOEXEC); }))
    return -1;
  const cmsghdr* rights = CMSG_FIRSTHDR(&packet.header);
  int socket = -1;
  if (rights != nullptr && rights->cmsg_type == SCM_RIGHTS)
    std::memcpy(&socket, CMSG_DATA(rights), sizeof socket);
  return socket;
}

}  // namespace leafkeep::plugin
