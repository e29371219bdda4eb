#include "companions/ecdsa.h"

#include <openssl/ec.h>
#include <openssl/err.h>

#include "companions/openssl_key.h"

namespace leafkeep::companions {
namespace {

using Pair = Owned<ECDSA_SIG, ECDSA_SIG_free>;

Bytes DerOf(const ECDSA_SIG* pair) {
  Bytes der(i2d_ECDSA_SIG(pair, nullptr));
  uint8_t* end = der.data();
  i2d_ECDSA_SIG(pair, &end);
  return der;
}

}  // namespace

std::unique_ptr<Digester> NewOwnHash(const AlgorithmInfo& info) {
  return NewHash(SetNamed(info.name)->hash, info.secret_size);
}

std::optional<Bytes> ToFixedWidth(const AlgorithmInfo& info, View der) {
  const int width = static_cast<int>(info.secret_size);
  const uint8_t* start = der.data();
  const Pair pair(der.empty() ? nullptr : d2i_ECDSA_SIG(nullptr, &start, std::ssize(der)));
  ERR_clear_error();
  Bytes fixed(2 * info.secret_size);
  if (pair != nullptr && Equal(DerOf(pair.get()), der) &&
      BN_bn2binpad(ECDSA_SIG_get0_r(pair.get()), fixed.data(), width) == width &&
      BN_bn2binpad(ECDSA_SIG_get0_s(pair.get()), &fixed[width], width) == width) {
    return fixed;
  }
  return std::nullopt;
}

std::optional<Bytes> FromFixedWidth(const AlgorithmInfo& info, View fixed) {
  if (fixed.size() != 2 * info.secret_size) return std::nullopt;
  const int width = static_cast<int>(info.secret_size);
  const Pair pair(ECDSA_SIG_new());
  LK_CHECK(ECDSA_SIG_set0(pair.get(), BN_bin2bn(fixed.data(), width, nullptr),
                          BN_bin2bn(&fixed[width], width, nullptr)) == 1);
  return DerOf(pair.get());
}

}  // namespace leafkeep::companions
