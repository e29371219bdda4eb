#include "storage/records/event_rows.h"

#include "storage/postgres/packed_texts.h"

namespace leafkeep {
namespace {

const std::string kColumns =
    "number, span, at, method, caller, name, version, detail, approval_id, approvers, labels, tag";

Fields FieldsOf(const Tagger& tagger, const AuditEvent& event) {
  Fields fields = tagger.Begin("leafkeep event");
  fields.Add(event.number).Add(event.span).Add(absl::ToUnixMicros(event.at)).Add(event.method);
  fields.Add(event.caller).Add(event.ref.key).Add(event.ref.version).Add(event.detail);
  fields.Add(event.approval_id).Add(Pack(event.approvers)).Add(Pack(event.labels));
  return fields;
}

}  // namespace

sql::Statement InsertEvent(const Tagger& tagger, const AuditEvent& event) {
  return {"INSERT INTO event (" + kColumns +
              ") VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12)",
          {event.number, event.span, sql::Stored(event.at), event.method, event.caller,
           event.ref.key, event.ref.version, event.detail, event.approval_id, Pack(event.approvers),
           Pack(event.labels), tagger.Tag(FieldsOf(tagger, event))}};
}

sql::Statement SelectLastEventNumber() { return {"SELECT max(number) FROM event"}; }

sql::Statement SelectEvents(uint64_t after, size_t count) {
  return {"SELECT " + kColumns + " FROM event WHERE number > $1 ORDER BY number LIMIT $2",
          {after, count}};
}

sql::Statement SelectLastEventOf(std::string_view method) {
  return {"SELECT " + kColumns + " FROM event WHERE method = $1 ORDER BY number DESC LIMIT 1",
          {method}};
}

sql::Statement SelectLastActOn(const VersionRef& ref) {
  return {"SELECT " + kColumns +
              " FROM event WHERE name = $1 AND version IN (0, $2)"
              " AND (approval_id = 0 OR approvers <> '') ORDER BY number DESC LIMIT 1",
          {ref.key, ref.version}};
}

std::vector<AuditEvent> ParseEvents(const Tagger& tagger, const sql::Result& selected) {
  std::vector<AuditEvent> events(selected.size());
  for (int i = 0; i < selected.size(); ++i) {
    sql::Row row = selected[i];
    AuditEvent& event = events[i];
    event.number = row.Next();
    event.span = row.Next();
    event.at = row.NextTime();
    event.method = row.NextText();
    event.caller = row.NextText();
    event.ref = {row.NextText(), row.Next<uint32_t>()};
    event.detail = row.NextText();
    event.approval_id = row.Next<int64_t>();
    event.approvers = UnpackTexts(row.NextBytes());
    event.labels = UnpackLabels(row.NextBytes());
    event.tag_valid = tagger.Matches(FieldsOf(tagger, event), row.NextBytes());
  }
  return events;
}

}  // namespace leafkeep
