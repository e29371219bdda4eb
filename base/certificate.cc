#include "base/certificate.h"

#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/x509v3.h>

#include <algorithm>
#include <memory>

#include "absl/time/clock.h"
#include "base/openssl.h"
#include "core/bytes.h"

namespace leafkeep {
namespace {

constexpr int kMinSecurityBits = 112;  // Below this, OpenSSL refuses the key at each handshake.

using Certificate = Owned<X509, X509_free>;
using PrivateKey = Owned<EVP_PKEY, EVP_PKEY_free>;

// Leaves this thread's queue of OpenSSL errors empty when it goes.
class PemReader {
 public:
  explicit PemReader(std::string_view text) : bio_(Reading(AsView(text))) {}
  ~PemReader() { ERR_clear_error(); }

  Certificate NextCertificate() {
    return Certificate(PEM_read_bio_X509(bio_.get(), nullptr, NoPassword, nullptr));
  }
  PrivateKey NextKey() {
    return PrivateKey(PEM_read_bio_PrivateKey(bio_.get(), nullptr, NoPassword, nullptr));
  }

 private:
  // Without this, OpenSSL would ask the terminal for the password of an encrypted block.
  static int NoPassword(char* /*buffer*/, int /*size*/, int /*writing*/, void* /*data*/) {
    return -1;
  }

  Bio bio_;
};

std::string Utf8Of(const ASN1_STRING* string) {
  unsigned char* bytes = nullptr;
  const int size = ASN1_STRING_to_UTF8(&bytes, string);
  std::string text(bytes, bytes + std::max(size, 0));
  OPENSSL_free(bytes);
  return text;
}

std::string FirstName(const GENERAL_NAMES* names, int type) {
  for (int i = 0; i < sk_GENERAL_NAME_num(names); ++i) {
    const GENERAL_NAME* name = sk_GENERAL_NAME_value(names, i);
    if (name->type == type) return Utf8Of(name->d.ia5);
  }
  return "";
}

std::string CommonNameOf(const X509* certificate) {
  const X509_NAME* subject = X509_get_subject_name(certificate);
  const X509_NAME_ENTRY* common =
      X509_NAME_get_entry(subject, X509_NAME_get_index_by_NID(subject, NID_commonName, -1));
  return common == nullptr ? "" : Utf8Of(X509_NAME_ENTRY_get_data(common));
}

absl::Time TimeOf(const ASN1_TIME* time) {
  std::tm fields{};
  if (ASN1_TIME_to_tm(time, &fields) != 1) return absl::InfinitePast();
  return absl::FromTM(fields, absl::UTCTimeZone());
}

}  // namespace

std::optional<KeyPairFlaw> FindKeyPairFlaw(std::string_view chain, std::string_view key) {
  const Certificate certificate = PemReader(chain).NextCertificate();
  PemReader reader(key);
  const PrivateKey private_key = reader.NextKey();
  if (certificate == nullptr) return KeyPairFlaw::kBadCertificate;
  if (private_key == nullptr) return KeyPairFlaw::kBadKey;
  if (X509_check_private_key(certificate.get(), private_key.get()) != 1)
    return KeyPairFlaw::kMismatch;
  if (EVP_PKEY_get_security_bits(private_key.get()) < kMinSecurityBits)
    return KeyPairFlaw::kWeakKey;
  if (ExpiryOf(chain) <= absl::Now()) return KeyPairFlaw::kExpired;
  return std::nullopt;
}

bool HoldsWholeCertificates(std::string_view pem) {
  PemReader reader(pem);
  int count = 0;
  while (reader.NextCertificate() != nullptr) ++count;
  return count > 0 && ERR_GET_REASON(ERR_peek_last_error()) == PEM_R_NO_START_LINE;
}

CertificateNames NamesOf(std::string_view pem) {
  PemReader reader(pem);
  const Certificate certificate = reader.NextCertificate();
  if (certificate == nullptr) return {};
  const std::unique_ptr<GENERAL_NAMES, decltype(&GENERAL_NAMES_free)> others(
      static_cast<GENERAL_NAMES*>(
          X509_get_ext_d2i(certificate.get(), NID_subject_alt_name, nullptr, nullptr)),
      GENERAL_NAMES_free);
  return {FirstName(others.get(), GEN_URI), FirstName(others.get(), GEN_DNS),
          CommonNameOf(certificate.get())};
}

absl::Time ExpiryOf(std::string_view pem) {
  PemReader reader(pem);
  const Certificate certificate = reader.NextCertificate();
  return certificate == nullptr ? absl::InfinitePast()
                                : TimeOf(X509_get0_notAfter(certificate.get()));
}

std::vector<CertificateLife> LivesOf(std::string_view pem) {
  std::vector<CertificateLife> lives;
  PemReader reader(pem);
  while (const Certificate certificate = reader.NextCertificate()) {
    const ASN1_INTEGER* serial = X509_get0_serialNumber(certificate.get());
    lives.push_back({CommonNameOf(certificate.get()),
                     ToHex(View(ASN1_STRING_get0_data(serial), ASN1_STRING_length(serial))),
                     TimeOf(X509_get0_notBefore(certificate.get())),
                     TimeOf(X509_get0_notAfter(certificate.get()))});
  }
  return lives;
}

}  // namespace leafkeep
