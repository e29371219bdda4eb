// An issuer's public keys, and the check of a token against them. jwt-cpp stays behind this.

#ifndef LEAFKEEP_SERVICE_TOKENS_KEY_SET_H_
#define LEAFKEEP_SERVICE_TOKENS_KEY_SET_H_

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/bytes.h"
#include "service/access/caller.h"
#include "service/access/policy.h"

namespace leafkeep {

// No error in this file quotes a token, or any part of one.

// The "iss" of a token that has not been checked.
absl::StatusOr<std::string> ClaimedIssuer(std::string_view token);

// Immutable.
class KeySet {
 public:
  // Reads a JWK Set (RFC 7517). It passes over each key that it cannot use, even if that is all.
  static absl::StatusOr<std::shared_ptr<const KeySet>> Parse(const Issuer& issuer, View file);
  ~KeySet();

  size_t size() const;

  // Checks the signature, the issuer, the audience and the times. NOT_FOUND if the token is signed
  // by a key that this set lacks; any other failure is NO_IDENTITY.
  absl::StatusOr<Caller> Check(std::string_view token) const;

 private:
  struct Key;
  explicit KeySet(std::string issuer_name);

  const std::string issuer_name_;
  std::vector<Key> keys_;
};

}  // namespace leafkeep

#endif  // LEAFKEEP_SERVICE_TOKENS_KEY_SET_H_
