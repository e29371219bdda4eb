#include "formats/pki/objects.h"

#include <openssl/err.h>

#include <algorithm>

#include "absl/strings/ascii.h"
#include "base/armor.h"
#include "core/verifier.h"
#include "formats/digest.h"
#include "formats/identifiers.h"
#include "formats/key_file.h"
#include "formats/public_key.h"
#include "formats/signature.h"

namespace leafkeep::pki {
namespace {

using formats::Content;
using formats::DerReader;

template <typename Owner>
absl::StatusOr<Owner> Decode(auto decode, const Payload& payload, std::string_view what,
                             std::string_view kind) {
  if (auto object = FromDer<Owner>(decode, payload.bytes.view())) return object;
  std::string found = payload.Describe();
  if (!payload.label.empty()) absl::StrAppend(&found, ", labelled ", payload.label);
  const Content content = formats::ContentOf(payload);
  if (content == Content::kPrivateKey) found = "a private key";
  if (content == Content::kEncryptedKey) found = "an encrypted private key";
  return Error(Reason::kBadRequest, what, " is not ", kind, ": it holds ", found, ".");
}

template <typename Owner>
absl::StatusOr<std::vector<Owner>> DecodeAll(auto decode, View file, std::string_view what,
                                             std::string_view kind) {
  ASSIGN_OR_RETURN(const std::vector<Payload> blocks, UnarmorAll(file, what));
  std::vector<Owner> objects;
  for (const Payload& block : blocks) {
    ASSIGN_OR_RETURN(objects.emplace_back(), Decode<Owner>(decode, block, what, kind));
  }
  return objects;
}

}  // namespace

absl::StatusOr<std::vector<Certificate>> ReadCertificates(View file, std::string_view what) {
  // A TRUSTED CERTIFICATE has OpenSSL's settings behind it.
  return DecodeAll<Certificate>(d2i_X509_AUX, file, what, "a certificate");
}

absl::StatusOr<std::vector<Crl>> ReadCrls(View file, std::string_view what) {
  return DecodeAll<Crl>(d2i_X509_CRL, file, what, "a CRL");
}

absl::StatusOr<Crl> ReadCrl(View file, std::string_view what) {
  ASSIGN_OR_RETURN(const Payload payload, Unarmor(file, what));
  return Decode<Crl>(d2i_X509_CRL, payload, what, "a CRL");
}

absl::StatusOr<Request> ReadRequest(const Registry& registry, View file) {
  constexpr std::string_view kWhat = "the certificate request file";
  ASSIGN_OR_RETURN(const Payload payload, Unarmor(file, kWhat));
  ASSIGN_OR_RETURN(Request request,
                   Decode<Request>(d2i_X509_REQ, payload, kWhat, "a certificate request"));
  if (IsSignedBy(registry, ToDer(i2d_X509_REQ, request.get()),
                 X509_REQ_get_X509_PUBKEY(request.get()))) {
    return request;
  }
  EVP_PKEY* key = X509_REQ_get0_pubkey(request.get());
  const bool valid = key != nullptr && X509_REQ_verify(request.get(), key) == 1;
  ERR_clear_error();
  if (valid) return request;
  return Error(Reason::kBadRequest,
               "the certificate request's signature is not valid, or is of a type that ",
               "neither Leafkeep nor OpenSSL knows. Ask for a new one.");
}

absl::Status CheckOwnCertificate(const Signatory& signatory, X509* certificate, uint32_t usage,
                                 std::string_view what) {
  const absl::StatusOr<formats::PublicKey> key = formats::IdentifyPublicKey(
      signatory.registry, signatory.algorithm.info().name, ToDer(i2d_X509, certificate));
  if (!key.ok() || !Equal(key->bytes, signatory.public_key)) {
    return Error(Reason::kBadRequest, what, ", of ", TextOf(X509_get_subject_name(certificate)),
                 ", is for another key. Check --key and --key-version.");
  }
  if (!key->prehash.empty()) {
    return Error(
        Reason::kBadRequest, what, " ties the key to the pre-hash mode, but certificates, ",
        "CRLs and CMS are signed in the pure mode. Certify it anew, from `leafkeep cert csr`.");
  }
  const ASN1_TIME* start = X509_get0_notBefore(certificate);
  const ASN1_TIME* end = X509_get0_notAfter(certificate);
  const Time now = ToTime(signatory.now);
  if (ASN1_TIME_compare(start, now.get()) > 0 || ASN1_TIME_compare(now.get(), end) > 0) {
    return Error(Reason::kBadRequest, what, " is valid only from ", TextOf(start), " to ",
                 TextOf(end), ". Renew it, or check this machine's clock.");
  }
  if (usage != KU_DIGITAL_SIGNATURE && (X509_get_extension_flags(certificate) & EXFLAG_CA) == 0) {
    return Error(Reason::kBadRequest, what, " is not that of a CA.");
  }
  if ((X509_get_key_usage(certificate) & usage) == 0) {
    return Error(Reason::kBadRequest, what, " has a key usage that does not allow this.");
  }
  return absl::OkStatus();
}

bool IsSignedBy(const Registry& registry, View der, const X509_PUBKEY* key) {
  DerReader fields = DerReader(der).TakeSequence();
  const View message = fields.TakeElement();
  const formats::Identifier identifier = formats::TakeIdentifier(fields);
  const View signature = fields.TakeBits();
  const auto read =
      formats::FitToKeyFile(registry, "", ToDer(i2d_X509_PUBKEY, key), {ToBytes(signature)});
  if (!fields.done() || !read.ok() || !identifier.Names(*read->algorithm) ||
      identifier.prehash != read->prehash) {
    return false;
  }
  Verifier verifier(*read->algorithm, read->public_key, read->signature.bytes,
                    {.prehash = read->prehash});
  if (read->prehash.empty()) return std::move(verifier).Finish(message).valid;
  const absl::StatusOr<Bytes> digest = formats::DigestOf(read->prehash, message);
  return digest.ok() && std::move(verifier).Finish(*digest).valid;
}

std::string TextOf(const X509_NAME* name) {
  constexpr auto kFlags = XN_FLAG_RFC2253 & ~XN_FLAG_DN_REV;
  return Printed([&](BIO* out) { X509_NAME_print_ex(out, name, 0, kFlags); });
}

std::string TextOf(const ASN1_TIME* time) {
  return Printed([&](BIO* out) { ASN1_TIME_print_ex(out, time, ASN1_DTFLGS_ISO8601); });
}

std::string TextOf(const ASN1_OBJECT* type) {
  const int nid = OBJ_obj2nid(type);
  return nid != NID_undef ? OBJ_nid2sn(nid)
                          : Printed([&](BIO* out) { i2a_ASN1_OBJECT(out, type); });
}

std::string HexOf(const ASN1_INTEGER* serial) {
  return absl::StrCat(ASN1_STRING_type(serial) == V_ASN1_NEG_INTEGER ? "-" : "",
                      ToHex(View(ASN1_STRING_get0_data(serial), ASN1_STRING_length(serial))));
}

std::string TextOf(X509_EXTENSION* extension) {
  constexpr size_t kMaxSize = 400;
  std::string value = Printed([&](BIO* out) { X509V3_EXT_print(out, extension, 0, 0); });
  ERR_clear_error();
  absl::RemoveExtraAsciiWhitespace(&value);
  // A stranger may have written it, and a terminal would obey its control characters.
  std::ranges::replace_if(value, [](char c) { return !absl::ascii_isprint(c); }, ' ');
  if (value.size() > kMaxSize) value = value.substr(0, kMaxSize) + "...";
  const std::string type = TextOf(X509_EXTENSION_get_object(extension));
  return value.empty() ? type : absl::StrCat(type, " (", value, ")");
}

std::string LastOpenSslError() {
  const char* reason = ERR_reason_error_string(ERR_peek_error());
  ERR_clear_error();
  return reason != nullptr ? reason : "OpenSSL refuses it";
}

StandInKey NewStandInKey() {
  StandInKey key(EVP_PKEY_Q_keygen(nullptr, nullptr, "ED25519"));
  LK_CHECK(key != nullptr);
  return key;
}

Time ToTime(absl::Time time) {
  Time result(ASN1_TIME_set(nullptr, absl::ToTimeT(time)));
  LK_CHECK(result != nullptr);
  return result;
}

std::optional<absl::Time> FromTime(const ASN1_TIME* time) {
  std::tm fields{};
  if (time == nullptr || ASN1_TIME_to_tm(time, &fields) != 1) return std::nullopt;
  return absl::FromTM(fields, absl::UTCTimeZone());
}

Integer ToInteger(View magnitude) {
  const Number number(BN_bin2bn(magnitude.data(), static_cast<int>(magnitude.size()), nullptr));
  return Integer(BN_to_ASN1_INTEGER(number.get(), nullptr));
}

}  // namespace leafkeep::pki
