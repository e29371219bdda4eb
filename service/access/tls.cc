#include "service/access/tls.h"

#include <openssl/err.h>
#include <openssl/pem.h>

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/ascii.h"
#include "base/armor.h"
#include "grpcpp/security/auth_context.h"
#include "grpcpp/security/server_credentials.h"
#include "grpcpp/security/tls_certificate_provider.h"

namespace leafkeep {
namespace {

constexpr size_t kMaxCallerSize = 1024;
constexpr size_t kCachedCertificates = 256;
constexpr int kMinSecurityBits = 112;  // Below this, OpenSSL refuses the key at each handshake.

using Certificate = std::unique_ptr<X509, decltype(&X509_free)>;

std::unique_ptr<BIO, decltype(&BIO_free)> ReaderOf(View text) {
  return {BIO_new_mem_buf(text.data(), static_cast<int>(text.size())), BIO_free};
}

// Without this, OpenSSL would ask the terminal for the password of an encrypted block.
int NoPassword(char* /*buffer*/, int /*size*/, int /*writing*/, void* /*data*/) { return -1; }

// Returns the first, if there is one and all are whole.
absl::StatusOr<Certificate> ParseCertificates(const Secret& pem, std::string_view option) {
  const auto reader = ReaderOf(pem.view());
  const auto next = [&reader] {
    return Certificate(PEM_read_bio_X509(reader.get(), nullptr, NoPassword, nullptr), X509_free);
  };
  Certificate first = next();
  while (first != nullptr && next() != nullptr) {
  }
  if (first == nullptr || ERR_GET_REASON(ERR_peek_last_error()) != PEM_R_NO_START_LINE) {
    return absl::InvalidArgumentError(
        absl::StrCat(option, " must hold one or more whole certificates in PEM."));
  }
  return first;
}

absl::Status CheckIdentity(const Secret& chain, const Secret& key_pem) {
  ASSIGN_OR_RETURN(const Certificate certificate, ParseCertificates(chain, "--tls-cert"));
  const std::unique_ptr<EVP_PKEY, decltype(&EVP_PKEY_free)> key(
      PEM_read_bio_PrivateKey(ReaderOf(key_pem.view()).get(), nullptr, NoPassword, nullptr),
      EVP_PKEY_free);
  if (key == nullptr) {
    return absl::InvalidArgumentError("--tls-key must hold a private key in PEM, not encrypted.");
  }
  if (X509_check_private_key(certificate.get(), key.get()) != 1) {
    return absl::InvalidArgumentError(
        "--tls-key is not the key of the first certificate in --tls-cert.");
  }
  if (EVP_PKEY_get_security_bits(key.get()) < kMinSecurityBits) {
    return absl::InvalidArgumentError("--tls-key is too weak. Use P-256, or RSA of 2048 bits.");
  }
  if (X509_cmp_current_time(X509_get0_notAfter(certificate.get())) <= 0) {
    return absl::InvalidArgumentError("the certificate in --tls-cert has expired. Renew it.");
  }
  return absl::OkStatus();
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

absl::Time ExpiryOf(std::string_view pem) {
  const Certificate certificate(
      PEM_read_bio_X509(ReaderOf(AsView(pem)).get(), nullptr, NoPassword, nullptr), X509_free);
  std::tm end{};
  if (certificate == nullptr || ASN1_TIME_to_tm(X509_get0_notAfter(certificate.get()), &end) != 1) {
    ERR_clear_error();
    return absl::InfinitePast();
  }
  return absl::FromTM(end, absl::UTCTimeZone());
}

// Parsing a certificate takes longer than signing.
absl::Time CachedExpiryOf(std::string_view pem) {
  thread_local std::map<std::string, absl::Time, std::less<>> known;
  if (const auto found = known.find(pem); found != known.end()) return found->second;
  if (known.size() == kCachedCertificates) known.erase(known.begin());
  return known[std::string(pem)] = ExpiryOf(pem);
}

std::string Text(const Secret& secret) { return std::string(AsText(secret.view())); }

}  // namespace

TlsCredentials::TlsCredentials()
    : provider_(std::make_shared<grpc::experimental::InMemoryCertificateProvider>()) {}

absl::Status TlsCredentials::Update(std::string_view certificate, std::string_view key,
                                    std::string_view client_ca) {
  const absl::Cleanup forget_errors = [] { ERR_clear_error(); };
  ASSIGN_OR_RETURN(const Secret chain, DecodeText(AsView(certificate), "the PEM file --tls-cert"));
  ASSIGN_OR_RETURN(const Secret key_pem, DecodeText(AsView(key), "the PEM file --tls-key"));
  ASSIGN_OR_RETURN(const Secret roots, DecodeText(AsView(client_ca), "the PEM file --client-ca"));
  RETURN_IF_ERROR(CheckIdentity(chain, key_pem));
  RETURN_IF_ERROR(ParseCertificates(roots, "--client-ca").status());

  RETURN_IF_ERROR(provider_->UpdateRoot(Text(roots)));
  return provider_->UpdateIdentityKeyCertPair(
      std::vector<grpc::experimental::IdentityKeyOrSignerCertPair>{{Text(key_pem), Text(chain)}});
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
