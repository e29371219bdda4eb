// The certificates and keys of TLS, in PEM.

#ifndef LEAFKEEP_BASE_CERTIFICATE_H_
#define LEAFKEEP_BASE_CERTIFICATE_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/time/time.h"

namespace leafkeep {

enum class KeyPairFlaw : uint8_t {
  kBadCertificate,
  kBadKey,  // Or encrypted.
  kMismatch,
  kWeakKey,
  kExpired,
};

// What would make every handshake with this key and the chain's first certificate fail. gRPC does
// not say.
std::optional<KeyPairFlaw> FindKeyPairFlaw(std::string_view chain, std::string_view key);

// Whether there is a certificate, and none is damaged.
bool HoldsWholeCertificates(std::string_view pem);

// The first name of each kind in the first certificate. Empty where there is none.
struct CertificateNames {
  std::string uri;
  std::string dns;
  std::string common;
};
CertificateNames NamesOf(std::string_view pem);

struct CertificateLife {
  std::string name;    // Its common name, which may be empty.
  std::string serial;  // In hex.
  absl::Time start;
  absl::Time end;
};
// Of each certificate, in order.
std::vector<CertificateLife> LivesOf(std::string_view pem);

// Of the first certificate. Long ago if there is none.
absl::Time ExpiryOf(std::string_view pem);

}  // namespace leafkeep

#endif  // LEAFKEEP_BASE_CERTIFICATE_H_
