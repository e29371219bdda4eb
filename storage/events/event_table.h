// The table of events.
//
// One lock numbers them without gaps. The witness is told of each number once it is committed, so
// numbers that a restore took away are noticed, and never given out again.

#ifndef LEAFKEEP_STORAGE_EVENTS_EVENT_TABLE_H_
#define LEAFKEEP_STORAGE_EVENTS_EVENT_TABLE_H_

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "core/status.h"
#include "storage/events/audit_event.h"
#include "storage/types/policy_summary.h"

namespace leafkeep {

class RecordKeys;
namespace sql {
struct Session;
}

// Up to `count` events in order, of those whose numbers are above `after`. With one of the other
// two, only the last that meets it.
struct WhichEvents {
  uint64_t after = 0;
  size_t count = 1;
  std::string_view last_of_method;
  // On the version or its whole key. Asking for approval and giving it do not count.
  std::optional<VersionRef> last_act_on;
};

class EventTable {
 public:
  virtual ~EventTable() = default;

  virtual absl::StatusOr<std::vector<AuditEvent>> Read(const WhichEvents& which) = 0;

  // These two are for Operation. The first makes the record key if there is none, and returns the
  // number of the last event, or 0.
  virtual absl::StatusOr<uint64_t> Lock() = 0;
  virtual void Insert(const AuditEvent& event) = 0;

  // These two need that lock. Nothing if there is none, or it was edited.
  virtual absl::StatusOr<std::optional<PolicySummary>> ReadLastPolicy() = 0;
  virtual void SaveLastPolicy(const PolicySummary& policy) = 0;
};

// Without a transaction it is thread-safe, and only reads.
std::unique_ptr<EventTable> NewEventTable(const sql::Session& session, RecordKeys& keys);

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_EVENTS_EVENT_TABLE_H_
