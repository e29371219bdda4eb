// How storage reports to logs and metrics.

#ifndef LEAFKEEP_STORAGE_TYPES_OBSERVER_H_
#define LEAFKEEP_STORAGE_TYPES_OBSERVER_H_

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "absl/time/time.h"
#include "storage/types/key_info.h"

namespace leafkeep {

enum class Event : uint8_t {
  kKeyGenerated,
  kGenerationFailed,
  kSuccessorCreated,
  kSuccessorPromoted,
  kLeavesSkipped,     // The witness was ahead by its last grant, whose batch never committed.
  kRollbackSeen,      // It knew more: the database was restored, failed over or forked.
  kWitnessBehind,     // A mark is behind, missing or damaged, or the witness is the wrong one.
  kKeyUnconfirmed,    // Both stores were copied, restored or restarted, so a person must confirm.
  kStateCorrupt,      // A bad tag, or a secret that does not unwrap.
  kTreeRebuilt,       // A stored tree was lost or damaged.
  kSelfCheckFailed,   // A computation was faulty, and nothing was released.
  kBackgroundFailed,  // A sweep, probe, generation or tree load failed, and will be tried again.
  kAnchorDown,        // The TPM fails, so anchored keys do not sign.
  kAnchorBack,
  kAmbiguousKek,  // A KEK file holds several keys, and the last is the one in use.
};

// Called from any of storage's threads, so it must be thread-safe and quick. By default, ignores.
class Observer {
 public:
  virtual ~Observer() = default;

  // `version` has an empty name if the event concerns no key. `detail` holds no secret.
  virtual void Report(Event /*event*/, const VersionRef& /*version*/, std::string_view /*detail*/) {
  }

  // A batch spent `leaves`; the durations are of the witness's grant and the database's commit.
  virtual void BatchCommitted(size_t /*leaves*/, absl::Duration /*witness*/,
                              absl::Duration /*commit*/) {}

  // Comes with each kLeavesSkipped.
  virtual void LeavesWasted(uint64_t /*leaves*/) {}

  // A tree that had left the cache for want of room was read again.
  virtual void TreeReloaded() {}

  // Raises the alarm if `status` is STATE_CORRUPT or SELF_CHECK_FAILED, and returns it.
  absl::Status Noted(const VersionRef& version, absl::Status status) {
    if (absl::IsDataLoss(status)) {
      const bool fault = ReasonOf(status) == Reason::kSelfCheckFailed;
      Report(fault ? Event::kSelfCheckFailed : Event::kStateCorrupt, version, status.message());
    }
    return status;
  }
};

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_TYPES_OBSERVER_H_
