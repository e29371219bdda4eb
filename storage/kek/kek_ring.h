// The KEKs that this process holds.

#ifndef LEAFKEEP_STORAGE_KEK_KEK_RING_H_
#define LEAFKEEP_STORAGE_KEK_KEK_RING_H_

#include <map>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "core/mutex.h"
#include "storage/kek/kek.h"

namespace leafkeep {

inline bool IsTokenUri(std::string_view kek) { return kek.starts_with("pkcs11:"); }

// The first KEK wraps, and any may unwrap. Thread-safe.
class KekRing {
 public:
  // Each source is a file or a pkcs11: URI.
  static absl::StatusOr<KekRing> Load(std::span<const std::string> sources,
                                      const KekOptions& options = {});

  // An id depends on the key alone, so it stays the same if the key moves into a token.
  View wrapping_id() const { return wrapping_id_; }
  absl::Status CheckHeld(View id) const { return Find(id).status(); }

  // CheckHeld, for an id that the database uses. If it is one of several ids of the first KEK, that
  // wraps under it from now on. Call it before other threads have the ring.
  absl::Status Adopt(View id);

  // A new nonce, the ciphertext, then the tag.
  absl::StatusOr<Bytes> Wrap(View aad, View plaintext) const;
  // DATA_LOSS if `wrapped` or `aad` was altered.
  absl::StatusOr<Secret> Unwrap(View id, View aad, View wrapped) const;

  // Whether every KEK wraps and unwraps.
  absl::Status Probe() const;

 private:
  struct Known {
    Mutex mutex;
    std::map<Bytes, Kek*> by_id ABSL_GUARDED_BY(mutex);
  };

  explicit KekRing(std::vector<std::unique_ptr<Kek>> keks);

  absl::StatusOr<Kek*> Find(View id) const;
  absl::StatusOr<Kek*> FindByOpening(View id) const;

  std::vector<std::unique_ptr<Kek>> keks_;
  Bytes wrapping_id_;
  std::unique_ptr<Known> known_ = std::make_unique<Known>();
};

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_KEK_KEK_RING_H_
