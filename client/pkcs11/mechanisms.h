// The mechanisms, and what their parameters say (PKCS#11 3.2, chapter 6).

#ifndef LEAFKEEP_CLIENT_PKCS11_MECHANISMS_H_
#define LEAFKEEP_CLIENT_PKCS11_MECHANISMS_H_

#include <string_view>

#include "client/pkcs11/cryptoki.h"
#include "client/plugin/public_key.h"

namespace leafkeep::pkcs11 {

struct Mechanism {
  bool Fits(const plugin::PublicKey& key) const {
    return family == key.type().family && (set.empty() || set == key.set());
  }

  ck_mechanism_type_t type;
  std::string_view family;
  ck_key_type_t key_type;
  // In the unit that the mechanism's section gives. Those of stateful keys must be 0.
  Ulong smallest_key = 0;
  Ulong largest_key = 0;
  std::string_view set;  // If it is for only one.
};

inline constexpr Mechanism kMechanisms[] = {
    {CKM_HSS, formats::kHss, CKK_HSS},
    {CKM_XMSS, formats::kXmss, CKK_XMSS},
    {CKM_XMSSMT, formats::kXmssMt, CKK_XMSSMT},
    {CKM_SLH_DSA, formats::kSlhDsa, CKK_SLH_DSA, 32, 64},
    {CKM_HASH_SLH_DSA, formats::kSlhDsa, CKK_SLH_DSA, 32, 64},
    {CKM_ECDSA, formats::kEcdsa, CKK_EC, 256, 384},
    {CKM_ECDSA_SHA256, formats::kEcdsa, CKK_EC, 256, 256, "ECDSA-P256-SHA256"},
    {CKM_ECDSA_SHA384, formats::kEcdsa, CKK_EC, 384, 384, "ECDSA-P384-SHA384"},
    {CKM_EDDSA, formats::kEd25519, CKK_EC_EDWARDS, 255, 255},
    {CKM_ML_DSA, formats::kMlDsa, CKK_ML_DSA, 1312, 2592},
};

// Null if the module lacks it.
const Mechanism* FindMechanism(ck_mechanism_type_t type);

// For a mechanism that fits `key`.
ck_rv_t ReadMode(const ck_mechanism& mechanism, const plugin::PublicKey& key, bool signing,
                 plugin::Mode& mode);

}  // namespace leafkeep::pkcs11

#endif  // LEAFKEEP_CLIENT_PKCS11_MECHANISMS_H_
