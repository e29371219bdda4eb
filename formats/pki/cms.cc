#include "formats/pki/cms.h"

#include <openssl/pkcs7.h>

#include <memory>

#include "absl/strings/match.h"
#include "formats/identifiers.h"
#include "formats/pki/objects.h"

namespace leafkeep::pki {
namespace {

constexpr std::string_view kCertificate = "the signer's certificate";

struct ContentHash {
  std::string_view name;
  int nid;
};

// Each RFC matches the content's hash to the set's own.
absl::StatusOr<ContentHash> HashFor(const AlgorithmInfo& info) {
  const std::string_view family = info.family->name;
  if (info.own_prehash == "SHA2-256") return ContentHash{"SHA2-256", NID_sha256};
  if (info.own_prehash == "SHA2-384") return ContentHash{"SHA2-384", NID_sha384};
  if (family == formats::kEd25519 || family == formats::kMlDsa) {
    return ContentHash{"SHA2-512", NID_sha512};
  }
  if (family != formats::kLms && family != formats::kHss && family != formats::kSlhDsa) {
    return Error(Reason::kBadRequest, "no standard defines CMS for ", info.name,
                 ". Use an LMS, HSS, SLH-DSA, ECDSA, Ed25519 or ML-DSA key, or leave out --cms.");
  }
  if (absl::StrContains(info.name, "SHAKE-128")) return ContentHash{"SHAKE-128", NID_shake128};
  if (absl::StrContains(info.name, "SHAKE")) return ContentHash{"SHAKE-256", NID_shake256};
  if (family == formats::kSlhDsa && !absl::StrContains(info.name, "SHA2-128")) {
    return ContentHash{"SHA2-512", NID_sha512};
  }
  return ContentHash{"SHA2-256", NID_sha256};
}

// What is signed: the attributes as a SET, not under the tag that they have in the structure.
int EncodeAttributes(const PKCS7_SIGNER_INFO* signer, uint8_t** out) {
  return ASN1_item_i2d(reinterpret_cast<const ASN1_VALUE*>(signer->auth_attr), out,
                       ASN1_ITEM_rptr(PKCS7_ATTR_SIGN));
}

// RFC 6211: SEQUENCE { the hash, [1] IMPLICIT the signature's algorithm }
Bytes AlgorithmProtection(const X509_ALGOR* hash, const X509_ALGOR* signature) {
  using formats::Tag;
  const Bytes second = ToDer(i2d_X509_ALGOR, signature);
  return formats::Der(
      Tag::kSequence,
      {ToDer(i2d_X509_ALGOR, hash),
       formats::Der(Tag::kConstructed1, {formats::DerReader(second).Take(Tag::kSequence)})});
}

// RFC 8933 asks for this attribute, so that the signature covers both identifiers.
bool ProtectAlgorithms(PKCS7_SIGNER_INFO* signer) {
  const Bytes value = AlgorithmProtection(signer->digest_alg, signer->digest_enc_alg);
  return X509at_add1_attr_by_NID(&signer->auth_attr, NID_id_aa_CMSAlgorithmProtection,
                                 V_ASN1_SEQUENCE, value.data(),
                                 static_cast<int>(value.size())) != nullptr;
}

using SignerInfo = Owned<PKCS7_SIGNER_INFO, PKCS7_SIGNER_INFO_free>;

// All but who signs.
absl::StatusOr<SignerInfo> NewSigner(const Algorithm& algorithm, const ContentHash& hash,
                                     ContentDigest digest) {
  ASSIGN_OR_RETURN(const Bytes identifier, formats::StandardIdentifier(algorithm));
  ASSIGN_OR_RETURN(const Bytes content_digest, digest(hash.name));
  SignerInfo signer(PKCS7_SIGNER_INFO_new());
  const auto type = FromDer<Owned<X509_ALGOR, X509_ALGOR_free>>(d2i_X509_ALGOR, identifier);
  LK_CHECK(ASN1_INTEGER_set(signer->version, 1) &&
           X509_ALGOR_set0(signer->digest_alg, OBJ_nid2obj(hash.nid), V_ASN1_UNDEF, nullptr) &&
           X509_ALGOR_copy(signer->digest_enc_alg, type.get()) &&
           PKCS7_add_attrib_content_type(signer.get(), nullptr) &&
           ProtectAlgorithms(signer.get()) &&
           PKCS7_add1_attrib_digest(signer.get(), content_digest.data(),
                                    static_cast<int>(content_digest.size())));
  return signer;
}

}  // namespace

absl::StatusOr<std::optional<Bytes>> CmsMessage(const Algorithm& algorithm, ContentDigest digest) {
  const absl::StatusOr<ContentHash> hash = HashFor(algorithm.info());
  if (!hash.ok() || !formats::StandardIdentifier(algorithm).ok()) return std::nullopt;
  ASSIGN_OR_RETURN(const SignerInfo signer, NewSigner(algorithm, *hash, digest));
  return ToDer(EncodeAttributes, signer.get());
}

// OpenSSL's CMS type insists on holding the private key. Its PKCS #7 type does not, and version 1
// of SignedData is the same in both.
absl::StatusOr<Draft> DraftCms(const Signatory& signatory, View certificates, ContentDigest digest,
                               std::optional<View> attached) {
  ASSIGN_OR_RETURN(const ContentHash hash, HashFor(signatory.algorithm.info()));
  RETURN_IF_ERROR(formats::StandardIdentifier(signatory.algorithm).status());
  ASSIGN_OR_RETURN(const std::vector<Certificate> chain,
                   ReadCertificates(certificates, kCertificate));
  X509* own = chain[0].get();
  RETURN_IF_ERROR(CheckOwnCertificate(signatory, own, KU_DIGITAL_SIGNATURE, kCertificate));
  ASSIGN_OR_RETURN(SignerInfo owned, NewSigner(signatory.algorithm, hash, digest));

  const std::shared_ptr<PKCS7> cms(PKCS7_new(), PKCS7_free);
  PKCS7_SIGNER_INFO* signer = owned.release();  // PKCS7_add_signer passes it to `cms`.
  LK_CHECK(X509_NAME_set(&signer->issuer_and_serial->issuer, X509_get_issuer_name(own)) &&
           ASN1_STRING_copy(signer->issuer_and_serial->serial, X509_get0_serialNumber(own)));
  LK_CHECK(PKCS7_set_type(cms.get(), NID_pkcs7_signed) &&
           PKCS7_content_new(cms.get(), NID_pkcs7_data) && PKCS7_add_signer(cms.get(), signer));
  LK_CHECK(attached ? ASN1_OCTET_STRING_set(cms->d.sign->contents->d.data, attached->data(),
                                            static_cast<int>(attached->size()))
                    : PKCS7_set_detached(cms.get(), 1));
  // PKCS7_add_signer lists the hash with NULL parameters, which must be absent.
  LK_CHECK(X509_ALGOR_copy(sk_X509_ALGOR_value(cms->d.sign->md_algs, 0), signer->digest_alg));
  for (const Certificate& certificate : chain) {
    LK_CHECK(PKCS7_add_certificate(cms.get(), certificate.get()));
  }

  return Draft{absl::StrCat(attached ? "an attached" : "a detached", " CMS signature by ",
                            TextOf(X509_get_subject_name(own))),
               "CMS", ToDer(EncodeAttributes, signer),
               [cms, signer, &algorithm = signatory.algorithm](View raw) {
                 const Bytes signature = formats::StandardSignature(algorithm, raw);
                 LK_CHECK(ASN1_OCTET_STRING_set(signer->enc_digest, signature.data(),
                                                static_cast<int>(signature.size())));
                 return ToDer(i2d_PKCS7, cms.get());
               }};
}

}  // namespace leafkeep::pki
