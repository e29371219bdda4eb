#include "storage/migrations.h"
#include "storage/postgres.h"
#include "storage/witness.h"

namespace leafkeep {
namespace {

Mark ParseMark(sql::Row row) {
  const View binding = row.NextBytes();
  if (binding.empty()) return {.condition = Mark::kMissing};
  if (binding.size() != sizeof(Digest)) return {.condition = Mark::kDamaged};
  Mark mark{.condition = Mark::kIntact};
  Copy(binding, mark.binding);
  mark.next_leaf = row.Next();
  mark.leaf_limit = row.Next();
  mark.state = row.Next<KeyState>();
  return mark;
}

class PostgresWitness final : public Witness {
 public:
  PostgresWitness(std::string uri, absl::Duration stall_timeout)
      : pool_({std::move(uri), "witness", Reason::kWitnessUnavailable, stall_timeout}) {}

  absl::Status Create() override { return MigrateWitness(pool_); }

  absl::Status Open() override {
    ASSIGN_OR_RETURN(const sql::Result found,
                     pool_.Run({"SELECT to_regclass('mark') IS NOT NULL"}));
    if (found[0].Next<bool>()) return MigrateWitness(pool_);
    return Error(Reason::kWitnessUnavailable,
                 "there is no witness on that server. Check --witness. For a new database, run "
                 "`leafkeepd init`.");
  }

  absl::StatusOr<std::optional<uint64_t>> ClusterId() override { return pool_.ClusterId(); }

  absl::StatusOr<std::vector<Mark>> ReadAll(std::span<const Digest> fingerprints) override {
    ASSIGN_OR_RETURN(const sql::Result rows,
                     pool_.Run({"SELECT binding, next_leaf, leaf_limit, state"
                                " FROM unnest($1) WITH ORDINALITY AS wanted (fingerprint, position)"
                                " LEFT JOIN mark USING (fingerprint) ORDER BY position",
                                {sql::Param::Array(fingerprints)}}));
    std::vector<Mark> marks;
    marks.reserve(rows.size());
    for (int i = 0; i < rows.size(); ++i) marks.push_back(ParseMark(rows[i]));
    marks.resize(fingerprints.size());
    return marks;
  }

  absl::StatusOr<bool> Grant(const Digest& fingerprint, const Digest& binding, uint64_t first,
                             uint64_t count) override {
    ASSIGN_OR_RETURN(const auto results,
                     sql::Transaction(pool_).Commit(
                         {{"UPDATE mark SET next_leaf = $4 WHERE fingerprint = $1 AND binding = $2"
                           " AND next_leaf = $3 AND $4 <= leaf_limit AND state = $5",
                           {fingerprint, binding, first, first + count, KeyState::kEnabled}}}));
    return results[0].affected() == 1;
  }

  absl::StatusOr<Mark> Update(const Digest& fingerprint, Change change) override {
    sql::Transaction transaction(pool_);
    // The advisory lock covers a mark that does not exist yet; the row lock keeps grants out.
    ASSIGN_OR_RETURN(
        const auto found,
        transaction.RunAll(
            {{"SELECT pg_advisory_xact_lock($1)", {LoadBe(View(fingerprint).first(8))}},
             {"SELECT binding, next_leaf, leaf_limit, state FROM mark WHERE fingerprint = $1"
              " FOR UPDATE",
              {fingerprint}}}));
    const Mark before = found[1].empty() ? Mark() : ParseMark(found[1][0]);
    Mark mark = before;
    RETURN_IF_ERROR(change(mark));
    if (!mark.intact() || mark == before) return mark;
    RETURN_IF_ERROR(
        transaction
            .Commit({{"INSERT INTO mark VALUES ($1, $2, $3, $4, $5) ON CONFLICT (fingerprint)"
                      " DO UPDATE SET binding = $2, next_leaf = $3, leaf_limit = $4, state = $5",
                      {fingerprint, mark.binding, mark.next_leaf, mark.leaf_limit, mark.state}}})
            .status());
    return mark;
  }

 private:
  sql::Pool pool_;
};

}  // namespace

std::unique_ptr<Witness> NewPostgresWitness(std::string uri, absl::Duration stall_timeout) {
  return std::make_unique<PostgresWitness>(std::move(uri), stall_timeout);
}

}  // namespace leafkeep
