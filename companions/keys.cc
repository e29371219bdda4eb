#include "companions/keys.h"

#include <openssl/core_names.h>
#include <openssl/err.h>

#include <algorithm>
#include <array>
#include <string_view>

#include "companions/openssl_key.h"

namespace leafkeep::companions {
namespace {

bool CopySecret(const Set& set, const EVP_PKEY* key, Out secret) {
  if (set.family == kEcdsa) {
    BIGNUM* number = nullptr;
    EVP_PKEY_get_bn_param(key, OSSL_PKEY_PARAM_PRIV_KEY, &number);
    const Owned<BIGNUM, BN_clear_free> scalar(number);
    return scalar && BN_bn2binpad(number, secret.data(), static_cast<int>(secret.size())) > 0;
  }
  const char* name = set.family == kMlDsa ? OSSL_PKEY_PARAM_ML_DSA_SEED : OSSL_PKEY_PARAM_PRIV_KEY;
  size_t size = 0;
  return EVP_PKEY_get_octet_string_param(key, name, secret.data(), secret.size(), &size) == 1 &&
         size == secret.size();
}

absl::Status Damaged() {
  return Error(Reason::kBadRequest, "the private key is damaged. Copy its file again.");
}

}  // namespace

std::optional<Bytes> CheckedPublicKey(const Set& set, View key) {
  const Key opened = OpenPublicKey(set, key);
  return opened ? std::optional(RawPublicKey(*opened)) : std::nullopt;
}

absl::StatusOr<KeyPair> ReadKeyPair(View der) {
  const uint8_t* start = der.data();
  const Key key(d2i_AutoPrivateKey(nullptr, &start, std::ssize(der)));
  std::array<char, 64> curve = {};
  if (key != nullptr) EVP_PKEY_get_group_name(key.get(), curve.data(), curve.size(), nullptr);
  ERR_clear_error();
  if (key == nullptr) return Damaged();
  const Set* set = std::ranges::find_if(kSets, [&](const Set& one) {
    return EVP_PKEY_is_a(key.get(), one.key_type) == 1 &&
           (one.curve == nullptr || std::string_view(one.curve) == curve.data());
  });
  if (set == std::end(kSets)) {
    return Error(Reason::kBadRequest, "the private key is of type ",
                 EVP_PKEY_get0_type_name(key.get()), curve[0] != 0 ? " " : "", curve.data(),
                 ", which is not one of Leafkeep's algorithms.");
  }
  KeyPair pair = {set, Secret(set->secret_size)};
  const bool copied = CopySecret(*set, key.get(), pair.secret.out());
  ERR_clear_error();
  if (!copied || !IsSecret(*set, pair.secret.view())) {
    if (set->family != kMlDsa) return Damaged();
    return Error(Reason::kBadRequest,
                 "the file holds the expanded key alone, and Leafkeep keeps an ML-DSA key as its "
                 "32-byte seed. Export the key with its seed, or make a new one.");
  }
  pair.public_key = RawPublicKey(*key);
  if (pair.public_key.size() != set->public_key_size) return Damaged();  // The point at infinity.
  return pair;
}

}  // namespace leafkeep::companions
