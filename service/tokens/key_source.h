// Follows one issuer's keys, in a file or at the issuer, on a thread of its own.

#ifndef LEAFKEEP_SERVICE_TOKENS_KEY_SOURCE_H_
#define LEAFKEEP_SERVICE_TOKENS_KEY_SOURCE_H_

#include <atomic>
#include <memory>
#include <optional>
#include <stop_token>
#include <thread>

#include "base/wakeup.h"
#include "core/mutex.h"
#include "service/tokens/key_set.h"

namespace leafkeep {

// Thread-safe.
class KeySource {
 public:
  // A file has been read when this returns.
  explicit KeySource(Issuer issuer);

  const Issuer& issuer() const { return issuer_; }
  // The last good keys, however old. Null if there never were any.
  std::shared_ptr<const KeySet> keys() const { return keys_; }
  // How the last attempt went. Nothing before the first has ended.
  std::optional<absl::Status> outcome() const;

  // Asks for the keys again soon, as after a rotation.
  void Hurry() { wakeup_.Ring(); }

 private:
  void Follow(const std::stop_token& stop);
  void Refresh(const std::stop_token& stop);
  absl::Status Load(const std::stop_token& stop);

  const Issuer issuer_;
  std::atomic<std::shared_ptr<const KeySet>> keys_;
  Bytes loaded_;  // What they were read from.
  mutable Mutex mutex_;
  std::optional<absl::Status> outcome_ ABSL_GUARDED_BY(mutex_);
  Wakeup wakeup_;
  std::jthread thread_;
};

}  // namespace leafkeep

#endif  // LEAFKEEP_SERVICE_TOKENS_KEY_SOURCE_H_
