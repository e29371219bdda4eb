// The companions' keys as other programs write them, which OpenSSL reads.

#ifndef LEAFKEEP_COMPANIONS_KEYS_H_
#define LEAFKEEP_COMPANIONS_KEYS_H_

#include <optional>

#include "companions/sets.h"
#include "core/bytes.h"
#include "core/secret.h"

namespace leafkeep::companions {

// The raw encoding of a key, whose point may have been compressed. Nothing if it is no key of
// `set`.
std::optional<Bytes> CheckedPublicKey(const Set& set, View key);

struct KeyPair {
  const Set* set;
  Secret secret;
  Bytes public_key;  // As the file has it, or else as its secret gives it.
};

// `der` is PKCS #8, or for ECDSA the form of SEC 1. Fails on a key of any other set.
absl::StatusOr<KeyPair> ReadKeyPair(View der);

}  // namespace leafkeep::companions

#endif  // LEAFKEEP_COMPANIONS_KEYS_H_
