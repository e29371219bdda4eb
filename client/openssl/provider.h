// What the provider's operations share, and their tables of functions.

#ifndef LEAFKEEP_CLIENT_OPENSSL_PROVIDER_H_
#define LEAFKEEP_CLIENT_OPENSSL_PROVIDER_H_

#include <openssl/core_dispatch.h>

#include <array>
#include <optional>
#include <string>
#include <utility>

#include "client/openssl/core.h"
#include "client/plugin/held_key.h"

namespace leafkeep::provider {

using plugin::kStandardTypeCount;
using plugin::StandardType;
using plugin::StandardTypeAt;

// One loaded instance. It outlives every key and operation.
struct Provider {
  int Fail(const plugin::Failure& failure) const { return core.Fail(failure.message); }

  const Core core;
  plugin::Helper helper;
};

struct Key {
  Provider* provider;
  const StandardType* type;
  std::optional<plugin::PublicKey> public_key;  // Absent until it is imported.
  std::optional<plugin::HeldKey> held;          // Present if it can sign.
};

// The name by which OpenSSL's objects and this provider's algorithms both know the type.
std::string NameOf(const StandardType& type);

// Whether this OpenSSL has keys of the type too.
bool IsShared(const Core& core, const StandardType& type);

// Whether it alone is to have the type's public keys. Here, verifying would take the helper.
inline bool LeavesToOpenSsl(const Core& core, const StandardType& type) {
  return companions::SetNamed(type.set) != nullptr && IsShared(core, type);
}

// Set while a decoder of ours hands over a key. The core then asks for its key manager by name
// alone.
inline thread_local bool decoding_reference = false;

// Hands a key to the core, which passes the reference on to the key manager's `load`.
int PassKey(const Key& key, OSSL_CALLBACK* callback, void* argument);
inline const Key& KeyAt(const void* reference) {
  return **static_cast<const Key* const*>(reference);
}

// A row of a table. `Signature` is OpenSSL's type for that function, which checks ours.
template <typename Signature>
OSSL_DISPATCH Entry(int id, Signature* function) {
  return {id, reinterpret_cast<void (*)()>(function)};
}

// The core does not tell a function which algorithm it was fetched for, so each type needs a table
// of its own. `Tables<i>::kFunctions` is that of StandardTypeAt(i).
template <template <size_t> typename Tables>
const OSSL_DISPATCH* TableAt(size_t type) {
  return []<size_t... kTypes>(std::index_sequence<kTypes...>) {
    return std::array<const OSSL_DISPATCH*, kStandardTypeCount>{Tables<kTypes>::kFunctions...};
  }(std::make_index_sequence<kStandardTypeCount>())[type];
}

// Each takes the index of a type.
const OSSL_DISPATCH* KeyManager(size_t type);
const OSSL_DISPATCH* Signature(size_t type);
const OSSL_DISPATCH* InfoDecoder(size_t type);
const OSSL_DISPATCH* DerEncoder(size_t type);
const OSSL_DISPATCH* PemEncoder(size_t type);
const OSSL_DISPATCH* ReferenceDecoder(size_t type);
const OSSL_DISPATCH* DerReferenceEncoder(size_t type);
const OSSL_DISPATCH* PemReferenceEncoder(size_t type);
const OSSL_DISPATCH* TextEncoder(size_t type);

const OSSL_DISPATCH* Store();

}  // namespace leafkeep::provider

#endif  // LEAFKEEP_CLIENT_OPENSSL_PROVIDER_H_
