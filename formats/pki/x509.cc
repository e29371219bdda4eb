#include "formats/pki/x509.h"

#include <openssl/rand.h>

#include <array>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "formats/identifiers.h"
#include "formats/pki/objects.h"
#include "formats/public_key.h"

namespace leafkeep::pki {
namespace {

using formats::Der;
using formats::DerReader;
using formats::Tag;
using Extension = Owned<X509_EXTENSION, X509_EXTENSION_free>;
using PublicKey = Owned<X509_PUBKEY, X509_PUBKEY_free>;

constexpr absl::Duration kDay = absl::Hours(24);
constexpr absl::Duration kClockSkew = absl::Minutes(5);
constexpr size_t kMaxSerialSize = 20;
constexpr std::string_view kIssuer = "the issuer's certificate";

// OpenSSL encodes these structures only by signing them, and only with a key that it holds. So it
// signs with a throw-away key, and the draft takes over all but that key's identifier and
// signature.
template <typename T>
absl::StatusOr<Draft> DraftOf(const Signatory& signatory, T* object,
                              int (*sign)(T*, EVP_PKEY*, const EVP_MD*),
                              int (*encode)(const T*, uint8_t**), Draft draft) {
  ASSIGN_OR_RETURN(const Bytes identifier, formats::StandardIdentifier(signatory.algorithm));
  const Owned<EVP_PKEY, EVP_PKEY_free> key(EVP_PKEY_Q_keygen(nullptr, nullptr, "ED25519"));
  if (key == nullptr || sign(object, key.get(), nullptr) <= 0) {
    return Error(Reason::kBadRequest, "cannot encode ", draft.description, ": ",
                 LastOpenSslError());
  }
  const Bytes der = ToDer(encode, object);
  DerReader outer = DerReader(der).TakeSequence();
  DerReader fields = outer.TakeSequence();
  const View stand_in = outer.TakeElement();
  Bytes contents;
  while (!fields.rest().empty()) {
    const View field = fields.TakeElement();
    contents = Concat({contents, Equal(field, stand_in) ? View(identifier) : field});
  }
  draft.message = Der(Tag::kSequence, {contents});
  draft.finish = [&algorithm = signatory.algorithm, message = draft.message,
                  identifier](View signature) {
    return Der(
        Tag::kSequence,
        {message, identifier, formats::DerBits(formats::StandardSignature(algorithm, signature))});
  };
  return draft;
}

absl::StatusOr<PublicKey> KeyOf(const Signatory& signatory) {
  RETURN_IF_ERROR(formats::StandardIdentifier(signatory.algorithm).status());
  ASSIGN_OR_RETURN(const Bytes der,
                   formats::WritePublicKey(signatory.algorithm, signatory.public_key, "der"));
  auto key = FromDer<PublicKey>(d2i_X509_PUBKEY, der);
  LK_CHECK(key != nullptr);
  return key;
}

// Field by field, which also works for types that OpenSSL does not know.
void CopyKey(const X509_PUBKEY* from, X509_PUBKEY* to) {
  const uint8_t* bytes = nullptr;
  int size = 0;
  X509_ALGOR* type = nullptr;
  X509_ALGOR* new_type = nullptr;
  X509_PUBKEY_get0_param(nullptr, &bytes, &size, &type, from);
  X509_PUBKEY_get0_param(nullptr, nullptr, nullptr, &new_type, to);
  LK_CHECK(X509_ALGOR_copy(new_type, type) == 1);
  X509_PUBKEY_set0_public_key(to, static_cast<uint8_t*>(OPENSSL_memdup(bytes, size)), size);
}

Integer ToInteger(View magnitude) {
  const Owned<BIGNUM, BN_free> number(
      BN_bin2bn(magnitude.data(), static_cast<int>(magnitude.size()), nullptr));
  return Integer(BN_to_ASN1_INTEGER(number.get(), nullptr));
}

absl::StatusOr<Extension> ParseExtension(X509V3_CTX& context, std::string_view text) {
  auto [name, value] =
      std::pair<std::string, std::string>(absl::StrSplit(text, absl::MaxSplits('=', 1)));
  absl::StripAsciiWhitespace(&name);
  absl::StripAsciiWhitespace(&value);
  Extension extension(X509V3_EXT_nconf(nullptr, &context, name.c_str(), value.c_str()));
  if (extension != nullptr) return extension;
  return Error(Reason::kBadRequest, "cannot make the extension \"", text,
               "\": ", LastOpenSslError(),
               ". Write it as in OpenSSL's x509v3_config, like subjectAltName=DNS:example.org.");
}

// `issuer` is null for a self-signed certificate.
absl::Status AddExtensions(X509* certificate, X509* issuer, const Profile& profile) {
  std::vector<std::string> texts = {
      absl::StrCat("basicConstraints=critical,CA:", profile.ca ? "TRUE" : "FALSE",
                   profile.path_length ? absl::StrCat(",pathlen:", *profile.path_length) : ""),
      absl::StrCat("keyUsage=critical,digitalSignature", profile.ca ? ",keyCertSign,cRLSign" : ""),
      "subjectKeyIdentifier=hash"};
  if (issuer != nullptr) texts.emplace_back("authorityKeyIdentifier=keyid,issuer");
  texts.insert(texts.end(), profile.extensions.begin(), profile.extensions.end());

  X509V3_CTX context;
  X509V3_set_ctx(&context, issuer != nullptr ? issuer : certificate, certificate, nullptr, nullptr,
                 0);
  for (const std::string& text : texts) {
    ASSIGN_OR_RETURN(const Extension extension, ParseExtension(context, text));
    if (X509_get_ext_by_OBJ(certificate, X509_EXTENSION_get_object(extension.get()), -1) >= 0) {
      return Error(Reason::kBadRequest, "the certificate already has an extension like \"", text,
                   "\". Leafkeep sets the basic constraints, key usage and key identifiers.");
    }
    LK_CHECK(X509_add_ext(certificate, extension.get(), -1) == 1);
  }
  return absl::OkStatus();
}

absl::StatusOr<Draft> Certify(const Signatory& signatory, X509* issuer, const X509_NAME* subject,
                              const X509_PUBKEY* key, const Profile& profile) {
  if (profile.path_length.has_value() && !profile.ca) {
    return Error(Reason::kBadRequest, "only a CA has a path length. Add --intermediate.");
  }
  std::array<uint8_t, 16> serial = {};
  LK_CHECK(RAND_bytes(serial.data(), serial.size()) == 1);
  serial[0] = (serial[0] & 0x3f) | 0x40;  // Positive, and always of this length.
  const Time wanted = ToTime(signatory.now + profile.days * kDay);
  const bool cut =
      issuer != nullptr && ASN1_TIME_compare(wanted.get(), X509_get0_notAfter(issuer)) > 0;
  const ASN1_TIME* end = cut ? X509_get0_notAfter(issuer) : wanted.get();

  const Certificate owner(X509_new());
  X509* certificate = owner.get();
  LK_CHECK(X509_set_version(certificate, X509_VERSION_3) &&
           X509_set_serialNumber(certificate, ToInteger(serial).get()) &&
           X509_set_issuer_name(certificate, issuer ? X509_get_subject_name(issuer) : subject) &&
           X509_set1_notBefore(certificate, ToTime(signatory.now - kClockSkew).get()) &&
           X509_set1_notAfter(certificate, end) && X509_set_subject_name(certificate, subject));
  CopyKey(key, X509_get_X509_PUBKEY(certificate));
  RETURN_IF_ERROR(AddExtensions(certificate, issuer, profile));
  return DraftOf(signatory, certificate, X509_sign, i2d_X509,
                 {absl::StrCat("certificate ", ToHex(serial), " for ", TextOf(subject),
                               ", valid until ", TextOf(end), cut ? " like its issuer" : ""),
                  "CERTIFICATE"});
}

absl::StatusOr<Certificate> ReadIssuer(const Signatory& signatory, View file, uint32_t usage) {
  RETURN_IF_ERROR(formats::StandardIdentifier(signatory.algorithm).status());
  ASSIGN_OR_RETURN(std::vector<Certificate> chain, ReadCertificates(file, kIssuer));
  RETURN_IF_ERROR(CheckOwnCertificate(signatory, chain[0].get(), usage, kIssuer));
  return std::move(chain[0]);
}

bool IsFrom(const Signatory& signatory, X509* issuer, const X509_NAME* name, View der) {
  return X509_NAME_cmp(name, X509_get_subject_name(issuer)) == 0 &&
         IsSignedBy(signatory.registry, der, X509_get_X509_PUBKEY(issuer));
}

// Copies the entries, and returns the previous CRL's number.
absl::StatusOr<int64_t> CarryOver(const Signatory& signatory, X509* issuer, View file,
                                  X509_CRL* crl) {
  ASSIGN_OR_RETURN(const Crl previous, ReadCrl(file, "the previous CRL"));
  if (!IsFrom(signatory, issuer, X509_CRL_get_issuer(previous.get()),
              ToDer(i2d_X509_CRL, previous.get()))) {
    return Error(Reason::kBadRequest, "the previous CRL was not signed by this issuer.");
  }
  const STACK_OF(X509_REVOKED)* entries = X509_CRL_get_REVOKED(previous.get());
  for (int i = 0; i < sk_X509_REVOKED_num(entries); ++i) {
    LK_CHECK(X509_CRL_add0_revoked(crl, X509_REVOKED_dup(sk_X509_REVOKED_value(entries, i))) == 1);
  }
  const Integer number(static_cast<ASN1_INTEGER*>(
      X509_CRL_get_ext_d2i(previous.get(), NID_crl_number, nullptr, nullptr)));
  int64_t value = 0;
  if (number != nullptr &&
      (ASN1_INTEGER_get_int64(&value, number.get()) != 1 || value == INT64_MAX)) {
    return Error(Reason::kBadRequest, "the previous CRL's number is too large to continue.");
  }
  return value;
}

absl::StatusOr<std::vector<Integer>> SerialsOf(const Signatory& signatory, X509* issuer,
                                               const Revocations& revocations) {
  std::vector<Integer> serials;
  for (const Bytes& file : revocations.certificates) {
    ASSIGN_OR_RETURN(const std::vector<Certificate> certificates,
                     ReadCertificates(file, "a certificate to revoke"));
    if (certificates.size() > 1) {
      return Error(Reason::kBadRequest, "a file to revoke holds ", certificates.size(),
                   " certificates. Give each in a file of its own.");
    }
    const X509* certificate = certificates[0].get();
    if (!IsFrom(signatory, issuer, X509_get_issuer_name(certificate),
                ToDer(i2d_X509, certificate))) {
      return Error(Reason::kBadRequest, "the certificate of ",
                   TextOf(X509_get_subject_name(certificate)), " is not from this issuer.");
    }
    serials.emplace_back(ASN1_INTEGER_dup(X509_get0_serialNumber(certificate)));
  }
  for (const std::string& text : revocations.serial_numbers) {
    const std::string hex = absl::StrReplaceAll(text, {{"0x", ""}, {":", ""}});
    const std::optional<Bytes> bytes = FromHex(hex.size() % 2 == 0 ? hex : "0" + hex);
    if (!bytes.has_value() || bytes->empty() || bytes->size() > kMaxSerialSize) {
      return Error(Reason::kBadRequest, "\"", text, "\" is no serial number: give 1 to ",
                   kMaxSerialSize, " bytes in hex.");
    }
    serials.push_back(ToInteger(*bytes));
  }
  return serials;
}

// A certificate that is already listed keeps its date.
void Revoke(X509_CRL* crl, ASN1_INTEGER* serial, absl::Time now) {
  const STACK_OF(X509_REVOKED)* entries = X509_CRL_get_REVOKED(crl);
  for (int i = 0; i < sk_X509_REVOKED_num(entries); ++i) {
    const ASN1_INTEGER* listed = X509_REVOKED_get0_serialNumber(sk_X509_REVOKED_value(entries, i));
    if (ASN1_INTEGER_cmp(listed, serial) == 0) return;
  }
  X509_REVOKED* entry = X509_REVOKED_new();
  LK_CHECK(X509_REVOKED_set_serialNumber(entry, serial) &&
           X509_REVOKED_set_revocationDate(entry, ToTime(now).get()) &&
           X509_CRL_add0_revoked(crl, entry));
}

}  // namespace

absl::StatusOr<Draft> DraftSelfSigned(const Signatory& signatory, std::string_view subject,
                                      const Profile& profile) {
  ASSIGN_OR_RETURN(const PublicKey key, KeyOf(signatory));
  ASSIGN_OR_RETURN(const Name name, ParseName(subject));
  return Certify(signatory, nullptr, name.get(), key.get(), profile);
}

absl::StatusOr<Draft> DraftRequest(const Signatory& signatory, std::string_view subject) {
  ASSIGN_OR_RETURN(const PublicKey key, KeyOf(signatory));
  ASSIGN_OR_RETURN(const Name name, ParseName(subject));
  const Request request(X509_REQ_new());
  LK_CHECK(X509_REQ_set_version(request.get(), X509_REQ_VERSION_1) &&
           X509_REQ_set_subject_name(request.get(), name.get()));
  CopyKey(key.get(), X509_REQ_get_X509_PUBKEY(request.get()));
  return DraftOf(signatory, request.get(), X509_REQ_sign, i2d_X509_REQ,
                 {"a request for " + TextOf(name.get()), "CERTIFICATE REQUEST"});
}

absl::StatusOr<Draft> DraftCertificate(const Signatory& signatory, View issuer, View request,
                                       const Profile& profile) {
  ASSIGN_OR_RETURN(const Certificate ca, ReadIssuer(signatory, issuer, KU_KEY_CERT_SIGN));
  ASSIGN_OR_RETURN(const Request wish, ReadRequest(signatory.registry, request));
  const X509_NAME* subject = X509_REQ_get_subject_name(wish.get());
  if (X509_NAME_entry_count(subject) == 0) {
    return Error(Reason::kBadRequest, "the request has no subject. Ask for one that does.");
  }
  if (profile.ca && X509_get_pathlen(ca.get()) == 0) {
    return Error(Reason::kBadRequest, "the issuer's path length is 0, so it cannot certify a CA.");
  }
  return Certify(signatory, ca.get(), subject, X509_REQ_get_X509_PUBKEY(wish.get()), profile);
}

absl::StatusOr<Draft> DraftCrl(const Signatory& signatory, View issuer,
                               const Revocations& revocations) {
  ASSIGN_OR_RETURN(const Certificate ca, ReadIssuer(signatory, issuer, KU_CRL_SIGN));
  const Crl owner(X509_CRL_new());
  X509_CRL* crl = owner.get();
  // Numbers must rise. Counting from the clock ensures that also without a previous CRL.
  int64_t number = absl::ToUnixSeconds(signatory.now);
  if (revocations.previous.has_value()) {
    ASSIGN_OR_RETURN(const int64_t last,
                     CarryOver(signatory, ca.get(), *revocations.previous, crl));
    number = std::max(number, last + 1);
  }
  ASSIGN_OR_RETURN(const std::vector<Integer> serials, SerialsOf(signatory, ca.get(), revocations));
  for (const Integer& serial : serials) Revoke(crl, serial.get(), signatory.now - kClockSkew);

  X509V3_CTX context;
  X509V3_set_ctx(&context, ca.get(), nullptr, nullptr, crl, 0);
  ASSIGN_OR_RETURN(const Extension authority,
                   ParseExtension(context, "authorityKeyIdentifier=keyid,issuer"));
  const Integer encoded(ASN1_INTEGER_new());
  const Time end = ToTime(signatory.now + revocations.days * kDay);
  LK_CHECK(X509_CRL_set_version(crl, X509_CRL_VERSION_2) &&
           X509_CRL_set_issuer_name(crl, X509_get_subject_name(ca.get())) &&
           X509_CRL_set1_lastUpdate(crl, ToTime(signatory.now - kClockSkew).get()) &&
           X509_CRL_set1_nextUpdate(crl, end.get()) && X509_CRL_add_ext(crl, authority.get(), -1) &&
           ASN1_INTEGER_set_int64(encoded.get(), number) &&
           X509_CRL_add1_ext_i2d(crl, NID_crl_number, encoded.get(), 0, 0));
  const int entries = std::max(0, sk_X509_REVOKED_num(X509_CRL_get_REVOKED(crl)));
  return DraftOf(signatory, crl, X509_CRL_sign, i2d_X509_CRL,
                 {absl::StrCat("a CRL with ", entries, entries == 1 ? " entry" : " entries",
                               ", to be replaced by ", TextOf(end.get())),
                  "X509 CRL"});
}

}  // namespace leafkeep::pki
