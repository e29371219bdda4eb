// Rows of the event table, and their tags.

#ifndef LEAFKEEP_STORAGE_RECORDS_EVENT_ROWS_H_
#define LEAFKEEP_STORAGE_RECORDS_EVENT_ROWS_H_

#include <cstdint>
#include <string_view>
#include <vector>

#include "storage/postgres/sql.h"
#include "storage/tables/tagger.h"
#include "storage/types/audit_event.h"

namespace leafkeep {

sql::Statement InsertEvent(const Tagger& tagger, const AuditEvent& event);

// Gives one number: that of the last event, or 0.
sql::Statement SelectLastEventNumber();

// Up to `count` events in order, from the first whose number is above `after`.
sql::Statement SelectEvents(uint64_t after, size_t count);
sql::Statement SelectLastEventOf(std::string_view method);
// On the version or its whole key. Asking for approval and giving it do not count.
sql::Statement SelectLastActOn(const VersionRef& ref);

// Sets each event's `tag_valid`.
std::vector<AuditEvent> ParseEvents(const Tagger& tagger, const sql::Result& selected);

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_RECORDS_EVENT_ROWS_H_
