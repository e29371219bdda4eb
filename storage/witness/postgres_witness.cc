#include "absl/time/clock.h"
#include "storage/postgres/migrations.h"
#include "storage/postgres/pool.h"
#include "storage/witness/mark_pair.h"
#include "storage/witness/number_rows.h"
#include "storage/witness/witness.h"

namespace leafkeep {
namespace {

const std::string kMarkColumns =
    "public_binding, next_leaf, leaf_limit, state, last_grant, floor, attempt, finished,"
    " written_off, range_end, anchored, attempt_tagged, range_first";
const std::string kMarkFields = kMarkColumns + ", stamp = stamp_of(mark.xmin)";
const std::string kSelectIdentity =
    "SELECT (SELECT max(version) FROM witness_migration), id, replaces, retired FROM identity";

Mark ParseMark(sql::Row row) {
  const View binding = row.NextBytes();
  if (binding.empty()) return {.condition = Mark::kMissing};
  if (binding.size() != sizeof(Digest)) return {.condition = Mark::kDamaged};
  Mark mark{.condition = Mark::kIntact};
  Copy(binding, mark.binding);
  mark.next_leaf = row.Next();
  mark.leaf_limit = row.Next();
  mark.state = row.Next<KeyState>();
  mark.last_grant = row.Next();
  mark.floor = row.Next();
  mark.attempt = row.Next<int64_t>();
  mark.finished = row.Next<bool>();
  mark.written_off = row.Next<bool>();
  mark.range_end = row.Next();
  mark.anchored = row.Next<bool>();
  mark.attempt_tagged = row.Next<bool>();
  mark.range_first = row.Next();
  mark.current = row.Next<bool>();
  return mark;
}

absl::Status NoWitness() {
  return Error(Reason::kWitnessUnavailable,
               "there is no witness on that server. Check --witness. For a new database, run "
               "`leafkeepd init`.");
}

absl::StatusOr<WitnessIdentity> ParseIdentity(const absl::StatusOr<sql::Result>& selected) {
  RETURN_IF_ERROR(selected.status());
  if (selected->empty()) return NoWitness();
  sql::Row row = (*selected)[0];
  RETURN_IF_ERROR(CheckKnownWitnessSchema(row.Next()));
  return WitnessIdentity{row.Next(), UnpackIds(row.NextBytes()), row.Next<bool>()};
}

class PostgresWitness final : public Witness {
 public:
  PostgresWitness(std::string uri, absl::Duration stall_timeout)
      : pool_({std::move(uri), "witness", Reason::kWitnessUnavailable, stall_timeout}),
        patience_(2 * stall_timeout) {}

  absl::StatusOr<bool> InUse() override {
    ASSIGN_OR_RETURN(const bool exists, pool_.HasTable("mark"));
    if (!exists) return NoWitness();
    ASSIGN_OR_RETURN(const sql::Result any, pool_.Run({"SELECT FROM mark LIMIT 1"}));
    return !any.empty();
  }

  absl::Status Prepare() override {
    RETURN_IF_ERROR(MigrateWitness(pool_));
    return sql::Transaction(pool_)
        .Commit({{"INSERT INTO identity VALUES (true, $1, '', false) ON CONFLICT DO NOTHING",
                  {RandomId()}}})
        .status();
  }

  absl::StatusOr<std::optional<uint64_t>> ClusterId() override { return pool_.ClusterId(); }

  absl::Status ProveWritable() override {
    return pool_.ProveWritable({"SELECT FROM identity FOR NO KEY UPDATE SKIP LOCKED"});
  }

  absl::StatusOr<WitnessIdentity> Identity() override {
    return ParseIdentity(pool_.Run({kSelectIdentity}));
  }

  absl::StatusOr<WitnessIdentity> UpdateIdentity(
      absl::FunctionRef<void(WitnessIdentity&)> change) override {
    sql::Transaction transaction(pool_);
    ASSIGN_OR_RETURN(WitnessIdentity identity,
                     ParseIdentity(transaction.Run({kSelectIdentity + " FOR UPDATE"})));
    const WitnessId before = identity.id;
    change(identity);
    RETURN_IF_ERROR(transaction
                        .Commit({{"UPDATE identity SET id = $1, replaces = $2, retired = $3",
                                  {identity.id, PackIds(identity.replaces), identity.retired}}})
                        .status());
    if (identity.id != before) RETURN_IF_ERROR(UnstampShadowsOf(identity.replaces, "", patience_));
    return identity;
  }

  absl::StatusOr<std::vector<Mark>> ReadAll(std::span<const Digest> fingerprints) override {
    ASSIGN_OR_RETURN(
        const sql::Result rows,
        pool_.Run({"SELECT " + kMarkFields +
                       " FROM unnest($1) WITH ORDINALITY AS wanted (fingerprint, place)"
                       " LEFT JOIN mark USING (fingerprint) ORDER BY place",
                   {sql::Param::Array(fingerprints)}}));
    std::vector<Mark> marks;
    marks.reserve(rows.size());
    for (int i = 0; i < rows.size(); ++i) marks.push_back(ParseMark(rows[i]));
    marks.resize(fingerprints.size());
    return marks;
  }

  absl::StatusOr<MarkTable> EveryMark() override {
    ASSIGN_OR_RETURN(const sql::Result rows,
                     pool_.Run({"SELECT fingerprint, " + kMarkFields + " FROM mark"}));
    MarkTable table;
    for (int i = 0; i < rows.size(); ++i) {
      sql::Row row = rows[i];
      const auto fingerprint = row.NextArray<Digest>();
      table.emplace(fingerprint, ParseMark(row));
    }
    return table;
  }

  absl::StatusOr<Bytes> WritingOf(const Digest& fingerprint) override {
    ASSIGN_OR_RETURN(
        const sql::Result found,
        pool_.Run({"SELECT stamp_of(xmin) FROM mark WHERE fingerprint = $1", {fingerprint}}));
    return found.empty() ? Bytes() : ToBytes(found[0].NextBytes());
  }

  absl::StatusOr<bool> Grant(const GrantRequest& request) override {
    sql::Transaction transaction(pool_);
    RETURN_IF_ERROR(transaction.Connect());
    if (Instant::Now() > request.deadline) return false;
    ASSIGN_OR_RETURN(
        const auto results,
        transaction.Commit({{"SELECT grant_leaves($1, $2, $3, $4, $5, $6, $7)",
                             {request.fingerprint, request.binding, request.first, request.count,
                              request.anchored, request.witness, WitnessSchema()},
                             "grant_leaves"}}));
    return results[0][0].Next<bool>();
  }

  absl::Status Update(const Digest& fingerprint, Change change) override {
    sql::Transaction transaction(pool_);
    // The advisory lock covers a mark that does not exist yet; the row lock keeps grants out.
    ASSIGN_OR_RETURN(
        const auto found,
        transaction.RunAll(
            {{"SELECT pg_advisory_xact_lock($1)", {LoadBe(View(fingerprint).first(8))}},
             {"SELECT " + kMarkFields + " FROM mark WHERE fingerprint = $1 FOR UPDATE",
              {fingerprint}}}));
    Mark mark = found[1].empty() ? Mark() : ParseMark(found[1][0]);
    RETURN_IF_ERROR(change(mark));
    if (!mark.intact()) return absl::OkStatus();
    const std::string values =
        "$2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14,"
        " CASE WHEN $15 THEN stamp_of(pg_current_xact_id()::xid) END";
    return transaction
        .Commit(
            {{absl::StrCat("INSERT INTO mark (fingerprint, ", kMarkColumns, ", stamp) VALUES ($1, ",
                           values, ") ON CONFLICT (fingerprint) DO UPDATE SET (", kMarkColumns,
                           ", stamp) = (", values, ")"),
              {fingerprint, mark.binding, mark.next_leaf, mark.leaf_limit, mark.state,
               mark.last_grant, mark.floor, mark.attempt, mark.finished, mark.written_off,
               mark.range_end, mark.anchored, mark.attempt_tagged, mark.range_first,
               mark.current}}})
        .status();
  }

  absl::StatusOr<VersionNumbers> Numbers(const std::string& key) override {
    return ParseNumbers(pool_.Run(SelectNumbers("version_number", key)));
  }

  // It writes the row even if that is there, for the same reason as Update.
  absl::StatusOr<bool> ClaimNumber(const VersionRef& ref, const Digest& fingerprint) override {
    ASSIGN_OR_RETURN(const auto results,
                     sql::Transaction(pool_).Commit(
                         {{"INSERT INTO version_number VALUES ($1, $2, $3)"
                           " ON CONFLICT (name, version) DO UPDATE SET fingerprint = $3"
                           " WHERE version_number.fingerprint = $3",
                           {ref.key, ref.version, fingerprint}}}));
    return results[0].affected() == 1;
  }

  absl::StatusOr<bool> CloseApproval(int64_t id) override {
    ASSIGN_OR_RETURN(
        const auto results,
        sql::Transaction(pool_).Commit(
            {{"INSERT INTO closed_approval VALUES ($1) ON CONFLICT DO NOTHING", {id}}}));
    return results[0].affected() == 1;
  }

  absl::StatusOr<std::set<int64_t>> ClosedAmong(std::span<const int64_t> ids) override {
    ASSIGN_OR_RETURN(
        const sql::Result rows,
        pool_.Run({"SELECT id FROM closed_approval WHERE id = ANY($1)", {sql::Param::Array(ids)}}));
    std::set<int64_t> closed;
    for (int i = 0; i < rows.size(); ++i) closed.insert(rows[i].Next<int64_t>());
    return closed;
  }

  absl::StatusOr<uint64_t> LastEvent() override {
    ASSIGN_OR_RETURN(const sql::Result last, pool_.Run({"SELECT max(number) FROM last_event"}));
    return last[0].Next();
  }

  absl::Status RaiseLastEvent(uint64_t number) override {
    return sql::Transaction(pool_)
        .Commit({{"INSERT INTO last_event VALUES (true, $1) ON CONFLICT (only_row)"
                  " DO UPDATE SET number = greatest(last_event.number, $1)",
                  {number}}})
        .status();
  }

  absl::StatusOr<Beats> ReadBeats() override {
    ASSIGN_OR_RETURN(const sql::Result rows, pool_.Run({"SELECT id, beat FROM database_in_use"}));
    Beats beats;
    for (int i = 0; i < rows.size(); ++i) {
      sql::Row row = rows[i];
      const uint64_t database = row.Next();
      beats[database] = row.Next();
    }
    return beats;
  }

  absl::Status Beat(uint64_t database) override {
    return pool_
        .RunLightly({"INSERT INTO database_in_use VALUES ($1, $2)"
                     " ON CONFLICT (id) DO UPDATE SET beat = $2",
                     {database, RandomId()}})
        .status();
  }

  absl::Status ForgetBeat(uint64_t database) override {
    return pool_.RunLightly({"DELETE FROM database_in_use WHERE id = $1", {database}}).status();
  }

 private:
  sql::Pool pool_;
  const absl::Duration patience_;
};

}  // namespace

std::unique_ptr<Witness> NewPostgresWitness(std::string uri, absl::Duration stall_timeout) {
  return std::make_unique<PostgresWitness>(std::move(uri), stall_timeout);
}

}  // namespace leafkeep
