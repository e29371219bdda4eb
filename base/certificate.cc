#include "base/certificate.h"

#include <openssl/err.h>
#include <openssl/pem.h>

#include <memory>

#include "absl/time/clock.h"

namespace leafkeep {
namespace {

constexpr int kMinSecurityBits = 112;  // Below this, OpenSSL refuses the key at each handshake.

using Certificate = std::unique_ptr<X509, decltype(&X509_free)>;
using PrivateKey = std::unique_ptr<EVP_PKEY, decltype(&EVP_PKEY_free)>;

// Leaves this thread's queue of OpenSSL errors empty when it goes.
class PemReader {
 public:
  explicit PemReader(std::string_view text)
      : bio_(BIO_new_mem_buf(text.data(), static_cast<int>(text.size())), BIO_free) {}
  ~PemReader() { ERR_clear_error(); }

  Certificate NextCertificate() {
    return {PEM_read_bio_X509(bio_.get(), nullptr, NoPassword, nullptr), X509_free};
  }
  PrivateKey NextKey() {
    return {PEM_read_bio_PrivateKey(bio_.get(), nullptr, NoPassword, nullptr), EVP_PKEY_free};
  }

 private:
  // Without this, OpenSSL would ask the terminal for the password of an encrypted block.
  static int NoPassword(char* /*buffer*/, int /*size*/, int /*writing*/, void* /*data*/) {
    return -1;
  }

  std::unique_ptr<BIO, decltype(&BIO_free)> bio_;
};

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

absl::Time ExpiryOf(std::string_view pem) {
  PemReader reader(pem);
  const Certificate certificate = reader.NextCertificate();
  std::tm end{};
  if (certificate == nullptr || ASN1_TIME_to_tm(X509_get0_notAfter(certificate.get()), &end) != 1) {
    return absl::InfinitePast();
  }
  return absl::FromTM(end, absl::UTCTimeZone());
}

}  // namespace leafkeep
