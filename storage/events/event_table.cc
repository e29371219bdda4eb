#include "storage/events/event_table.h"

#include <string>
#include <utility>

#include "storage/events/record_keys.h"
#include "storage/postgres/migrations.h"

namespace leafkeep {
namespace {

const std::string kColumns =
    "number, span, at, method, caller, name, version, detail, approval_id, approvers, labels, tag";

Fields FieldsOf(const Tagger& tagger, const AuditEvent& event) {
  Fields fields = tagger.Begin("leafkeep event");
  fields.Add(event.number).Add(event.span).Add(absl::ToUnixMicros(event.at)).Add(event.method);
  fields.Add(event.caller).Add(event.ref.key).Add(event.ref.version).Add(event.detail);
  fields.Add(event.approval_id).Add(sql::Pack(event.approvers)).Add(sql::Pack(event.labels));
  return fields;
}

class PostgresEventTable final : public EventTable {
 public:
  PostgresEventTable(const sql::Session& session, RecordKeys& keys)
      : session_(session), keys_(keys) {}

  absl::StatusOr<std::vector<AuditEvent>> Read(const WhichEvents& which) override {
    sql::Statement select{"SELECT " + kColumns + " FROM event WHERE number > $1", {which.after}};
    if (!which.last_of_method.empty()) select.Append(" AND method = ", which.last_of_method);
    if (which.last_act_on.has_value()) {
      select.Append(" AND (approval_id = 0 OR approvers <> '') AND name = ",
                    which.last_act_on->key);
      select.Append(" AND version IN (0, ", which.last_act_on->version, ")");
    }
    const bool last = !which.last_of_method.empty() || which.last_act_on.has_value();
    select.Append(last ? " ORDER BY number DESC LIMIT " : " ORDER BY number LIMIT ", which.count);
    ASSIGN_OR_RETURN(const sql::Result selected, session_.Run(std::move(select)));
    // The key last: the first event makes it.
    ASSIGN_OR_RETURN(const Tagger* tagger, keys_.Open(session_.Run(kRecordKey.Select())));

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
      event.approvers = sql::UnpackTexts(row.NextBytes());
      event.labels = sql::UnpackLabels(row.NextBytes());
      event.tag_valid = tagger->Matches(FieldsOf(*tagger, event), row.NextBytes());
    }
    return events;
  }

  absl::StatusOr<uint64_t> Lock() override {
    const std::vector<sql::Statement> reads = {{kRecordKey.Select().text + " FOR NO KEY UPDATE"},
                                               {"SELECT max(number) FROM event"},
                                               SelectSchemaNumber()};
    ASSIGN_OR_RETURN(std::vector<sql::Result> found, session_.transaction->RunAll(reads));
    RETURN_IF_ERROR(CheckKnownDatabaseSchema(found[2][0].Next()));
    if (found[0].empty()) {
      RETURN_IF_ERROR(keys_.Make(session_));
      ASSIGN_OR_RETURN(found, session_.transaction->RunAll(reads));
    }
    ASSIGN_OR_RETURN(tagger_, keys_.Open(std::move(found[0])));
    return found[1][0].Next();
  }

  void Insert(const AuditEvent& event) override {
    session_.Write({"INSERT INTO event (" + kColumns +
                        ") VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12)",
                    {event.number, event.span, sql::Stored(event.at), event.method, event.caller,
                     event.ref.key, event.ref.version, event.detail, event.approval_id,
                     sql::Pack(event.approvers), sql::Pack(event.labels),
                     tagger_->Tag(FieldsOf(*tagger_, event))}});
  }

  absl::StatusOr<std::optional<PolicySummary>> ReadLastPolicy() override {
    ASSIGN_OR_RETURN(const sql::Result selected,
                     session_.Run({"SELECT entries, tag FROM last_policy"}));
    if (selected.empty()) return std::nullopt;
    sql::Row row = selected[0];
    const View packed = row.NextBytes();
    if (!tagger_->Matches(PolicyFields(packed), row.NextBytes())) return std::nullopt;
    const std::vector<std::string> texts = sql::UnpackTexts(packed);
    return PolicySummary{texts.at(0), {texts.begin() + 1, texts.end()}};
  }

  void SaveLastPolicy(const PolicySummary& policy) override {
    std::vector<std::string> texts = {policy.sha256};
    texts.insert(texts.end(), policy.entries.begin(), policy.entries.end());
    const Bytes packed = sql::Pack(texts);
    session_.Write({"DELETE FROM last_policy"});
    session_.Write(
        {"INSERT INTO last_policy VALUES ($1, $2)", {packed, tagger_->Tag(PolicyFields(packed))}});
  }

 private:
  Fields PolicyFields(View packed) const {
    Fields fields = tagger_->Begin("leafkeep policy");
    fields.Add(packed);
    return fields;
  }

  const sql::Session session_;
  RecordKeys& keys_;
  const Tagger* tagger_ = nullptr;  // From Lock on.
};

}  // namespace

std::unique_ptr<EventTable> NewEventTable(const sql::Session& session, RecordKeys& keys) {
  return std::make_unique<PostgresEventTable>(session, keys);
}

}  // namespace leafkeep
