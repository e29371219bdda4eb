// The KEKs that this process holds.

#ifndef LEAFKEEP_STORAGE_KEK_KEK_RING_H_
#define LEAFKEEP_STORAGE_KEK_KEK_RING_H_

#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "storage/kek/kek.h"

namespace leafkeep {

inline bool IsTokenUri(std::string_view kek) { return kek.starts_with("pkcs11:"); }

// The first KEK wraps, and any may unwrap. Thread-safe.
class KekRing {
 public:
  // Each source is a file or a pkcs11: URI.
  static absl::StatusOr<KekRing> Load(std::span<const std::string> sources);

  // An id depends on the key alone, so it stays the same if the key moves into a token.
  View wrapping_id() const { return keks_.front().id; }
  absl::Status CheckHeld(View id) const { return Find(id).status(); }

  // A random nonce, the ciphertext, then the tag.
  absl::StatusOr<Bytes> Wrap(View aad, View plaintext) const;
  // DATA_LOSS if `wrapped` or `aad` was altered.
  absl::StatusOr<Secret> Unwrap(View id, View aad, View wrapped) const;

 private:
  struct Held {
    Bytes id;
    std::unique_ptr<Kek> kek;
  };

  explicit KekRing(std::vector<Held> keks) : keks_(std::move(keks)) {}
  absl::StatusOr<Kek*> Find(View id) const;

  std::vector<Held> keks_;
};

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_KEK_KEK_RING_H_
