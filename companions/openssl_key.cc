#include "companions/openssl_key.h"

#include <openssl/core_names.h>
#include <openssl/ec.h>
#include <openssl/err.h>

#include <algorithm>
#include <array>
#include <bit>

namespace leafkeep::companions {
namespace {

using Group = Owned<EC_GROUP, EC_GROUP_free>;
using Scalar = Owned<BIGNUM, BN_clear_free>;

OSSL_PARAM Octets(const char* name, View bytes) {
  return OSSL_PARAM_construct_octet_string(name, const_cast<uint8_t*>(bytes.data()), bytes.size());
}

Key KeyFrom(const Set& set, int selection, OSSL_PARAM value) {
  std::array params = {value, OSSL_PARAM_construct_end(), OSSL_PARAM_construct_end()};
  if (set.curve != nullptr) {
    params[1] = OSSL_PARAM_construct_utf8_string(OSSL_PKEY_PARAM_GROUP_NAME,
                                                 const_cast<char*>(set.curve), 0);
  }
  const Owned<EVP_PKEY_CTX, EVP_PKEY_CTX_free> context(
      EVP_PKEY_CTX_new_from_name(nullptr, set.key_type, nullptr));
  EVP_PKEY* key = nullptr;
  if (EVP_PKEY_fromdata_init(context.get()) != 1 ||
      EVP_PKEY_fromdata(context.get(), &key, selection, params.data()) != 1) {
    ERR_clear_error();
  }
  return Key(key);
}

Group GroupOf(const Set& set) { return Group(EC_GROUP_new_by_curve_name(OBJ_sn2nid(set.curve))); }

Scalar ScalarOf(View secret) {
  Scalar scalar(BN_bin2bn(secret.data(), static_cast<int>(secret.size()), nullptr));
  BN_set_flags(scalar.get(), BN_FLG_CONSTTIME);
  return scalar;
}

class Hash final : public Digester {
 public:
  Hash(const char* name, size_t size) : size_(size) {
    LK_CHECK(EVP_DigestInit_ex(context_.get(), EVP_get_digestbyname(name), nullptr) == 1);
  }

  void Update(View piece) override {
    LK_CHECK(EVP_DigestUpdate(context_.get(), piece.data(), piece.size()) == 1);
  }

  Bytes Finish() override {
    Bytes digest(size_);
    LK_CHECK(EVP_MD_xof(EVP_MD_CTX_get0_md(context_.get())) == 1
                 ? EVP_DigestFinalXOF(context_.get(), digest.data(), size_)
                 : EVP_DigestFinal_ex(context_.get(), digest.data(), nullptr));
    return digest;
  }

 private:
  Owned<EVP_MD_CTX, EVP_MD_CTX_free> context_{EVP_MD_CTX_new()};
  size_t size_;
};

}  // namespace

Key OpenPublicKey(const Set& set, View raw) {
  // A lone zero is the point at infinity, under which anyone can sign.
  if (raw.size() <= 1) return nullptr;
  return KeyFrom(set, EVP_PKEY_PUBLIC_KEY, Octets(OSSL_PKEY_PARAM_PUB_KEY, raw));
}

Key OpenSecret(const Set& set, View secret) {
  if (set.family != kEcdsa) {
    const char* name =
        set.family == kMlDsa ? OSSL_PKEY_PARAM_ML_DSA_SEED : OSSL_PKEY_PARAM_PRIV_KEY;
    return KeyFrom(set, EVP_PKEY_KEYPAIR, Octets(name, secret));
  }
  static_assert(std::endian::native == std::endian::little);  // As OSSL_PARAM has its numbers.
  Secret native(secret.size());
  std::ranges::reverse_copy(secret, native.out().begin());
  return KeyFrom(
      set, EVP_PKEY_KEYPAIR,
      OSSL_PARAM_construct_BN(OSSL_PKEY_PARAM_PRIV_KEY, native.out().data(), native.size()));
}

bool IsSecret(const Set& set, View secret) {
  if (set.family != kEcdsa) return true;
  const Scalar scalar = ScalarOf(secret);
  return BN_is_zero(scalar.get()) == 0 &&
         BN_cmp(scalar.get(), EC_GROUP_get0_order(GroupOf(set).get())) < 0;
}

Bytes PublicKeyOf(const Set& set, View secret) {
  if (set.family != kEcdsa) {
    const Key key = OpenSecret(set, secret);
    LK_CHECK(key != nullptr);
    return RawPublicKey(*key);
  }
  const Group group = GroupOf(set);
  const Owned<EC_POINT, EC_POINT_free> point(EC_POINT_new(group.get()));
  Bytes raw(set.public_key_size);
  LK_CHECK(EC_POINT_mul(group.get(), point.get(), ScalarOf(secret).get(), nullptr, nullptr,
                        nullptr) == 1 &&
           EC_POINT_point2oct(group.get(), point.get(), POINT_CONVERSION_UNCOMPRESSED, raw.data(),
                              raw.size(), nullptr) == raw.size());
  return raw;
}

Bytes RawPublicKey(const EVP_PKEY& key) {
  // Unlike the plain name, this one gives a point in one form, whichever it came in.
  const char* name =
      EVP_PKEY_is_a(&key, "EC") == 1 ? OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY : OSSL_PKEY_PARAM_PUB_KEY;
  Bytes raw(std::ranges::max(kSets, {}, &Set::public_key_size).public_key_size);
  size_t size = 0;
  LK_CHECK(EVP_PKEY_get_octet_string_param(&key, name, raw.data(), raw.size(), &size) == 1);
  raw.resize(size);
  return raw;
}

std::unique_ptr<Digester> NewHash(const char* name, size_t size) {
  return std::make_unique<Hash>(name, size);
}

}  // namespace leafkeep::companions
