// OpenSSL's objects for the companions' raw keys, and its hashes.

#ifndef LEAFKEEP_COMPANIONS_OPENSSL_KEY_H_
#define LEAFKEEP_COMPANIONS_OPENSSL_KEY_H_

#include <openssl/evp.h>

#include <memory>

#include "base/openssl.h"
#include "companions/sets.h"
#include "core/algorithm.h"

namespace leafkeep::companions {

using Key = Owned<EVP_PKEY, EVP_PKEY_free>;

// Null if the bytes are no such key. An ECDSA point may be compressed.
Key OpenPublicKey(const Set& set, View raw);
// It only signs. OpenSSL wipes its copy of the secret with it, so let it go at once.
Key OpenSecret(const Set& set, View secret);

// Any bytes are a seed, but ECDSA's scalar must lie between 0 and the curve's order.
bool IsSecret(const Set& set, View secret);
Bytes PublicKeyOf(const Set& set, View secret);
Bytes RawPublicKey(const EVP_PKEY& key);

// Its result has `size` bytes.
std::unique_ptr<Digester> NewHash(const char* name, size_t size);

}  // namespace leafkeep::companions

#endif  // LEAFKEEP_COMPANIONS_OPENSSL_KEY_H_
