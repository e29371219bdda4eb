#include "storage/approvals/approval_table.h"

#include <utility>

#include "absl/time/clock.h"
#include "storage/events/record_keys.h"

namespace leafkeep {
namespace {

constexpr absl::Duration kKeptAfterExpiry = absl::Hours(30 * 24);

const std::string kColumns =
    "id, name, version, fingerprint, algorithm, method, detail, digest, requester, labels, context,"
    " prehash, content_hash, witness_id, opened, expires, stage, approvers, denier, file_name, "
    "checkers,"
    " reason, tag";

Fields FieldsOf(const Tagger& tagger, const ApprovalRequest& request) {
  const Subject& subject = request.subject;
  Fields fields = tagger.Begin("leafkeep approval");
  fields.Add(request.id).Add(subject.Binding()).Add(subject.context).Add(subject.prehash);
  fields.Add(request.content_hash).Add(request.witness);
  fields.Add(absl::ToUnixMicros(request.opened)).Add(absl::ToUnixMicros(request.expires));
  fields.Add(static_cast<uint64_t>(request.stage))
      .Add(sql::Pack(request.approvers))
      .Add(request.denier);
  // A request without these has the tag that schema 5 gave it.
  const Labels vouched = VouchedClaims(subject.labels);
  if (!vouched.empty() || !request.checkers.empty() ||
      !(subject.file_name + request.reason).empty()) {
    fields.Add(sql::Pack(vouched))
        .Add(subject.file_name)
        .Add(sql::Pack(request.checkers))
        .Add(request.reason);
  }
  return fields;
}

Fields FieldsOf(const Tagger& tagger, const std::string& key, View approvers) {
  Fields fields = tagger.Begin("leafkeep promotion");
  fields.Add(key).Add(approvers);
  return fields;
}

// Whether the kept message is intact is also read, so that the rules see its loss as any other
// edit.
sql::Statement Select(const WhichRequests& which) {
  const bool named = which.id.has_value() || !which.bindings.empty();
  sql::Statement select{
      absl::StrCat("SELECT ", kColumns, ", ",
                   named ? "stage <> 0 OR content_hash = coalesce(sha256(content), '')" : "true",
                   ", ", which.with_content ? "content" : "NULL", " FROM approval WHERE true")};
  if (!which.key.empty()) select.Append(" AND name = ", std::string(which.key));
  if (which.id) select.Append(" AND id = ", *which.id);
  if (which.open) select.Append(" AND stage = 0 AND expires > ", absl::Now());
  if (!which.bindings.empty())
    select.Append(" AND binding = ANY(", sql::Param::Array(which.bindings), ")");
  if (!which.requester.empty()) select.Append(" AND requester = ", AsView(which.requester));
  if (which.count) {
    select.Append(" AND (opened, id) > (", which.after.opened);
    select.Append(", ", which.after.id);
    select.Append(") ORDER BY opened, id LIMIT ", *which.count);
  }
  if (which.lock) select.text += " ORDER BY id FOR UPDATE";
  return select;
}

ApprovalRequest Parse(const Tagger& tagger, sql::Row row, bool with_content) {
  ApprovalRequest request = {row.Next<int64_t>(),
                             {{row.NextText(), row.Next<uint32_t>()},
                              row.NextArray<Digest>(),
                              row.NextText(),
                              row.NextText(),
                              row.NextText(),
                              ToBytes(row.NextBytes()),
                              row.NextText(),
                              sql::UnpackLabels(row.NextBytes()),
                              ToBytes(row.NextBytes()),
                              row.NextText()},
                             ToBytes(row.NextBytes()),
                             row.Next(),
                             row.NextTime(),
                             row.NextTime(),
                             row.Next<ApprovalStage>(),
                             sql::UnpackTexts(row.NextBytes()),
                             row.NextText()};
  request.subject.file_name = row.NextText();
  request.checkers = sql::UnpackTexts(row.NextBytes());
  request.reason = row.NextText();
  const bool tag_matches = tagger.Matches(FieldsOf(tagger, request), row.NextBytes());
  request.tag_valid = row.Next<bool>() && tag_matches;
  if (with_content && request.stage == ApprovalStage::kOpen && !request.content_hash.empty()) {
    // Checked here too, since the database is not trusted to.
    const View content = request.subject.content.emplace(ToBytes(row.NextBytes()));
    request.tag_valid &= Equal(Sha256Of({content}), request.content_hash);
  }
  return request;
}

class PostgresApprovalTable final : public ApprovalTable {
 public:
  PostgresApprovalTable(const sql::Session& session, RecordKeys& keys)
      : session_(session), keys_(keys) {}

  absl::StatusOr<std::vector<ApprovalRequest>> Read(const WhichRequests& which) override {
    ASSIGN_OR_RETURN(const sql::Result selected, RunWithKey(Select(which)));
    std::vector<ApprovalRequest> requests(selected.size());
    for (int i = 0; i < selected.size(); ++i)
      requests[i] = Parse(*tagger_, selected[i], which.with_content);
    return requests;
  }

  absl::StatusOr<OpenCounts> CountOpen() override {
    ASSIGN_OR_RETURN(const sql::Result selected,
                     session_.transaction->Run({"SELECT requester, count(*) FROM approval"
                                                " WHERE stage = 0 AND expires > $1 GROUP BY 1",
                                                {absl::Now()}}));
    OpenCounts counts;
    for (int i = 0; i < selected.size(); ++i) {
      sql::Row row = selected[i];
      size_t& count = counts[row.NextText()];
      count = row.Next<uint64_t>();
    }
    return counts;
  }

  absl::Status Insert(std::span<const ApprovalRequest> requests) override {
    RETURN_IF_ERROR(OpenKey());
    for (const ApprovalRequest& request : requests) {
      const Subject& subject = request.subject;
      session_.Write(
          {"INSERT INTO approval (" + kColumns +
               ", binding, content) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13,"
               " $14, $15, $16, $17, $18, $19, $20, $21, $22, $23, $24, $25)",
           {request.id,
            subject.ref.key,
            subject.ref.version,
            subject.fingerprint,
            subject.algorithm,
            subject.method,
            subject.detail,
            subject.digest,
            AsView(subject.requester),
            sql::Pack(subject.labels),
            subject.context,
            subject.prehash,
            request.content_hash,
            request.witness,
            sql::Stored(request.opened),
            sql::Stored(request.expires),
            request.stage,
            sql::Pack(request.approvers),
            AsView(request.denier),
            AsView(subject.file_name),
            sql::Pack(request.checkers),
            AsView(request.reason),
            tagger_->Tag(FieldsOf(*tagger_, request)),
            subject.Binding(),
            subject.content}});
    }
    session_.Write(
        {"DELETE FROM approval WHERE id IN"
         " (SELECT id FROM approval WHERE expires < $1 FOR UPDATE SKIP LOCKED)",
         {absl::Now() - kKeptAfterExpiry}});
    return absl::OkStatus();
  }

  absl::Status Update(const ApprovalRequest& request) override {
    LK_CHECK(request.tag_valid);  // Or the new tag would vouch for an edit.
    RETURN_IF_ERROR(OpenKey());
    session_.Write(
        {"UPDATE approval SET stage = $2, approvers = $3, denier = $4, tag = $5, checkers = $6,"
         " reason = $7,"
         " content = CASE WHEN $2 = 0 THEN content END WHERE id = $1",
         {request.id, request.stage, sql::Pack(request.approvers), AsView(request.denier),
          tagger_->Tag(FieldsOf(*tagger_, request)), sql::Pack(request.checkers),
          AsView(request.reason)}});
    return absl::OkStatus();
  }

  absl::StatusOr<Approvers> ReadPromotionApprovers(const std::string& key) override {
    ASSIGN_OR_RETURN(
        const sql::Result selected,
        RunWithKey({"SELECT approvers, tag FROM approved_promotion WHERE name = $1", {key}}));
    if (selected.empty()) return Approvers();
    sql::Row row = selected[0];
    const View packed = row.NextBytes();
    return tagger_->Matches(FieldsOf(*tagger_, key, packed), row.NextBytes())
               ? sql::UnpackTexts(packed)
               : Approvers();
  }

  absl::Status SavePromotionApprovers(const std::string& key, const Approvers& approvers) override {
    session_.Write({"DELETE FROM approved_promotion WHERE name = $1", {key}});
    if (approvers.empty()) return absl::OkStatus();
    RETURN_IF_ERROR(OpenKey());
    const Bytes packed = sql::Pack(approvers);
    session_.Write({"INSERT INTO approved_promotion VALUES ($1, $2, $3)",
                    {key, packed, tagger_->Tag(FieldsOf(*tagger_, key, packed))}});
    return absl::OkStatus();
  }

 private:
  // If there are rows, the tagger is then at hand. That costs no second round trip.
  absl::StatusOr<sql::Result> RunWithKey(sql::Statement select) {
    ASSIGN_OR_RETURN(auto found,
                     session_.transaction->RunAll({std::move(select), kRecordKey.Select()}));
    if (!found[0].empty()) {
      ASSIGN_OR_RETURN(tagger_, keys_.Open(std::move(found[1])));
    }
    return std::move(found[0]);
  }

  absl::Status OpenKey() {
    if (tagger_ != nullptr) return absl::OkStatus();
    ASSIGN_OR_RETURN(tagger_, keys_.Open(session_.Run(kRecordKey.Select())));
    return absl::OkStatus();
  }

  const sql::Session session_;
  RecordKeys& keys_;
  const Tagger* tagger_ = nullptr;
};

}  // namespace

std::unique_ptr<ApprovalTable> NewApprovalTable(const sql::Session& session, RecordKeys& keys) {
  return std::make_unique<PostgresApprovalTable>(session, keys);
}

}  // namespace leafkeep
