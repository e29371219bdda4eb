#include "formats/pki/warnings.h"

#include <openssl/rsa.h>

namespace leafkeep::pki {
namespace {

constexpr int kMinSecurityBits = 112;

int HashOf(const X509_ALGOR* signature) {
  const int type = OBJ_obj2nid(signature->algorithm);
  if (type == NID_rsassaPss) {
    const Owned<RSA_PSS_PARAMS, RSA_PSS_PARAMS_free> parameters(static_cast<RSA_PSS_PARAMS*>(
        ASN1_TYPE_unpack_sequence(ASN1_ITEM_rptr(RSA_PSS_PARAMS), signature->parameter)));
    const bool named = parameters != nullptr && parameters->hashAlgorithm != nullptr;
    return named ? OBJ_obj2nid(parameters->hashAlgorithm->algorithm) : NID_sha1;
  }
  int hash = NID_undef;
  OBJ_find_sigid_algs(type, &hash, nullptr);
  return hash;
}

}  // namespace

std::vector<std::string> Weaknesses(const X509_PUBKEY* key, const X509_ALGOR* signature,
                                    std::string_view whose) {
  std::vector<std::string> sentences;
  const EVP_PKEY* known = X509_PUBKEY_get0(key);
  if (known != nullptr && EVP_PKEY_get_security_bits(known) < kMinSecurityBits) {
    sentences.push_back(absl::StrCat(whose, " has a weak key: ", EVP_PKEY_get0_type_name(known),
                                     " of ", EVP_PKEY_get_bits(known), " bits."));
  }
  X509_ALGOR* type = nullptr;
  X509_PUBKEY_get0_param(nullptr, nullptr, nullptr, &type, key);
  if (OBJ_obj2nid(type->algorithm) == NID_X9_62_id_ecPublicKey && type->parameter != nullptr &&
      type->parameter->type == V_ASN1_SEQUENCE) {
    sentences.push_back(
        absl::StrCat(whose, " has explicit curve parameters in place of a named ",
                     "curve. They can hide a weak one, and RFC 5480 forbids them."));
  }
  const int hash = signature != nullptr ? HashOf(signature) : NID_undef;
  if (hash == NID_md2 || hash == NID_md4 || hash == NID_md5 || hash == NID_sha1 ||
      hash == NID_ripemd160) {
    sentences.push_back(
        absl::StrCat(whose, " is signed with a weak hash: ", OBJ_nid2sn(hash), "."));
  }
  ERR_clear_error();
  return sentences;
}

std::vector<std::string> LeftOut(X509_REQ* request, const X509* certificate) {
  std::vector<std::string> sentences;
  STACK_OF(X509_EXTENSION)* wishes = X509_REQ_get_extensions(request);
  for (int i = 0; i < sk_X509_EXTENSION_num(wishes); ++i) {
    X509_EXTENSION* wish = sk_X509_EXTENSION_value(wishes, i);
    X509_EXTENSION* given = X509_get_ext(
        certificate, X509_get_ext_by_OBJ(certificate, X509_EXTENSION_get_object(wish), -1));
    if (given == nullptr) {
      sentences.push_back(absl::StrCat("The certificate request asks for ", TextOf(wish),
                                       ", which is left out. To grant it, add --extension."));
    } else if (ASN1_STRING_cmp(X509_EXTENSION_get_data(wish), X509_EXTENSION_get_data(given)) !=
               0) {
      sentences.push_back(absl::StrCat("The certificate request asks for ", TextOf(wish),
                                       ", but gets ", TextOf(given), "."));
    }
  }
  sk_X509_EXTENSION_pop_free(wishes, X509_EXTENSION_free);
  ERR_clear_error();
  return sentences;
}

}  // namespace leafkeep::pki
