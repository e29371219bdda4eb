// Where the daemon listens, and where a client finds it.

#ifndef LEAFKEEP_BASE_ADDRESS_H_
#define LEAFKEEP_BASE_ADDRESS_H_

#include <string>
#include <string_view>

#include "core/status.h"

namespace leafkeep {

struct Address {
  // HOST:PORT, with an IPv6 host in brackets. No host means every IPv4 interface.
  static absl::StatusOr<Address> Parse(std::string_view text);

  // Whether a client could connect to it: it names its host and its port.
  static bool IsServer(std::string_view text);

  // By its spelling alone: what a name resolves to can change.
  bool IsLoopback() const;
  std::string ToString() const;

  std::string host;
  int port = 0;  // 0: any free one.
};

// The error for a port that could not be bound. `option` is the one that chooses it.
absl::Status CannotListen(const Address& address, std::string_view option);

}  // namespace leafkeep

#endif  // LEAFKEEP_BASE_ADDRESS_H_
