#include "client/pkcs11/mechanisms.h"

#include <utility>

namespace leafkeep::pkcs11 {
namespace {

constexpr std::pair<ck_mechanism_type_t, std::string_view> kHashes[] = {
    {CKM_SHA224, "SHA2-224"},
    {CKM_SHA256, "SHA2-256"},
    {CKM_SHA384, "SHA2-384"},
    {CKM_SHA512, "SHA2-512"},
    {CKM_SHA512_224, "SHA2-512/224"},
    {CKM_SHA512_256, "SHA2-512/256"},
    {CKM_SHA3_224, "SHA3-224"},
    {CKM_SHA3_256, "SHA3-256"},
    {CKM_SHA3_384, "SHA3-384"},
    {CKM_SHA3_512, "SHA3-512"},
    // SHAKE has no mechanism but these.
    {CKM_SHAKE_128_KEY_DERIVATION, "SHAKE-128"},
    {CKM_SHAKE_256_KEY_DERIVATION, "SHAKE-256"},
};

// Null unless the parameter has that type's size.
template <typename Parameter>
const Parameter* ParameterOf(const ck_mechanism& mechanism) {
  return static_cast<const Parameter*>(
      mechanism.parameter_len == sizeof(Parameter) ? mechanism.parameter : nullptr);
}

bool TakeContext(const auto* parameter, bool signing, plugin::Mode& mode) {
  if (parameter == nullptr || parameter->context_len > UINT8_MAX ||
      (parameter->context_ptr == nullptr && parameter->context_len > 0)) {
    return false;
  }
  mode.context = ToBytes({parameter->context_ptr, parameter->context_len});
  // The daemon signs deterministically, so that a retry gets the same bytes.
  return !signing || parameter->hedge_variant == CKH_HEDGE_PREFERRED ||
         parameter->hedge_variant == CKH_DETERMINISTIC_REQUIRED;
}

bool TakeParameter(const ck_mechanism& mechanism, bool signing, plugin::Mode& mode) {
  if (mechanism.mechanism == CKM_HASH_SLH_DSA) {
    const auto* parameter = ParameterOf<ck_hash_sign_additional_context>(mechanism);
    if (!TakeContext(parameter, signing, mode)) return false;
    for (const auto& [type, name] : kHashes) {
      if (type == parameter->hash) mode.prehash = name;
    }
    return !mode.prehash.empty();
  }
  // With any parameter, CKM_EDDSA would be Ed25519ph or Ed25519ctx.
  return mechanism.parameter_len == 0 ||
         ((mechanism.mechanism == CKM_SLH_DSA || mechanism.mechanism == CKM_ML_DSA) &&
          TakeContext(ParameterOf<ck_sign_additional_context>(mechanism), signing, mode));
}

}  // namespace

const Mechanism* FindMechanism(ck_mechanism_type_t type) {
  const Mechanism* found = std::ranges::find(kMechanisms, type, &Mechanism::type);
  return found == std::end(kMechanisms) ? nullptr : found;
}

ck_rv_t ReadMode(const ck_mechanism& mechanism, const plugin::PublicKey& key, bool signing,
                 plugin::Mode& mode) {
  mode.fixed_width = key.type().family == formats::kEcdsa;
  if (mechanism.mechanism == CKM_ECDSA) mode.prehash = key.companion()->hash;
  return TakeParameter(mechanism, signing, mode) ? CKR_OK : CKR_MECHANISM_PARAM_INVALID;
}

}  // namespace leafkeep::pkcs11
