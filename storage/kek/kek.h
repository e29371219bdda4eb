// Key-encryption keys, which wrap every stored secret with AES-256-GCM.

#ifndef LEAFKEEP_STORAGE_KEK_KEK_H_
#define LEAFKEEP_STORAGE_KEK_KEK_H_

#include <memory>
#include <string>

#include "core/secret.h"

namespace leafkeep {

inline constexpr size_t kKekSize = 32;
inline constexpr size_t kGcmNonceSize = 12;
inline constexpr size_t kGcmTagSize = 16;

// Thread-safe. `sealed` is the ciphertext, then the tag.
class Kek {
 public:
  virtual ~Kek() = default;
  virtual absl::StatusOr<Bytes> Seal(View nonce, View aad, View plaintext) = 0;
  // DATA_LOSS if the tag is wrong.
  virtual absl::StatusOr<Secret> Open(View nonce, View aad, View sealed) = 0;
};

// 32 bytes: raw, hex or base64.
absl::StatusOr<std::unique_ptr<Kek>> LoadFileKek(const std::string& path);

// Makes a random KEK file, mode 0600, unless `path` exists.
absl::Status CreateFileKek(const std::string& path);

// An AES key that stays in a PKCS#11 token, named by an RFC 7512 URI.
absl::StatusOr<std::unique_ptr<Kek>> LoadTokenKek(const std::string& uri);

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_KEK_KEK_H_
