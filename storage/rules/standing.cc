#include "storage/rules/standing.h"

namespace leafkeep {

absl::Status Standing::CheckGenerated() const {
  if (generated()) return absl::OkStatus();
  if (failed()) {
    return Error(Reason::kKeyNotReady, Describe(ref), " was never generated: ", failure);
  }
  return Error(Reason::kKeyNotReady, Describe(ref), " is still being generated (",
               static_cast<int>(100 * progress), "%). `leafkeep key show ", ref.key,
               "` tells when it is ready.");
}

absl::Status Standing::CheckEnabled() const {
  RETURN_IF_ERROR(CheckGenerated());
  if (state == KeyState::kEnabled) return absl::OkStatus();
  if (state == KeyState::kDisabled) {
    return Error(
        Reason::kKeyDisabled, Describe(ref),
        " is disabled. Use another version, or have it enabled with `leafkeep key enable`.");
  }
  return Error(Reason::kKeyDestroyed, Describe(ref), " is destroyed. Use another version.");
}

}  // namespace leafkeep
