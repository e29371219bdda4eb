#include "base/address.h"

#include <arpa/inet.h>

#include "absl/strings/numbers.h"

namespace leafkeep {

absl::StatusOr<Address> Address::Parse(std::string_view text) {
  const size_t colon = text.rfind(':');
  std::string_view host = text.substr(0, colon);
  const bool bracketed = host.starts_with('[') && host.ends_with(']');
  if (bracketed) host = host.substr(1, host.size() - 2);
  int port = 0;
  if (colon == std::string_view::npos || !absl::SimpleAtoi(text.substr(colon + 1), &port) ||
      port < 0 || port > 65535 || host.find_first_of(bracketed ? "/" : ":/") != host.npos) {
    return absl::InvalidArgumentError(absl::StrCat(
        "'", text, "' is not an address. Give HOST:PORT, such as 127.0.0.1:7450 or [::1]:7450."));
  }
  return Address{host.empty() ? "0.0.0.0" : std::string(host), port};
}

bool Address::IsServer(std::string_view text) {
  const auto names_both = [](std::string_view rest) {
    const absl::StatusOr<Address> address = Parse(rest);
    return address.ok() && address->port != 0 && !rest.starts_with(':') &&
           rest.find(' ') == rest.npos;
  };
  // The name of one of gRPC's resolvers may come first.
  for (const std::string_view resolver : {"", "dns:", "ipv4:", "ipv6:"}) {
    if (text.starts_with(resolver) && names_both(text.substr(resolver.size()))) return true;
  }
  return false;
}

bool Address::IsLoopback() const {
  in_addr v4{};
  if (inet_pton(AF_INET, host.c_str(), &v4) == 1) return ntohl(v4.s_addr) >> 24 == IN_LOOPBACKNET;
  in6_addr v6{};
  if (inet_pton(AF_INET6, host.c_str(), &v6) == 1) return IN6_IS_ADDR_LOOPBACK(&v6);
  return host == "localhost";
}

std::string Address::ToString() const {
  return host.find(':') == std::string::npos ? absl::StrCat(host, ":", port)
                                             : absl::StrCat("[", host, "]:", port);
}

absl::Status CannotListen(const Address& address, std::string_view option) {
  return absl::UnavailableError(
      absl::StrCat("cannot listen on ", address.ToString(),
                   ": the port is in use, or the host is not this machine. Stop what uses it, or ",
                   "choose another with ", option, "."));
}

}  // namespace leafkeep
