// Reads the events back.

#ifndef LEAFKEEP_STORAGE_EVENTS_EVENT_AUDIT_H_
#define LEAFKEEP_STORAGE_EVENTS_EVENT_AUDIT_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "storage/events/audit_event.h"
#include "storage/types/finding.h"

namespace leafkeep {

class EventTable;
class WitnessReader;

struct EventCheck {
  uint64_t events = 0;
  std::vector<Finding> findings;
  std::optional<uint64_t> next;  // `after` for the next page, if there is one.
};

// Both calls block on the stores, and read one page of the events whose numbers are above `after`.
class EventAudit {
 public:
  EventAudit(EventTable& table, WitnessReader& witness) : table_(table), witness_(witness) {}

  absl::StatusOr<std::vector<AuditEvent>> List(uint64_t after, size_t count);

  // Checks that tags are good, and that no number is missing up to the last that the witness knows.
  absl::StatusOr<EventCheck> Check(uint64_t after);

 private:
  EventTable& table_;
  WitnessReader& witness_;
};

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_EVENTS_EVENT_AUDIT_H_
