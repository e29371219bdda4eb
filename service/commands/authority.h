// A private CA for TLS, with keys on P-256.

#ifndef LEAFKEEP_SERVICE_COMMANDS_AUTHORITY_H_
#define LEAFKEEP_SERVICE_COMMANDS_AUTHORITY_H_

#include <string>
#include <vector>

#include "core/secret.h"

namespace leafkeep {

// Both in PEM.
struct KeyPair {
  std::string certificate;
  Secret key;
};

// It lasts 25 years, and may not make another CA.
KeyPair NewAuthority();

// These last two years. `authority` must be a certificate and its key. A host is a DNS name or an
// IP address.
KeyPair IssueToServer(const KeyPair& authority, const std::vector<std::string>& hosts);
KeyPair IssueToClient(const KeyPair& authority, const std::string& name);

bool IsIpAddress(const std::string& host);

}  // namespace leafkeep

#endif  // LEAFKEEP_SERVICE_COMMANDS_AUTHORITY_H_
