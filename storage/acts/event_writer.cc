#include "storage/acts/event_writer.h"

#include <algorithm>

#include "absl/time/clock.h"
#include "storage/postgres/migrations.h"
#include "storage/records/event_rows.h"
#include "storage/records/own_key_rows.h"

namespace leafkeep {

absl::StatusOr<EventWriter> EventWriter::Lock(Custody& custody, sql::Transaction& transaction) {
  const std::vector<sql::Statement> reads = {kRecordKey.Lock(), SelectLastEventNumber(),
                                             SelectSchemaNumber()};
  ASSIGN_OR_RETURN(std::vector<sql::Result> found, transaction.RunAll(reads));
  RETURN_IF_ERROR(CheckKnownDatabaseSchema(found[2][0].Next()));
  if (found[0].empty()) {
    ASSIGN_OR_RETURN(sql::Statement save, kRecordKey.Save(custody.keks, NewRecordKey()));
    RETURN_IF_ERROR(transaction.Run(std::move(save)).status());
    ASSIGN_OR_RETURN(found, transaction.RunAll(reads));
  }
  ASSIGN_OR_RETURN(const Tagger* tagger, custody.record_keys.Open(found[0]));
  const uint64_t last = found[1][0].Next();
  ASSIGN_OR_RETURN(const uint64_t witnessed, custody.witness->LastEvent());

  EventWriter writer(custody, transaction, tagger, last);
  if (witnessed > last) writer.Add({.method = std::string(kEventsLost), .span = witnessed - last});
  return writer;
}

void EventWriter::Add(AuditEvent event) {
  event.number = last_ += event.span;
  event.at = absl::Now();
  inserts_.push_back(InsertEvent(*tagger_, event));
}

absl::Status EventWriter::Commit(std::vector<sql::Statement> writes) {
  RETURN_IF_ERROR(transaction_.Commit(WithEvents(std::move(writes))).status());
  Announce();
  return absl::OkStatus();
}

std::vector<sql::Statement> EventWriter::WithEvents(std::vector<sql::Statement> writes) const {
  writes.insert(writes.end(), inserts_.begin(), inserts_.end());
  return writes;
}

// The act is done whatever happens here, and the next event's number makes up for this one.
void EventWriter::Announce() const {
  if (inserts_.empty()) return;
  const absl::Status told = custody_.witness->RaiseLastEvent(last_);
  if (!told.ok()) custody_.observer.Report(Event::kBackgroundFailed, {}, told.message());
}

absl::Status CommitWithEvent(Custody& custody, sql::Transaction& transaction, AuditEvent event,
                             std::vector<sql::Statement> writes) {
  ASSIGN_OR_RETURN(EventWriter events, EventWriter::Lock(custody, transaction));
  events.Add(std::move(event));
  return events.Commit(std::move(writes));
}

absl::Status OpenRecordKey(Custody& custody) {
  ASSIGN_OR_RETURN(const sql::Result found, custody.database.Run(kRecordKey.Select()));
  if (!found.empty()) return custody.record_keys.Open(found).status();
  sql::Transaction transaction(custody.database);
  ASSIGN_OR_RETURN(EventWriter events, EventWriter::Lock(custody, transaction));
  return events.Commit();
}

}  // namespace leafkeep
