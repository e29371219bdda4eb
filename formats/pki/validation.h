// One run of OpenSSL's path validation, and what it made of the CRLs.

#ifndef LEAFKEEP_FORMATS_PKI_VALIDATION_H_
#define LEAFKEEP_FORMATS_PKI_VALIDATION_H_

#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "formats/pki/objects.h"

namespace leafkeep::pki {

// For messages: the subject, or the serial number if there is none.
std::string SubjectOf(const X509* certificate);

class Validation {
 public:
  // Validates `certificates[0]`. The first `untrusted` of them are from the chain, and the rest are
  // anchors. OpenSSL must know all their keys. They and `crls` must outlive this object.
  Validation(const std::vector<Certificate>& certificates, size_t untrusted,
             std::span<const Crl> crls, absl::Time now);
  Validation(const Validation&) = delete;
  Validation& operator=(const Validation&) = delete;

  bool valid() const { return valid_; }
  bool revoked() const {
    return X509_STORE_CTX_get_error(context_.get()) == X509_V_ERR_CERT_REVOKED;
  }
  std::string Problem() const;
  const STACK_OF(X509) * path() const { return X509_STORE_CTX_get0_chain(context_.get()); }
  // The depth of each certificate of the path for which there is no CRL.
  const std::set<int>& uncovered() const { return uncovered_; }

  bool Used(const Crl& crl) const;
  // Whether the key that issued a certificate signed this CRL, and another covered that
  // certificate.
  bool Replaced(const Crl& crl) const;

 private:
  static void FreeStack(STACK_OF(X509) * stack) { sk_X509_free(stack); }
  static void FreeCrls(STACK_OF(X509_CRL) * stack) { sk_X509_CRL_free(stack); }
  static Validation& Of(X509_STORE_CTX* context);
  static int LookUp(X509_STORE_CTX* context, X509_CRL* crl, X509* certificate);
  static int Judge(int ok, X509_STORE_CTX* context);

  const Owned<X509_STORE, X509_STORE_free> store_{X509_STORE_new()};
  const Owned<STACK_OF(X509), FreeStack> intermediates_{sk_X509_new_null()};
  const Owned<STACK_OF(X509_CRL), FreeCrls> crls_{sk_X509_CRL_new_null()};
  const Owned<X509_STORE_CTX, X509_STORE_CTX_free> context_{X509_STORE_CTX_new()};
  X509_STORE_CTX_cert_crl_fn look_up_ = nullptr;
  std::set<const X509_CRL*> used_;
  std::set<std::pair<const X509_CRL*, const X509*>> out_of_scope_;
  std::set<int> uncovered_;
  bool valid_ = false;
};

}  // namespace leafkeep::pki

#endif  // LEAFKEEP_FORMATS_PKI_VALIDATION_H_
