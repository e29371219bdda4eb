#include "storage/tables/verified_layers.h"

#include <optional>
#include <utility>

namespace leafkeep {

bool VerifiedLayers::Verify(const Algorithm& algorithm, View public_key, uint64_t tree, View digest,
                            View signature) {
  std::optional<Bytes> upper = algorithm.VerifyBottomLayer(public_key, digest, signature);
  if (!upper.has_value()) return false;
  std::shared_ptr<const Bytes> known;
  {
    const MutexLock lock(mutex_);
    known = verified_[tree % verified_.size()];
  }
  if (known != nullptr && Equal(*known, *upper)) return true;
  if (!algorithm.VerifyDigest(public_key, digest, signature)) return false;
  const MutexLock lock(mutex_);
  verified_[tree % verified_.size()] = std::make_shared<const Bytes>(*std::move(upper));
  return true;
}

}  // namespace leafkeep
