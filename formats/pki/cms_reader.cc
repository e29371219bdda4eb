#include "formats/pki/cms_reader.h"

#include <openssl/cms.h>

#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "base/armor.h"
#include "core/framing.h"
#include "formats/key_file.h"
#include "formats/pki/objects.h"

namespace leafkeep::pki {
namespace {

using formats::DerReader;
using formats::Tag;
using Envelope = Owned<CMS_ContentInfo, CMS_ContentInfo_free>;

// Null if it is CMS, but damaged.
std::optional<Envelope> Open(View file) {
  if (absl::StartsWithIgnoreCase(AsText(file), "MIME-Version:")) {
    return Envelope(SMIME_read_CMS(Reading(file).get(), nullptr));
  }
  const absl::StatusOr<Payload> payload = Unarmor(file, "");
  if (!payload.ok() || formats::ContentOf(*payload) != formats::Content::kCms) return std::nullopt;
  return FromDer<Envelope>(d2i_CMS_ContentInfo, payload->bytes.view());
}

Bytes BytesOf(const ASN1_STRING* string) {
  return ToBytes(View(ASN1_STRING_get0_data(string), ASN1_STRING_length(string)));
}

// Null unless the signer has the attribute once, with one value of that type.
template <typename T>
const T* AttributeOf(const CMS_SignerInfo* signer, int attribute, int type) {
  constexpr int kOnlyOne = -3;
  return static_cast<const T*>(
      CMS_signed_get0_data_by_OBJ(signer, OBJ_nid2obj(attribute), kOnlyOne, type));
}

// Whether the attribute of RFC 6211, if there is one, names the signer's algorithms. Absent and
// NULL parameters mean the same, and these algorithms have no others.
bool AlgorithmsAgree(const CMS_SignerInfo* signer, const std::string& hash,
                     const std::string& signature) {
  if (CMS_signed_get_attr_by_NID(signer, NID_id_aa_CMSAlgorithmProtection, -1) < 0) return true;
  const auto* value =
      AttributeOf<ASN1_STRING>(signer, NID_id_aa_CMSAlgorithmProtection, V_ASN1_SEQUENCE);
  if (value == nullptr) return false;
  const Bytes der = BytesOf(value);
  DerReader fields = DerReader(der).TakeSequence();
  return fields.TakeSequence().TakeOid() == hash &&
         DerReader(fields.Take(Tag::kConstructed1)).TakeOid() == signature && fields.done();
}

formats::Identifier IdentifierOf(const X509_ALGOR* algorithm) {
  const Bytes der = ToDer(i2d_X509_ALGOR, algorithm);
  DerReader reader(der);
  return formats::TakeIdentifier(reader);
}

// Returns what is wrong with it, if anything.
std::string_view ReadSigner(CMS_ContentInfo* cms, CMS_SignerInfo* info, CmsSigner& signer) {
  X509* certificate = nullptr;
  X509_ALGOR* hash = nullptr;
  X509_ALGOR* algorithm = nullptr;
  CMS_SignerInfo_get0_algs(info, nullptr, &certificate, &hash, &algorithm);
  if (certificate != nullptr) signer.name = TextOf(X509_get_subject_name(certificate));
  signer.algorithm = IdentifierOf(algorithm);
  signer.signature = BytesOf(CMS_SignerInfo_get0_signature(info));

  const ASN1_OBJECT* content_type = CMS_get0_eContentType(cms);
  const int count = CMS_signed_get_attr_count(info);
  if (count < 0) return OBJ_obj2nid(content_type) == NID_pkcs7_data ? "" : "lacks its attributes";
  const auto* signed_type = AttributeOf<ASN1_OBJECT>(info, NID_pkcs9_contentType, V_ASN1_OBJECT);
  const auto* digest = AttributeOf<ASN1_STRING>(info, NID_pkcs9_messageDigest, V_ASN1_OCTET_STRING);
  if (signed_type == nullptr || digest == nullptr) return "needs one content type and one digest";
  if (OBJ_cmp(signed_type, content_type) != 0) return "was made for another type of content";
  if (!AlgorithmsAgree(info, IdentifierOf(hash).oid, signer.algorithm.oid)) {
    return "names other algorithms than those that were signed";
  }
  const absl::StatusOr<const Prehash*> function =
      FindPrehash(absl::StrReplaceAll(TextOf(hash->algorithm), {{"SHA512-", "SHA512/"}}));
  if (!function.ok()) return "rests on a hash that is weak or unknown";
  signer.hash = (*function)->name;
  signer.digest = BytesOf(digest);

  // What is signed is the attributes as a SET, in the order in which they came.
  Bytes attributes;
  for (int i = 0; i < count; ++i) {
    const Bytes attribute = ToDer(i2d_X509_ATTRIBUTE, CMS_signed_get_attr(info, i));
    attributes.insert(attributes.end(), attribute.begin(), attribute.end());
  }
  signer.attributes = formats::Der(Tag::kSet, {attributes});
  return "";
}

}  // namespace

absl::StatusOr<std::optional<Cms>> ReadCms(View file) {
  const std::optional<Envelope> envelope = Open(file);
  ERR_clear_error();
  if (!envelope.has_value()) return std::nullopt;
  CMS_ContentInfo* info = envelope->get();
  if (info == nullptr || OBJ_obj2nid(CMS_get0_type(info)) != NID_pkcs7_signed) {
    return Cms{
        .flaw = "The signature file is CMS, but is damaged or cut short, or is not signed data."};
  }
  Cms cms;
  if (ASN1_OCTET_STRING* const* content = CMS_get0_content(info); content && *content) {
    cms.content = BytesOf(*content);
  }
  CMS_set1_signers_certs(info, nullptr, 0);
  std::string other_type;
  const STACK_OF(CMS_SignerInfo)* signers = CMS_get0_SignerInfos(info);
  for (int i = 0; i < sk_CMS_SignerInfo_num(signers); ++i) {
    CmsSigner signer;
    const std::string_view flaw = ReadSigner(info, sk_CMS_SignerInfo_value(signers, i), signer);
    if (signer.algorithm.family.empty()) {
      other_type = formats::NameOfOid(signer.algorithm.oid);
    } else if (flaw.empty()) {
      cms.signers.push_back(std::move(signer));
    } else {
      cms.flaw = absl::StrCat("The CMS signature ", flaw, ".");
    }
  }
  ERR_clear_error();
  if (!cms.signers.empty() || !cms.flaw.empty()) return cms;
  if (other_type.empty()) return Error(Reason::kBadRequest, "the CMS file has no signer.");
  return Error(Reason::kBadRequest, "the CMS signature is of type ", other_type,
               ", which is not one of Leafkeep's algorithms.");
}

}  // namespace leafkeep::pki
