#include "storage/events/event_audit.h"

#include "storage/events/event_table.h"
#include "storage/witness/witness.h"

namespace leafkeep {
namespace {

constexpr size_t kCheckedPerPage = 10'000;

Finding OfEvents(Finding::Kind kind, uint64_t first, uint64_t last, std::string_view what) {
  return {kind, first, last - first + 1,
          first == last ? absl::StrCat("event ", first, " is ", what)
                        : absl::StrCat("events ", first, " to ", last, " are ", what)};
}

Finding Lost(uint64_t first, uint64_t last) {
  return OfEvents(Finding::kLost, first, last,
                  "lost: deleted, or the database went back, as in a restore");
}

}  // namespace

absl::StatusOr<std::vector<AuditEvent>> EventAudit::List(uint64_t after, size_t count) {
  return table_.Read({after, count});
}

absl::StatusOr<EventCheck> EventAudit::Check(uint64_t after) {
  // The witness first: it learns of an event only after the commit.
  ASSIGN_OR_RETURN(const uint64_t witnessed, witness_.LastEvent());
  ASSIGN_OR_RETURN(const std::vector<AuditEvent> events, List(after, kCheckedPerPage));
  ASSIGN_OR_RETURN(const auto write_off, table_.Read({.last_of_method = kWriteOffMethod}));
  const uint64_t accepted = !write_off.empty() && write_off[0].tag_valid ? write_off[0].number : 0;

  EventCheck check{.events = events.size()};
  uint64_t last = after;
  for (const AuditEvent& event : events) {
    const uint64_t first = event.tag_valid ? event.number - event.span + 1 : event.number;
    if (first > last + 1)
      check.findings.push_back(OfEvents(Finding::kHole, last + 1, first - 1, "missing"));
    if (!event.tag_valid) {
      check.findings.push_back({Finding::kBadTag, event.number, 1,
                                absl::StrCat("event ", event.number, " has a bad tag")});
    } else if (event.method == kEventsLost && event.number > accepted) {
      check.findings.push_back(Lost(first, event.number));
    }
    last = event.number;
  }
  if (events.size() == kCheckedPerPage) {
    check.next = last;
  } else if (witnessed > last) {
    check.findings.push_back(Lost(last + 1, witnessed));
  }
  return check;
}

}  // namespace leafkeep
