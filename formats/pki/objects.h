// OpenSSL's X.509 objects: owning them, reading them from files, and checking their signatures.

#ifndef LEAFKEEP_FORMATS_PKI_OBJECTS_H_
#define LEAFKEEP_FORMATS_PKI_OBJECTS_H_

#include <openssl/x509v3.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "formats/der.h"
#include "formats/pki/draft.h"

namespace leafkeep::pki {

using formats::FromDer;
using formats::ToDer;
using Certificate = Owned<X509, X509_free>;
using Request = Owned<X509_REQ, X509_REQ_free>;
using Crl = Owned<X509_CRL, X509_CRL_free>;
using Name = Owned<X509_NAME, X509_NAME_free>;
using Integer = Owned<ASN1_INTEGER, ASN1_INTEGER_free>;
using Object = Owned<ASN1_OBJECT, ASN1_OBJECT_free>;
using Number = Owned<BIGNUM, BN_free>;
using Time = Owned<ASN1_TIME, ASN1_TIME_free>;

// Files are DER, PEM, hex or base64, and `what` names them in errors.

// One or more.
absl::StatusOr<std::vector<Certificate>> ReadCertificates(View file, std::string_view what);
absl::StatusOr<std::vector<Crl>> ReadCrls(View file, std::string_view what);

absl::StatusOr<Crl> ReadCrl(View file, std::string_view what);
// Also checks the request's signature, which may be of any type that we or OpenSSL know.
absl::StatusOr<Request> ReadRequest(const Registry& registry, View file);

// Fails unless `certificate` is for the signatory's key, is in force and has the key usage `usage`.
absl::Status CheckOwnCertificate(const Signatory& signatory, X509* certificate, uint32_t usage,
                                 std::string_view what);

// Whether `der`, a certificate, request or CRL, was signed by `key` in one of Leafkeep's sets.
bool IsSignedBy(const Registry& registry, View der, const X509_PUBKEY* key);

std::string TextOf(const X509_NAME* name);
std::string TextOf(const ASN1_TIME* time);
std::string TextOf(const ASN1_OBJECT* type);  // Such as "subjectAltName".
std::string HexOf(const ASN1_INTEGER* serial);
std::string TextOf(X509_EXTENSION* extension);  // Its type, then its value on one line.
std::string LastOpenSslError();

// A throw-away key of a type that OpenSSL knows.
using StandInKey = Owned<EVP_PKEY, EVP_PKEY_free>;
StandInKey NewStandInKey();

Time ToTime(absl::Time time);
std::optional<absl::Time> FromTime(const ASN1_TIME* time);
Integer ToInteger(View magnitude);

}  // namespace leafkeep::pki

#endif  // LEAFKEEP_FORMATS_PKI_OBJECTS_H_
