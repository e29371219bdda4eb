#include "service/access/tls.h"

#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/ssl.h>

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "base/armor.h"
#include "base/certificate.h"
#include "base/openssl.h"
#include "grpcpp/security/server_credentials.h"
#include "grpcpp/security/tls_certificate_provider.h"
#include "service/access/caller.h"

namespace leafkeep {
namespace {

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

std::string_view Text(const Secret& secret) { return AsText(secret.view()); }

absl::StatusOr<std::string> NameIn(const CertificateNames& names) {
  const std::string& other = names.dns.empty() ? names.common : names.dns;
  const std::string& name = names.uri.empty() ? other : names.uri;
  if (absl::StartsWithIgnoreCase(name, kTokenPrefix)) {
    return Error(Reason::kNoIdentity, "the client certificate's name starts with \"", kTokenPrefix,
                 "\", which is kept for tokens. Use one with another name.");
  }
  // A CA that vets URI names may let a requester choose its common name.
  if (name.empty() || name.size() > kMaxCallerSize || (names.uri.empty() && HasScheme(name))) {
    return Error(Reason::kNoIdentity,
                 "the client certificate names nobody. Use one with a URI name, a DNS name or a "
                 "common name that is not a URI, of at most 1,024 bytes.");
  }
  return name;
}

struct Holder {
  absl::StatusOr<std::string> name;
  absl::Time expiry;
};

// Parsing a certificate takes longer than signing.
const Holder& CachedHolderOf(std::string_view pem) {
  thread_local std::map<std::string, Holder, std::less<>> known;
  if (const auto found = known.find(pem); found != known.end()) return found->second;
  if (known.size() == kCachedCertificates) known.erase(known.begin());
  return known[std::string(pem)] = {NameIn(NamesOf(pem)), ExpiryOf(pem)};
}

void ForEachCertificate(std::string_view pem, absl::FunctionRef<void(X509*)> visit) {
  const Bio bio = Reading(AsView(pem));
  while (X509* certificate = PEM_read_bio_X509(bio.get(), nullptr, nullptr, nullptr)) {
    visit(certificate);
    X509_free(certificate);
  }
}

// As gRPC does it on the other port.
void SetRules(SSL_CTX* context, ClientCertificate asked) {
  SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION);
  SSL_CTX_set_cipher_list(context, "ECDHE+AESGCM");  // For TLS 1.2.
  // A resumed session would skip the check against the CAs of today.
  SSL_CTX_set_session_cache_mode(context, SSL_SESS_CACHE_OFF);
  SSL_CTX_set_num_tickets(context, 0);
  SSL_CTX_set_options(context,
                      SSL_OP_NO_TICKET | SSL_OP_NO_RENEGOTIATION | SSL_OP_CLEANSE_PLAINTEXT);
  // An issuing CA is trusted by itself, so that its siblings under the same root are not.
  X509_VERIFY_PARAM_set_flags(SSL_CTX_get0_param(context), X509_V_FLAG_PARTIAL_CHAIN);
  if (asked == ClientCertificate::kNotAsked) return;
  const int required = asked == ClientCertificate::kRequired ? SSL_VERIFY_FAIL_IF_NO_PEER_CERT : 0;
  SSL_CTX_set_verify(context, SSL_VERIFY_PEER | required, nullptr);
}

// The texts have been checked. Null if OpenSSL refuses them even so.
std::shared_ptr<SSL_CTX> NewContext(std::string_view chain, std::string_view key,
                                    std::string_view roots) {
  const std::shared_ptr<SSL_CTX> owned(SSL_CTX_new(TLS_server_method()), SSL_CTX_free);
  SSL_CTX* context = owned.get();
  bool ok = true;
  bool first = true;
  ForEachCertificate(chain, [&](X509* certificate) {
    ok &= (std::exchange(first, false) ? SSL_CTX_use_certificate(context, certificate)
                                       : SSL_CTX_add1_chain_cert(context, certificate)) == 1;
  });
  EVP_PKEY* private_key =
      PEM_read_bio_PrivateKey(Reading(AsView(key)).get(), nullptr, nullptr, nullptr);
  ok &= SSL_CTX_use_PrivateKey(context, private_key) == 1;
  EVP_PKEY_free(private_key);
  ForEachCertificate(roots, [&](X509* root) {
    ok &= X509_STORE_add_cert(SSL_CTX_get_cert_store(context), root) == 1;
  });
  ERR_clear_error();
  return ok ? owned : nullptr;
}

}  // namespace

// A client may have its own way round an intermediate that has expired.
absl::Status TlsLives::Check(absl::Time now) const {
  const auto expired = [now](const CertificateLife& life) { return life.end < now; };
  if (!chain.empty() && expired(chain.front()))
    return absl::UnavailableError("the certificate in --tls-cert has expired");
  if (needs_client_ca && std::ranges::all_of(client_cas, expired))
    return absl::UnavailableError("every CA in --client-ca has expired");
  return absl::OkStatus();
}

TlsCredentials::TlsCredentials(ClientCertificate asked)
    : asked_(asked),
      provider_(std::make_shared<grpc::experimental::InMemoryCertificateProvider>()) {}

absl::Status TlsCredentials::Update(std::string_view certificate, std::string_view key,
                                    std::string_view client_ca) {
  ASSIGN_OR_RETURN(const Secret chain, DecodeText(AsView(certificate), "the PEM file --tls-cert"));
  ASSIGN_OR_RETURN(const Secret key_pem, DecodeText(AsView(key), "the PEM file --tls-key"));
  ASSIGN_OR_RETURN(const Secret roots, DecodeText(AsView(client_ca), "the PEM file --client-ca"));
  RETURN_IF_ERROR(CheckCertificates(Text(chain), "--tls-cert"));
  if (const std::optional<KeyPairFlaw> flaw = FindKeyPairFlaw(Text(chain), Text(key_pem))) {
    return absl::InvalidArgumentError(AdviceOn(*flaw));
  }
  const bool has_roots = asked_ != ClientCertificate::kNotAsked;
  if (has_roots) RETURN_IF_ERROR(CheckCertificates(Text(roots), "--client-ca"));
  std::shared_ptr<SSL_CTX> context = NewContext(Text(chain), Text(key_pem), Text(roots));
  if (context == nullptr) {
    return absl::InvalidArgumentError(
        "TLS cannot use a certificate in --tls-cert. Check for a weak key, or SHA-1.");
  }

  SetRules(context.get(), asked_);
  current_ = std::move(context);
  lives_ = std::make_shared<TlsLives>(LivesOf(Text(chain)), LivesOf(Text(roots)),
                                      asked_ == ClientCertificate::kRequired);
  if (has_roots) RETURN_IF_ERROR(provider_->UpdateRoot(std::string(Text(roots))));
  return provider_->UpdateIdentityKeyCertPair(
      std::vector<grpc::experimental::IdentityKeyOrSignerCertPair>{
          {std::string(Text(key_pem)), std::string(Text(chain))}});
}

std::shared_ptr<grpc::ServerCredentials> TlsCredentials::ForGrpc() const {
  auto options = grpc::experimental::TlsServerCredentialsOptions::Create(provider_);
  LK_CHECK(options.ok());
  if (asked_ != ClientCertificate::kNotAsked) {
    options->set_root_certificate_provider(provider_);
    options->set_cert_request_type(asked_ == ClientCertificate::kRequired
                                       ? GRPC_SSL_REQUEST_AND_REQUIRE_CLIENT_CERTIFICATE_AND_VERIFY
                                       : GRPC_SSL_REQUEST_CLIENT_CERTIFICATE_AND_VERIFY);
  }
  return grpc::experimental::TlsServerCredentials(*options);
}

SSL* TlsCredentials::NewConnection() const {
  SSL* connection = SSL_new(current_.load().get());
  LK_CHECK(connection != nullptr);
  return connection;
}

std::string PeerCertificateOf(const SSL* connection) {
  const X509* certificate = SSL_get0_peer_certificate(connection);
  return certificate == nullptr ? ""
                                : Printed([&](BIO* bio) { PEM_write_bio_X509(bio, certificate); });
}

absl::StatusOr<Caller> CallerOf(std::string_view pem, absl::Time now) {
  const Holder& holder = CachedHolderOf(pem);
  RETURN_IF_ERROR(holder.name.status());
  if (now <= holder.expiry) return Caller{.name = *holder.name, .expiry = holder.expiry};
  return Error(Reason::kNoIdentity,
               "the client certificate has expired. Renew it, and connect again.");
}

}  // namespace leafkeep
