#include "formats/pki/validation.h"

#include <algorithm>

namespace leafkeep::pki {

std::string SubjectOf(const X509* certificate) {
  const std::string subject = TextOf(X509_get_subject_name(certificate));
  return subject.empty() ? "serial 0x" + HexOf(X509_get0_serialNumber(certificate)) : subject;
}

Validation::Validation(const std::vector<Certificate>& certificates, size_t untrusted,
                       std::span<const Crl> crls, absl::Time now) {
  for (size_t i = 0; i < certificates.size(); ++i) {
    LK_CHECK(i < untrusted ? sk_X509_push(intermediates_.get(), certificates[i].get())
                           : X509_STORE_add_cert(store_.get(), certificates[i].get()));
  }
  for (const Crl& crl : crls) LK_CHECK(sk_X509_CRL_push(crls_.get(), crl.get()));
  const auto start = [&] {
    LK_CHECK(X509_STORE_CTX_init(context_.get(), store_.get(), certificates[0].get(),
                                 intermediates_.get()));
  };
  start();  // Only a context tells OpenSSL's own function, which ours then wraps.
  look_up_ = X509_STORE_CTX_get_cert_crl(context_.get());
  X509_STORE_CTX_cleanup(context_.get());
  X509_STORE_set_cert_crl(store_.get(), LookUp);
  X509_STORE_set_verify_cb(store_.get(), Judge);
  start();
  // A store would look for them only under the name of each certificate's issuer.
  X509_STORE_CTX_set0_crls(context_.get(), crls_.get());

  X509_VERIFY_PARAM* parameters = X509_STORE_CTX_get0_param(context_.get());
  constexpr auto kAlways =
      X509_V_FLAG_PARTIAL_CHAIN | X509_V_FLAG_CHECK_SS_SIGNATURE | X509_V_FLAG_POLICY_CHECK;
  constexpr auto kCrls =
      X509_V_FLAG_CRL_CHECK | X509_V_FLAG_CRL_CHECK_ALL | X509_V_FLAG_EXTENDED_CRL_SUPPORT;
  X509_VERIFY_PARAM_set_time(parameters, absl::ToTimeT(now));
  LK_CHECK(X509_VERIFY_PARAM_set_flags(parameters, kAlways | (crls.empty() ? 0 : kCrls)) &&
           X509_VERIFY_PARAM_add0_policy(parameters, OBJ_nid2obj(NID_any_policy)) &&
           X509_STORE_CTX_set_app_data(context_.get(), this));
  valid_ = X509_verify_cert(context_.get()) == 1;
  ERR_clear_error();
}

std::string Validation::Problem() const {
  const X509* culprit = X509_STORE_CTX_get_current_cert(context_.get());
  return absl::StrCat(
      SubjectOf(culprit != nullptr ? culprit : X509_STORE_CTX_get0_cert(context_.get())), ": ",
      X509_verify_cert_error_string(X509_STORE_CTX_get_error(context_.get())), ".");
}

bool Validation::Used(const Crl& crl) const {
  return std::ranges::any_of(
      used_, [&](const X509_CRL* one) { return X509_CRL_match(one, crl.get()) == 0; });
}

bool Validation::Replaced(const Crl& crl) const {
  const int length = sk_X509_num(path());
  bool replaced = false;
  // A root by itself is its own issuer.
  for (int depth = 0; depth < std::max(1, length - 1) && !replaced; ++depth) {
    const X509* issuer = sk_X509_value(path(), std::min(depth + 1, length - 1));
    replaced =
        !uncovered_.contains(depth) && X509_CRL_verify(crl.get(), X509_get0_pubkey(issuer)) == 1;
  }
  ERR_clear_error();
  return replaced;
}

// The path of a CRL's own signer is checked in a context of its own, under ours.
Validation& Validation::Of(X509_STORE_CTX* context) {
  X509_STORE_CTX* parent = X509_STORE_CTX_get0_parent_ctx(context);
  return *static_cast<Validation*>(
      X509_STORE_CTX_get_app_data(parent != nullptr ? parent : context));
}

int Validation::LookUp(X509_STORE_CTX* context, X509_CRL* crl, X509* certificate) {
  // OpenSSL also looks in a CRL whose scope is wrong, once Judge has let that pass.
  if (!Of(context).out_of_scope_.contains({crl, certificate})) Of(context).used_.insert(crl);
  return Of(context).look_up_(context, crl, certificate);
}

// A certificate may lack a CRL. So may that of a CRL's signer, if only its own CRL would cover it.
int Validation::Judge(int ok, X509_STORE_CTX* context) {
  if (ok != 0) return ok;
  const int error = X509_STORE_CTX_get_error(context);
  const bool lacks =
      error == X509_V_ERR_UNABLE_TO_GET_CRL || error == X509_V_ERR_DIFFERENT_CRL_SCOPE;
  if (lacks) {
    Of(context).out_of_scope_.emplace(X509_STORE_CTX_get0_current_crl(context),
                                      X509_STORE_CTX_get_current_cert(context));
  }
  if (X509_STORE_CTX_get0_parent_ctx(context) != nullptr) {
    return lacks || error == X509_V_ERR_CRL_PATH_VALIDATION_ERROR;
  }
  if (lacks) Of(context).uncovered_.insert(X509_STORE_CTX_get_error_depth(context));
  return lacks;
}

}  // namespace leafkeep::pki
