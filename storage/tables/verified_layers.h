// Verifies the signatures of a key with several layers. All that one bottom tree makes have the
// same upper layers, so those are verified once, and from then on compared with a copy.

#ifndef LEAFKEEP_STORAGE_TABLES_VERIFIED_LAYERS_H_
#define LEAFKEEP_STORAGE_TABLES_VERIFIED_LAYERS_H_

#include <array>
#include <cstdint>
#include <memory>

#include "core/algorithm.h"
#include "core/mutex.h"

namespace leafkeep {

// For one public key. Thread-safe.
class VerifiedLayers {
 public:
  // Gives the verdict of Algorithm::VerifyDigest. `tree` only chooses where the copy is kept.
  bool Verify(const Algorithm& algorithm, View public_key, uint64_t tree, View digest,
              View signature);

 private:
  Mutex mutex_;
  // Copies of our own, since the bytes that a signature was filled from may be the damaged ones.
  std::array<std::shared_ptr<const Bytes>, 4> verified_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_TABLES_VERIFIED_LAYERS_H_
