// An OIDC issuer, made of OpenSSL's command line.

#ifndef LEAFKEEP_TESTS_ACCESS_ISSUER_H_
#define LEAFKEEP_TESTS_ACCESS_ISSUER_H_

#include <optional>
#include <string>

#include "tests/harness/authority.h"

namespace leafkeep::harness {

std::string Base64Url(std::string_view bytes);

class IssuerKey {
 public:
  // Takes RS256, PS256, ES256, EdDSA or Ed25519. Without an `id`, neither it nor its tokens have
  // one.
  IssuerKey(std::string id, std::string algorithm, int rsa_bits = 2048);

  const std::string& jwk() const { return jwk_; }
  std::string public_pem() const;
  std::string Sign(const std::string& payload) const;

 private:
  TempDir folder_;
  const std::string file_ = folder_ / "key";
  std::string id_;
  std::string algorithm_;
  std::string jwk_;
};

// Serves a discovery document and a key set over HTTPS.
class IssuerSite {
 public:
  IssuerSite();

  std::string url() const { return "https://" + address_; }
  std::string ca_file() const { return authority_.certificate(); }
  std::string jwks_file() const { return folder_ / "keys"; }

  void Publish(const Strings& jwks) const;
  void PublishText(const std::string& text) const;
  void Start();
  void Stop() { server_.reset(); }

 private:
  Authority authority_;
  TempDir folder_;
  const std::string address_ = FreeAddress();
  std::optional<Process> server_;
};

}  // namespace leafkeep::harness

#endif  // LEAFKEEP_TESTS_ACCESS_ISSUER_H_
