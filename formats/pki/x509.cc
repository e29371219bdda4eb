#include "formats/pki/x509.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "base/crypto.h"
#include "formats/identifiers.h"
#include "formats/key_file.h"
#include "formats/pki/issuing.h"
#include "formats/pki/name.h"
#include "formats/pki/objects.h"
#include "formats/pki/warnings.h"
#include "formats/public_key.h"

namespace leafkeep::pki {
namespace {

using PublicKey = Owned<X509_PUBKEY, X509_PUBKEY_free>;

constexpr size_t kSerialSize = 16;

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
  int usages = 0;
  for (const std::string& text : texts) {
    ASSIGN_OR_RETURN(const Extension extension, ParseExtension(context, text));
    const ASN1_OBJECT* type = X509_EXTENSION_get_object(extension.get());
    const int earlier = X509_get_ext_by_OBJ(certificate, type, -1);
    if (OBJ_obj2nid(type) == NID_key_usage && ++usages == 2) {
      X509_EXTENSION_free(X509_delete_ext(certificate, earlier));
    } else if (earlier >= 0) {
      return Error(Reason::kBadRequest, "the certificate already has an extension like \"", text,
                   "\". Give each once; Leafkeep sets the basic constraints and key identifiers.");
    }
    LK_CHECK(X509_add_ext(certificate, extension.get(), earlier) == 1);
  }
  return absl::OkStatus();
}

// RFC 5280, section 4.2.1.3; and the RFCs of the keys that only sign. One on a curve may also
// agree.
absl::Status CheckUsage(const Signatory& signatory, X509* certificate, const X509_PUBKEY* key,
                        bool ca) {
  const Owned<ASN1_BIT_STRING, ASN1_BIT_STRING_free> usage(static_cast<ASN1_BIT_STRING*>(
      X509_get_ext_d2i(certificate, NID_key_usage, nullptr, nullptr)));
  const auto has = [&](int bit) { return ASN1_BIT_STRING_get_bit(usage.get(), bit) == 1; };
  constexpr int kCertificateSigning = 5;
  constexpr int kNotSigning[] = {2, 3, 4, 7, 8};
  if (has(kCertificateSigning) && !ca) {
    return Error(Reason::kBadRequest, "only a CA may have keyCertSign. Add --intermediate.");
  }
  const auto ours = formats::KeyFile::Parse(signatory.registry, ToDer(i2d_X509_PUBKEY, key));
  if (std::ranges::any_of(kNotSigning, has) && ours.ok() && ours->family != formats::kEcdsa) {
    return Error(Reason::kBadRequest, "a key of this type only signs. Choose its keyUsage from ",
                 "digitalSignature, nonRepudiation, keyCertSign and cRLSign.");
  }
  return absl::OkStatus();
}

// RFC 5280, section 4.1.2.6.
absl::Status CheckNameless(const X509* certificate, bool ca) {
  if (ca)
    return Error(Reason::kBadRequest,
                 "the certificate request has no subject, which a CA must have.");
  const int at = X509_get_ext_by_NID(certificate, NID_subject_alt_name, -1);
  if (at >= 0 && X509_EXTENSION_get_critical(X509_get_ext(certificate, at)) == 1) {
    return absl::OkStatus();
  }
  return Error(Reason::kBadRequest,
               "the certificate request has no subject, so it needs a critical ",
               "subjectAltName, such as --extension subjectAltName=critical,DNS:example.org.");
}

// The issuer's own limit counts, and those of the CAs that follow it in its file.
absl::Status CheckPathLength(const std::vector<Certificate>& chain,
                             std::optional<uint32_t> wanted) {
  int64_t room = INT64_MAX;
  int64_t below = 0;
  for (size_t i = 0; i < chain.size(); ++i) {
    X509* ca = chain[i].get();
    if (i > 0 &&
        X509_NAME_cmp(X509_get_issuer_name(chain[i - 1].get()), X509_get_subject_name(ca)) != 0) {
      break;
    }
    if (const int64_t limit = X509_get_pathlen(ca); limit >= 0)
      room = std::min(room, limit - below);
    if (X509_NAME_cmp(X509_get_issuer_name(ca), X509_get_subject_name(ca)) != 0) ++below;
  }
  if (room <= 0) {
    return Error(Reason::kBadRequest, "the issuer's path length is 0, so it cannot certify a CA.");
  }
  if (wanted.value_or(0) < room) return absl::OkStatus();
  return Error(Reason::kBadRequest, "the issuer's path length is ", room,
               ", so --path-length can be at most ", room - 1, ".");
}

// Sets the period, and returns words for its end.
absl::StatusOr<std::string> SetPeriod(const Signatory& signatory, const X509* issuer,
                                      const Profile& profile, X509* certificate,
                                      std::vector<std::string>& warnings) {
  ASSIGN_OR_RETURN(const Period period, PeriodOf(signatory, profile.days, profile.dates));
  const Time start = ToTime(period.start);
  const Time wanted = ToTime(period.end);
  const ASN1_TIME* limit = issuer != nullptr ? X509_get0_notAfter(issuer) : wanted.get();
  if (ASN1_TIME_compare(start.get(), limit) >= 0) {
    return Error(Reason::kBadRequest, "it would start after its issuer ends, at ", TextOf(limit),
                 ".");
  }
  const bool outlives = ASN1_TIME_compare(wanted.get(), limit) > 0;
  const bool cut = outlives && !profile.dates.not_after.has_value();
  if (outlives && !cut) {
    warnings.push_back(
        absl::StrCat("It outlives its issuer's certificate, which ends at ", TextOf(limit), "."));
  }
  if (period.end < signatory.now) warnings.emplace_back("It has already expired.");
  const ASN1_TIME* end = cut ? limit : wanted.get();
  LK_CHECK(X509_set1_notBefore(certificate, start.get()) && X509_set1_notAfter(certificate, end));
  return absl::StrCat(profile.dates.not_before ? "from " + TextOf(start.get()) + " " : "", "until ",
                      TextOf(end), cut ? " like its issuer" : "");
}

// A hash of the seed and of all else in the certificate, so no two differ and share a number.
Bytes SerialFor(const Signatory& signatory, View contents) {
  Bytes seed = ToBytes(AsView(signatory.seed));
  if (seed.empty()) {
    seed.resize(kSerialSize);
    FillRandom(seed);
  }
  const Digest digest = Sha256Of({Fields("leafkeep serial").Add(seed).Add(contents).bytes()});
  Bytes serial = ToBytes(View(digest).first(kSerialSize));
  serial[0] = (serial[0] & 0x3f) | 0x40;  // Positive, and always of this length.
  return serial;
}

// Fills the new `certificate`.
absl::StatusOr<Draft> Certify(const Signatory& signatory, X509* issuer, const X509_NAME* subject,
                              const X509_PUBKEY* key, const Profile& profile, X509* certificate) {
  if (profile.path_length.has_value() && !profile.ca) {
    return Error(Reason::kBadRequest, "only a CA has a path length. Add --intermediate.");
  }
  Draft draft = {
      .description = "a certificate", .pem_label = "CERTIFICATE", .subject = TextOf(subject)};
  ASSIGN_OR_RETURN(const std::string period,
                   SetPeriod(signatory, issuer, profile, certificate, draft.warnings));
  LK_CHECK(X509_set_version(certificate, X509_VERSION_3) &&
           X509_set_serialNumber(certificate, ToInteger({}).get()) &&
           X509_set_issuer_name(certificate, issuer ? X509_get_subject_name(issuer) : subject) &&
           X509_set_subject_name(certificate, subject));
  CopyKey(key, X509_get_X509_PUBKEY(certificate));
  RETURN_IF_ERROR(AddExtensions(certificate, issuer, profile));
  RETURN_IF_ERROR(CheckUsage(signatory, certificate, key, profile.ca));
  std::string holder = draft.subject;
  if (X509_NAME_entry_count(subject) == 0) {
    RETURN_IF_ERROR(CheckNameless(certificate, profile.ca));
    holder = TextOf(
        X509_get_ext(certificate, X509_get_ext_by_NID(certificate, NID_subject_alt_name, -1)));
  }

  ASSIGN_OR_RETURN(draft, DraftOf(signatory, certificate, X509_sign, i2d_X509, draft));
  const Bytes serial = SerialFor(signatory, draft.message);
  LK_CHECK(X509_set_serialNumber(certificate, ToInteger(serial).get()));
  draft.serial = ToHex(serial);
  draft.description =
      absl::StrCat("certificate ", draft.serial, " for ", holder, ", valid ", period);
  return DraftOf(signatory, certificate, X509_sign, i2d_X509, std::move(draft));
}

}  // namespace

absl::StatusOr<Draft> DraftSelfSigned(const Signatory& signatory, std::string_view subject,
                                      const Profile& profile) {
  ASSIGN_OR_RETURN(const PublicKey key, KeyOf(signatory));
  ASSIGN_OR_RETURN(const Name name, ParseName(subject));
  const Certificate certificate(X509_new());
  return Certify(signatory, nullptr, name.get(), key.get(), profile, certificate.get());
}

absl::StatusOr<Draft> DraftRequest(const Signatory& signatory, std::string_view subject) {
  ASSIGN_OR_RETURN(const PublicKey key, KeyOf(signatory));
  ASSIGN_OR_RETURN(const Name name, ParseName(subject));
  const Request request(X509_REQ_new());
  LK_CHECK(X509_REQ_set_version(request.get(), X509_REQ_VERSION_1) &&
           X509_REQ_set_subject_name(request.get(), name.get()));
  CopyKey(key.get(), X509_REQ_get_X509_PUBKEY(request.get()));
  return DraftOf(signatory, request.get(), X509_REQ_sign, i2d_X509_REQ,
                 {.description = "a certificate request for " + TextOf(name.get()),
                  .pem_label = "CERTIFICATE REQUEST",
                  .subject = TextOf(name.get())});
}

absl::StatusOr<Draft> DraftCertificate(const Signatory& signatory, View issuer, View request,
                                       const Profile& profile) {
  ASSIGN_OR_RETURN(const std::vector<Certificate> chain,
                   ReadIssuer(signatory, issuer, KU_KEY_CERT_SIGN));
  ASSIGN_OR_RETURN(const Request wish, ReadRequest(signatory.registry, request));
  if (profile.ca) RETURN_IF_ERROR(CheckPathLength(chain, profile.path_length));
  const X509_PUBKEY* key = X509_REQ_get_X509_PUBKEY(wish.get());
  const Certificate certificate(X509_new());
  ASSIGN_OR_RETURN(Draft draft,
                   Certify(signatory, chain[0].get(), X509_REQ_get_subject_name(wish.get()), key,
                           profile, certificate.get()));
  const X509_ALGOR* signature = nullptr;
  X509_REQ_get0_signature(wish.get(), nullptr, &signature);
  std::ranges::move(Weaknesses(key, signature, "The certificate request"),
                    std::back_inserter(draft.warnings));
  std::ranges::move(LeftOut(wish.get(), certificate.get()), std::back_inserter(draft.warnings));
  return draft;
}

}  // namespace leafkeep::pki
