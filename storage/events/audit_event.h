// One row of the table of events: something that was done, other than signing.

#ifndef LEAFKEEP_STORAGE_EVENTS_AUDIT_EVENT_H_
#define LEAFKEEP_STORAGE_EVENTS_AUDIT_EVENT_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/time/time.h"
#include "proto/labels.h"
#include "storage/types/key_info.h"

namespace leafkeep {

// The method of an event that stands for those that a restore took away, and that of the command
// which accepts the loss.
inline constexpr std::string_view kEventsLost = "EventsLost";
inline constexpr std::string_view kWriteOffMethod = "write-off";
inline constexpr std::string_view kPolicyChanged = "PolicyChanged";
// Its detail is cut to this.
inline constexpr size_t kMaxEventDetailSize = size_t{32} << 10;

// resources.proto explains the fields. Callers' names are as the ledger records them.
struct AuditEvent {
  std::string method;
  std::string caller;
  VersionRef ref;
  std::string detail;
  int64_t approval_id = 0;
  std::vector<std::string> approvers;
  Labels labels;

  // It stands for the numbers from `number - span + 1` to `number`.
  uint64_t number = 0;
  uint64_t span = 1;
  absl::Time at;
  bool tag_valid = false;
};

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_EVENTS_AUDIT_EVENT_H_
