#include "formats/pki/signed_part.h"

#include <openssl/pkcs7.h>

#include <algorithm>

#include "base/armor.h"
#include "base/crypto.h"
#include "formats/der.h"
#include "formats/pki/cms_reader.h"
#include "formats/pki/objects.h"

namespace leafkeep::pki {
namespace {

using formats::Der;
using formats::DerReader;
using formats::Tag;

constexpr auto kNames = XN_FLAG_RFC2253 & ~XN_FLAG_DN_REV;
// OpenSSL cannot print a hash-based key. It is to dump an extension that it does not know.
constexpr auto kParts = X509_FLAG_NO_SIGDUMP | X509_FLAG_NO_PUBKEY | X509V3_EXT_DUMP_UNKNOWN;

std::string KeyLine(const X509_PUBKEY* key) {
  ASN1_OBJECT* type = nullptr;
  X509_PUBKEY_get0_param(&type, nullptr, nullptr, nullptr, key);
  return absl::StrCat("Public key: ", TextOf(type), ", whose DER has the SHA-256\n    ",
                      ToHex(Sha256Of({ToDer(i2d_X509_PUBKEY, key)})), "\n");
}

// OpenSSL reads only whole structures, so the part gets an empty signature.
std::optional<std::string> DecodeX509(View part) {
  const Bytes no_algorithm = Der(Tag::kSequence, {formats::DerOid("0.0")});
  const Bytes whole = Der(Tag::kSequence, {part, no_algorithm, formats::DerBits({})});
  if (const auto certificate = FromDer<Certificate>(d2i_X509, whole)) {
    return Printed([&](BIO* out) { X509_print_ex(out, certificate.get(), kNames, kParts); }) +
           KeyLine(X509_get_X509_PUBKEY(certificate.get()));
  }
  if (const auto request = FromDer<Request>(d2i_X509_REQ, whole)) {
    return Printed([&](BIO* out) { X509_REQ_print_ex(out, request.get(), kNames, kParts); }) +
           KeyLine(X509_REQ_get_X509_PUBKEY(request.get()));
  }
  if (const auto crl = FromDer<Crl>(d2i_X509_CRL, whole)) {
    const std::string text = Printed([&](BIO* out) { X509_CRL_print_ex(out, crl.get(), kNames); });
    return text.substr(0, text.rfind("    Signature Algorithm"));
  }
  return std::nullopt;
}

struct Attribute {
  std::string name;
  View values;
};

// RFC 5652: SET OF SEQUENCE { type, SET OF value }. None unless they include a digest.
std::vector<Attribute> CmsAttributesIn(View part) {
  DerReader outer(part);
  std::vector<Attribute> found;
  for (DerReader attributes(outer.Take(Tag::kSet)); !attributes.done();) {
    DerReader attribute = attributes.TakeSequence();
    found.push_back({formats::NameOfOid(attribute.TakeOid()),
                     formats::WithoutOctetString(attribute.Take(Tag::kSet))});
    if (!attribute.done()) return {};
  }
  if (!outer.done() || std::ranges::count(found, "messageDigest", &Attribute::name) == 0) return {};
  return found;
}

std::optional<std::string> DecodeCms(View part) {
  const std::vector<Attribute> attributes = CmsAttributesIn(part);
  if (attributes.empty()) return std::nullopt;
  std::string text = "The signed attributes of a CMS signature:\n";
  for (const auto& [name, values] : attributes) {
    absl::StrAppend(&text, "    ", name, ": ", ToHex(values), "\n");
  }
  return text;
}

}  // namespace

std::vector<Bytes> SignedPartsOf(View file) {
  std::vector<Bytes> parts;
  if (const auto cms = ReadCms(file); cms.ok() && cms->has_value()) {
    for (const CmsSigner& signer : (*cms)->signers) {
      if (signer.attributes) parts.push_back(*signer.attributes);
    }
  } else if (const auto blocks = UnarmorAll(file, "the file"); blocks.ok()) {
    // Of a chain, the certificate that it is for.
    const View part = DerReader(blocks->front().bytes.view()).TakeSequence().TakeElement();
    if (DecodeX509(part)) parts.push_back(ToBytes(part));
  }
  return parts;
}

bool HasWeakCmsDigest(View message) {
  constexpr size_t kShortestSound = 28;
  return std::ranges::any_of(CmsAttributesIn(message), [](const Attribute& attribute) {
    return attribute.name == "messageDigest" && attribute.values.size() < kShortestSound;
  });
}

std::optional<std::string> DecodeSignedPart(View message) {
  std::optional<std::string> text = DecodeX509(message);
  ERR_clear_error();
  return text ? text : DecodeCms(message);
}

}  // namespace leafkeep::pki
