#include "service/commands/authority.h"

#include <arpa/inet.h>
#include <openssl/pem.h>
#include <openssl/x509v3.h>

#include <cstdint>
#include <memory>
#include <tuple>
#include <utility>

#include "absl/strings/str_join.h"
#include "base/crypto.h"
#include "base/openssl.h"

namespace leafkeep {
namespace {

constexpr int kAuthorityDays = 9131;
constexpr int kLeafDays = 730;
constexpr int64_t kBackdatedSeconds = 3600;  // For a peer whose clock is behind.

using Certificate = Owned<X509, X509_free>;
using Key = Owned<EVP_PKEY, EVP_PKEY_free>;
using Extensions = std::vector<std::pair<int, std::string>>;

KeyPair ToPem(const X509* certificate, const EVP_PKEY* key) {
  return {
      Printed([&](BIO* bio) { LK_CHECK(PEM_write_bio_X509(bio, certificate) == 1); }),
      Printed<Secret>([&](BIO* bio) {
        LK_CHECK(PEM_write_bio_PrivateKey(bio, key, nullptr, nullptr, 0, nullptr, nullptr) == 1);
      })};
}

// Without an `issuer`, it is self-signed.
KeyPair Issue(const std::string& name, int days, Extensions extensions, X509* issuer,
              EVP_PKEY* issuer_key) {
  const Key key(EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256"));
  const Certificate owned(X509_new());
  X509* certificate = owned.get();
  if (issuer == nullptr) std::tie(issuer, issuer_key) = std::pair(certificate, key.get());
  LK_CHECK(X509_set_version(certificate, X509_VERSION_3) == 1 &&
           ASN1_INTEGER_set_int64(X509_get_serialNumber(certificate), RandomId()) == 1 &&
           X509_NAME_add_entry_by_NID(X509_get_subject_name(certificate), NID_commonName,
                                      MBSTRING_UTF8, AsView(name).data(),
                                      static_cast<int>(name.size()), -1, 0) == 1 &&
           X509_set_issuer_name(certificate, X509_get_subject_name(issuer)) == 1 &&
           X509_gmtime_adj(X509_getm_notBefore(certificate), -kBackdatedSeconds) != nullptr &&
           X509_time_adj_ex(X509_getm_notAfter(certificate), days, 0, nullptr) != nullptr &&
           X509_set_pubkey(certificate, key.get()) == 1);

  extensions.emplace_back(NID_subject_key_identifier, "hash");
  if (issuer != certificate) extensions.emplace_back(NID_authority_key_identifier, "keyid,issuer");
  X509V3_CTX context = {};
  X509V3_set_ctx(&context, issuer, certificate, nullptr, nullptr, 0);
  for (const auto& [type, value] : extensions) {
    X509_EXTENSION* extension = X509V3_EXT_conf_nid(nullptr, &context, type, value.c_str());
    LK_CHECK(extension != nullptr && X509_add_ext(certificate, extension, -1) == 1);
    X509_EXTENSION_free(extension);
  }
  LK_CHECK(X509_sign(certificate, issuer_key, /*md=*/nullptr) > 0);
  return ToPem(certificate, key.get());
}

KeyPair IssueLeaf(const KeyPair& authority, const std::string& name, Extensions extensions) {
  const Certificate issuer(
      PEM_read_bio_X509(Reading(AsView(authority.certificate)).get(), nullptr, nullptr, nullptr));
  const Key key(
      PEM_read_bio_PrivateKey(Reading(authority.key.view()).get(), nullptr, nullptr, nullptr));
  LK_CHECK(issuer != nullptr && key != nullptr);
  extensions.emplace_back(NID_basic_constraints, "critical,CA:FALSE");
  extensions.emplace_back(NID_key_usage, "critical,digitalSignature");
  return Issue(name, kLeafDays, std::move(extensions), issuer.get(), key.get());
}

}  // namespace

KeyPair NewAuthority() {
  // The number keeps two such CAs apart in one file.
  return Issue(absl::StrCat("Leafkeep TLS CA ", absl::Hex(RandomId())), kAuthorityDays,
               {{NID_basic_constraints, "critical,CA:TRUE,pathlen:0"},
                {NID_key_usage, "critical,keyCertSign,cRLSign"}},
               nullptr, nullptr);
}

KeyPair IssueToServer(const KeyPair& authority, const std::vector<std::string>& hosts) {
  const auto typed = [](std::string* out, const std::string& host) {
    absl::StrAppend(out, IsIpAddress(host) ? "IP:" : "DNS:", host);
  };
  return IssueLeaf(authority, "leafkeepd",
                   {{NID_ext_key_usage, "serverAuth"},
                    {NID_subject_alt_name, absl::StrJoin(hosts, ",", typed)}});
}

KeyPair IssueToClient(const KeyPair& authority, const std::string& name) {
  return IssueLeaf(authority, name, {{NID_ext_key_usage, "clientAuth"}});
}

bool IsIpAddress(const std::string& host) {
  in6_addr ignored = {};
  return inet_pton(AF_INET, host.c_str(), &ignored) == 1 ||
         inet_pton(AF_INET6, host.c_str(), &ignored) == 1;
}

}  // namespace leafkeep
