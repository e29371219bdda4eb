#include "formats/pki/chain.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <set>
#include <span>
#include <utility>

#include "formats/pki/objects.h"
#include "formats/pki/validation.h"
#include "formats/pki/warnings.h"

namespace leafkeep::pki {
namespace {

// Otherwise a root at the front would pass, and nothing behind it would be looked at.
absl::Status CheckOrder(std::span<const Certificate> chain) {
  const X509_NAME* first = X509_get_subject_name(chain[0].get());
  for (const Certificate& other : chain.subspan(1)) {
    if (X509_NAME_cmp(X509_get_issuer_name(other.get()), first) == 0 &&
        X509_NAME_cmp(X509_get_subject_name(other.get()), first) != 0) {
      return Error(Reason::kBadRequest, "the chain starts with ", SubjectOf(chain[0].get()),
                   ", which issued ", SubjectOf(other.get()),
                   ". Put the certificate in question first.");
    }
  }
  return absl::OkStatus();
}

// Whether a certificate or CRL names the same algorithm within its signed part as after it.
bool NamesOneAlgorithm(View der) {
  formats::DerReader outer = formats::DerReader(der).TakeSequence();
  formats::DerReader fields = outer.TakeSequence();
  while (fields.ok() && !fields.Peek(formats::Tag::kSequence)) fields.TakeElement();
  return Equal(fields.TakeElement(), outer.TakeElement()) && fields.ok();
}

// OpenSSL applies every rule of RFC 5280, but only to keys of types that it knows. So it gets twins
// of the certificates and CRLs, in which a throw-away key stands in for each real one. A twin is
// signed by a stand-in only if the real key signed the original, and else by a key of nobody's.
class Twins {
 public:
  Twins(const Registry& registry, const std::vector<Certificate>& certificates)
      : registry_(registry), certificates_(certificates) {}

  EVP_PKEY* KeyOf(const X509* certificate) {
    StandInKey& key = keys_[ToDer(i2d_X509_PUBKEY, X509_get_X509_PUBKEY(certificate))];
    if (key == nullptr) key = NewStandInKey();
    return key.get();
  }

  absl::StatusOr<Certificate> Of(X509* certificate) {
    EVP_PKEY* signer =
        SignerOf(certificate, X509_get_issuer_name(certificate), i2d_X509, X509_verify);
    auto twin = Copy<Certificate>(certificate, i2d_X509_AUX, d2i_X509_AUX);
    const bool made = twin != nullptr && X509_set_pubkey(twin.get(), KeyOf(certificate)) == 1 &&
                      X509_sign(twin.get(), signer, nullptr) > 0;
    if (made) twin = Copy<Certificate>(twin.get(), i2d_X509_AUX, d2i_X509_AUX);
    if (made && twin != nullptr) return twin;
    return Error(Reason::kBadRequest, "a certificate is damaged: ", LastOpenSslError(), ".");
  }

  absl::StatusOr<Crl> Of(Crl crl) {
    EVP_PKEY* signer =
        SignerOf(crl.get(), X509_CRL_get_issuer(crl.get()), i2d_X509_CRL, X509_CRL_verify);
    if (X509_CRL_sign(crl.get(), signer, nullptr) > 0) {
      if (Crl twin = Copy<Crl>(crl.get(), i2d_X509_CRL, d2i_X509_CRL)) return twin;
    }
    return Error(Reason::kBadRequest, "a CRL is damaged: ", LastOpenSslError(), ".");
  }

 private:
  // Through DER, so that nothing which OpenSSL has cached comes along.
  template <typename Owner, typename T>
  static Owner Copy(const T* object, int (*encode)(const T*, uint8_t**), auto decode) {
    return encode(object, nullptr) > 0 ? FromDer<Owner>(decode, ToDer(encode, object)) : nullptr;
  }

  template <typename T>
  EVP_PKEY* SignerOf(T* object, const X509_NAME* issuer, int (*encode)(const T*, uint8_t**),
                     int (*verify)(T*, EVP_PKEY*)) {
    const Bytes der = ToDer(encode, object);
    for (const Certificate& candidate : certificates_) {
      if (X509_NAME_cmp(issuer, X509_get_subject_name(candidate.get())) != 0) continue;
      EVP_PKEY* known = X509_get0_pubkey(candidate.get());
      const bool signed_it = (NamesOneAlgorithm(der) &&
                              IsSignedBy(registry_, der, X509_get_X509_PUBKEY(candidate.get()))) ||
                             (known != nullptr && verify(object, known) == 1);
      ERR_clear_error();
      if (signed_it) return KeyOf(candidate.get());
    }
    return nobodys_.get();
  }

  const Registry& registry_;
  const std::vector<Certificate>& certificates_;
  std::map<Bytes, StandInKey> keys_;  // By the real key.
  const StandInKey nobodys_ = NewStandInKey();
};

absl::StatusOr<std::vector<Crl>> ReadTwinCrls(const std::vector<Bytes>& files, Twins& twins) {
  std::vector<Crl> all;
  for (const Bytes& file : files) {
    ASSIGN_OR_RETURN(std::vector<Crl> crls, ReadCrls(file, "the file of --crl"));
    for (Crl& crl : crls) {
      if (X509_CRL_get_ext_by_NID(crl.get(), NID_delta_crl, -1) >= 0) {
        return Error(Reason::kBadRequest, "--crl takes a complete CRL, not a delta CRL.");
      }
      ASSIGN_OR_RETURN(all.emplace_back(), twins.Of(std::move(crl)));
    }
  }
  return all;
}

// `path` is made of `twins`, which are those of `real`. The first `untrusted` are from the chain.
ChainVerdict Describe(const STACK_OF(X509) * path, const std::vector<Certificate>& real,
                      const std::vector<Certificate>& twins, size_t untrusted,
                      const std::set<int>& uncovered) {
  ChainVerdict verdict;
  std::set<size_t> used;
  for (int depth = 0; depth < sk_X509_num(path); ++depth) {
    const X509* certificate = nullptr;
    for (size_t i = 0; i < twins.size(); ++i) {
      if (X509_cmp(twins[i].get(), sk_X509_value(path, depth)) != 0) continue;
      certificate = real[i].get();
      used.insert(i);
    }
    LK_CHECK(certificate != nullptr);
    const std::string& subject = verdict.path.emplace_back(SubjectOf(certificate));
    const bool anchor = depth + 1 == sk_X509_num(path);
    std::ranges::move(Weaknesses(X509_get_X509_PUBKEY(certificate),
                                 anchor ? nullptr : X509_get0_tbs_sigalg(certificate), subject),
                      std::back_inserter(verdict.warnings));
    if (!anchor && uncovered.contains(depth)) {
      verdict.warnings.push_back(absl::StrCat("No CRL that was given covers ", subject, "."));
    }
  }
  for (size_t i = 0; i < untrusted; ++i) {
    if (used.contains(i)) continue;
    verdict.warnings.push_back(
        absl::StrCat(SubjectOf(real[i].get()), " is not on that path, and was not checked."));
  }
  return verdict;
}

}  // namespace

absl::StatusOr<ChainVerdict> VerifyChain(const Registry& registry, const ChainFiles& files,
                                         absl::Time now) {
  std::vector<Certificate> real;
  for (const Bytes& file : files.chain) {
    ASSIGN_OR_RETURN(auto more, ReadCertificates(file, "the chain"));
    std::ranges::move(more, std::back_inserter(real));
  }
  const size_t untrusted = real.size();
  if (untrusted == 0) return Error(Reason::kBadRequest, "there is no certificate to check.");
  ASSIGN_OR_RETURN(auto anchors, ReadCertificates(files.anchors, "the CA"));
  std::ranges::move(anchors, std::back_inserter(real));

  Twins twins(registry, real);
  std::vector<Certificate> certificates;
  for (const Certificate& certificate : real) {
    ASSIGN_OR_RETURN(certificates.emplace_back(), twins.Of(certificate.get()));
  }
  RETURN_IF_ERROR(CheckOrder(std::span(real).first(untrusted)));
  ASSIGN_OR_RETURN(const std::vector<Crl> crls, ReadTwinCrls(files.crls, twins));

  const Validation all(certificates, untrusted, crls, now);
  if (!all.valid()) return ChainVerdict{all.Problem()};
  // OpenSSL takes one CRL for a certificate, and prefers that of the key which issued it. So an old
  // CRL of that key would hide what the CA's next key has revoked.
  for (const Crl& crl : crls) {
    if (all.Used(crl) || all.Replaced(crl)) continue;
    const Validation alone(certificates, untrusted, {&crl, 1}, now);
    if (alone.revoked()) return ChainVerdict{alone.Problem()};
    if (alone.Used(crl)) continue;
    // A wrong file must not pass for a check of revocation.
    return Error(Reason::kBadRequest, "the CRL of ", TextOf(X509_CRL_get_issuer(crl.get())),
                 " covers no certificate of this chain: it has another scope, or another key ",
                 "signed it. If that key is the CA's too, add its certificate to the chain.");
  }
  return Describe(all.path(), real, certificates, untrusted, all.uncovered());
}

}  // namespace leafkeep::pki
