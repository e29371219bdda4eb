#include "service/access/tls.h"

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "base/armor.h"
#include "base/certificate.h"
#include "grpcpp/security/auth_context.h"
#include "grpcpp/security/server_credentials.h"
#include "grpcpp/security/tls_certificate_provider.h"

namespace leafkeep {
namespace {

constexpr size_t kMaxCallerSize = 1024;
constexpr size_t kCachedCertificates = 256;

absl::Status CheckCertificates(std::string_view pem, std::string_view option) {
  if (HoldsWholeCertificates(pem)) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat(option, " must hold one or more whole certificates in PEM."));
}

std::string_view AdviceOn(KeyPairFlaw flaw) {
  switch (flaw) {
    case KeyPairFlaw::kBadCertificate:
      break;
    case KeyPairFlaw::kBadKey:
      return "--tls-key must hold a private key in PEM, not encrypted.";
    case KeyPairFlaw::kMismatch:
      return "--tls-key is not the key of the first certificate in --tls-cert.";
    case KeyPairFlaw::kWeakKey:
      return "--tls-key is too weak. Use P-256, or RSA of 2048 bits.";
    case KeyPairFlaw::kExpired:
      return "the certificate in --tls-cert has expired. Renew it.";
  }
  return "the certificate in --tls-cert is damaged.";
}

// RFC 3986: a letter, then letters, digits, "+", "-" and ".", and a colon.
bool HasScheme(std::string_view name) {
  const auto in_scheme = [](char c) {
    return absl::ascii_isalnum(c) || c == '+' || c == '-' || c == '.';
  };
  const auto end = std::ranges::find_if_not(name, in_scheme);
  return (absl::ascii_isalpha(name.front()) && end != name.end() && *end == ':') ||
         name.find("://") != std::string_view::npos;
}

// Parsing a certificate takes longer than signing.
absl::Time CachedExpiryOf(std::string_view pem) {
  thread_local std::map<std::string, absl::Time, std::less<>> known;
  if (const auto found = known.find(pem); found != known.end()) return found->second;
  if (known.size() == kCachedCertificates) known.erase(known.begin());
  return known[std::string(pem)] = ExpiryOf(pem);
}

std::string_view Text(const Secret& secret) { return AsText(secret.view()); }

}  // namespace

TlsCredentials::TlsCredentials()
    : provider_(std::make_shared<grpc::experimental::InMemoryCertificateProvider>()) {}

absl::Status TlsCredentials::Update(std::string_view certificate, std::string_view key,
                                    std::string_view client_ca) {
  ASSIGN_OR_RETURN(const Secret chain, DecodeText(AsView(certificate), "the PEM file --tls-cert"));
  ASSIGN_OR_RETURN(const Secret key_pem, DecodeText(AsView(key), "the PEM file --tls-key"));
  ASSIGN_OR_RETURN(const Secret roots, DecodeText(AsView(client_ca), "the PEM file --client-ca"));
  RETURN_IF_ERROR(CheckCertificates(Text(chain), "--tls-cert"));
  if (const std::optional<KeyPairFlaw> flaw = FindKeyPairFlaw(Text(chain), Text(key_pem))) {
    return absl::InvalidArgumentError(AdviceOn(*flaw));
  }
  RETURN_IF_ERROR(CheckCertificates(Text(roots), "--client-ca"));

  RETURN_IF_ERROR(provider_->UpdateRoot(std::string(Text(roots))));
  return provider_->UpdateIdentityKeyCertPair(
      std::vector<grpc::experimental::IdentityKeyOrSignerCertPair>{
          {std::string(Text(key_pem)), std::string(Text(chain))}});
}

std::shared_ptr<grpc::ServerCredentials> TlsCredentials::ForServer() const {
  auto options = grpc::experimental::TlsServerCredentialsOptions::Create(provider_);
  LK_CHECK(options.ok());
  options->set_root_certificate_provider(provider_);
  options->set_cert_request_type(GRPC_SSL_REQUEST_AND_REQUIRE_CLIENT_CERTIFICATE_AND_VERIFY);
  return grpc::experimental::TlsServerCredentials(*options);
}

absl::StatusOr<std::string> CallerOf(const grpc::AuthContext& peer) {
  for (const auto& [property, is_uri] :
       {std::pair(GRPC_PEER_URI_PROPERTY_NAME, true), std::pair(GRPC_PEER_DNS_PROPERTY_NAME, false),
        std::pair(GRPC_X509_CN_PROPERTY_NAME, false)}) {
    const std::vector<grpc::string_ref> names = peer.FindPropertyValues(property);
    if (names.empty() || names[0].empty()) continue;
    std::string name(names[0].data(), names[0].size());
    // A CA that vets URI names may let a requester choose its common name.
    if (name.size() > kMaxCallerSize || (!is_uri && HasScheme(name))) break;
    return name;
  }
  return Error(Reason::kNoIdentity,
               "the client certificate names nobody. Use one with a URI name, a DNS name or a "
               "common name that is not a URI, of at most 1,024 bytes.");
}

absl::Status CheckNotExpired(const grpc::AuthContext& peer, absl::Time now) {
  const std::vector<grpc::string_ref> pem =
      peer.FindPropertyValues(GRPC_X509_PEM_CERT_PROPERTY_NAME);
  if (!pem.empty() && now <= CachedExpiryOf({pem[0].data(), pem[0].size()})) {
    return absl::OkStatus();
  }
  return Error(Reason::kNoIdentity,
               "the client certificate has expired. Renew it, and connect again.");
}

}  // namespace leafkeep
