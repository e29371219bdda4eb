// Key-encryption keys, which wrap every stored secret with AES-256-GCM.

#ifndef LEAFKEEP_STORAGE_KEK_KEK_H_
#define LEAFKEEP_STORAGE_KEK_KEK_H_

#include <memory>
#include <span>
#include <string>

#include "absl/functional/any_invocable.h"
#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "core/bytes.h"
#include "core/secret.h"
#include "storage/kek/refused_pins.h"
#include "storage/types/observer.h"

namespace leafkeep {

inline constexpr size_t kKekSize = 32;
inline constexpr size_t kMaxKekFileSize = size_t{64} << 10;  // With its comments. A PIN's too.
inline constexpr size_t kGcmNonceSize = 12;
inline constexpr size_t kGcmTagSize = 16;

// Thread-safe. What is wrapped is a new nonce, the ciphertext, then the tag.
class Kek {
 public:
  virtual ~Kek() = default;

  // What the database calls it: see KekSample.
  virtual View id() const = 0;

  virtual absl::StatusOr<Bytes> Wrap(View aad, View plaintext) = 0;
  // DATA_LOSS if `wrapped` or `aad` was altered, or is another key's.
  virtual absl::StatusOr<Secret> Unwrap(View aad, View wrapped) = 0;
};

// A token offers only encryption, so a KEK is known by what it makes of this one message. Under a
// zero nonce that is always the same, and a short hash of it is the id. Where the token picks the
// nonce, the id is the wrapped sample itself: there are many, and the KEK opens each.
struct KekSample {
  static constexpr size_t kShortIdSize = 8;
  static Bytes Aad();
  static Bytes Plaintext() { return Bytes(16); }
  static Bytes ShortId(View wrapped_under_zero_nonce);
};

struct KekOptions {
  std::vector<Bytes> in_use;  // The ids that the database names.
  Observer* observer = nullptr;
  absl::Duration timeout = absl::Seconds(5);  // For one operation of a token.
  std::shared_ptr<RefusedPins> refused_pins;  // Optional.
};

// Refuses a KEK file or a PIN file that every user may read.
absl::Status CheckPrivate(const std::string& path);

// 32 bytes: raw, hex or base64. A file with several keys is refused, unless the database already
// runs on the last. That is reported.
absl::StatusOr<std::unique_ptr<Kek>> LoadFileKek(const std::string& path,
                                                 const KekOptions& options);

// A key of kKekSize bytes that is in memory only.
std::unique_ptr<Kek> NewMemoryKek(Secret key);

// Makes a random KEK file, mode 0600, unless `path` exists.
absl::Status CreateFileKek(const std::string& path);

// An AES key that stays in a PKCS#11 token, named by an RFC 7512 URI.
absl::StatusOr<std::unique_ptr<Kek>> LoadTokenKek(const std::string& uri,
                                                  const KekOptions& options);

// Puts a limit on the wait for a KEK that may hang. It makes each call, `load` too, on a thread
// that it can leave behind, and one call at a time. Once a call has taken `timeout` it fails with
// KEK_UNAVAILABLE, and so do the next, at once, until it has ended. A wait for another's call heeds
// the thread's LockWait.
absl::StatusOr<std::unique_ptr<Kek>> GuardKek(
    absl::AnyInvocable<absl::StatusOr<std::unique_ptr<Kek>>()> load, absl::Duration timeout);

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_KEK_KEK_H_
