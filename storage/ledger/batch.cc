#include "storage/ledger/batch.h"

#include <set>

#include "absl/time/clock.h"
#include "base/instant.h"
#include "base/lock_wait.h"
#include "storage/acts/approval_gate.h"
#include "storage/custody/installation.h"
#include "storage/custody/locked_version.h"
#include "storage/postgres/migrations.h"
#include "storage/tables/ledger_rows.h"
#include "storage/tables/version_row.h"

namespace leafkeep {
namespace {

// Each further attempt follows a catch-up. Only a second database on this witness causes many.
constexpr int kMaxAttempts = 8;
constexpr int kMaxLateAttempts = 3;

// What a batch reads once it holds the row's lock.
struct Snapshot {
  std::optional<VersionRow> row;
  WitnessId witness = 0;
  std::vector<LedgerEntry> earlier;
  Quotas quotas;
};

// Steps 1 to 3, in one round trip unless some request is a retry.
absl::StatusOr<Snapshot> LockAndRead(sql::Transaction& transaction, const OpenVersion& key,
                                     std::span<const Claim> claims) {
  std::vector<View> retry_keys;
  std::set<std::string_view> limited;
  for (const Claim& claim : claims) {
    if (!claim.retry_key.empty()) retry_keys.emplace_back(claim.retry_key);
    // Schema 1 kept only half of a few-time message's digest as its retry key.
    if (key.usage() == Usage::kFewTime) {
      retry_keys.push_back(View(claim.digest).first(kRetryKeySize));
    }
    if (claim.leaves_per_day.has_value()) limited.insert(claim.caller);
  }
  std::vector<sql::Statement> reads = {{"SELECT * FROM begin_batch($1, $2)",
                                        {key.id, sql::Param::Array(retry_keys)},
                                        "begin_batch"}};
  if (!limited.empty()) reads.push_back(LockQuotas(key.ref.key, limited));
  ASSIGN_OR_RETURN(const std::vector<sql::Result> results, transaction.RunAll(std::move(reads)));

  Snapshot snapshot;
  if (results[0].empty()) {  // Either the version is gone, or a restore is under way.
    RETURN_IF_ERROR(ParsePairing(transaction.Run(SelectPairing())).status());
    return snapshot;
  }
  sql::Row row = results[0][0];
  snapshot.row = NextVersion(row);
  snapshot.witness = row.Next();
  RETURN_IF_ERROR(CheckKnownDatabaseSchema(row.Next()));
  if (!limited.empty()) snapshot.quotas = ParseQuotas(results.back());
  if (const bool has_retries = row.Next<bool>(); has_retries) {
    ASSIGN_OR_RETURN(const sql::Result earlier,
                     transaction.Run(SelectEntriesByRetryKey(key, retry_keys)));
    snapshot.earlier = ParseEntries(key, earlier);
  }
  return snapshot;
}

absl::Status CheckTags(const OpenVersion& key, const std::vector<LedgerEntry>& entries) {
  for (const LedgerEntry& entry : entries) {
    if (entry.tag_valid && entry.kind == EntryKind::kSigned) continue;
    return Error(Reason::kStateCorrupt, "the ledger row for leaf ", entry.leaf, " of ",
                 Describe(key.ref), " was damaged or edited. Run `leafkeep audit check`.");
  }
  return absl::OkStatus();
}

// Step 5. Only here, after the grant, do the rows get their tags.
absl::Status Record(sql::Transaction& transaction, const OpenVersion& key,
                    const Allotment& allotment, const Standing& after,
                    std::vector<sql::Statement> writes) {
  writes.push_back(RecordBatch(key, allotment.fresh(), after.next_leaf, StateTag(key, after)));
  if (std::ranges::any_of(allotment.fresh(), &LedgerEntry::has_note)) {
    writes.push_back(InsertNotes(key, allotment.fresh()));
  }
  if (!allotment.quotas().empty()) writes.push_back(UpdateQuotas(key.ref.key, allotment.quotas()));
  return transaction.Commit(std::move(writes)).status();
}

// One try at a batch, in a transaction of its own.
class Attempt {
 public:
  Attempt(Custody& custody, const std::shared_ptr<const OpenVersion>& key, Breaker& breaker)
      : custody_(custody), key_(key), breaker_(breaker), transaction_(custody.database) {}

  // Returns nothing if the batch must start again.
  absl::StatusOr<std::optional<BatchResult>> Run(bool must_be_primary,
                                                 std::span<const Claim> claims) {
    ASSIGN_OR_RETURN(Snapshot snapshot, LockAndRead(transaction_, *key_, claims));
    locked_at_ = Instant::Now();
    if (!snapshot.row.has_value() || (must_be_primary && !snapshot.row->primary())) {
      return BatchResult{.stale = true};
    }
    const VersionRow& row = *snapshot.row;
    RETURN_IF_ERROR(custody_.observer.Noted(row.ref, CheckStateTag(*key_, row)));
    RETURN_IF_ERROR(row.CheckEnabled());
    RETURN_IF_ERROR(custody_.observer.Noted(row.ref, CheckTags(*key_, snapshot.earlier)));

    ASSIGN_OR_RETURN(Allotment::TakeApproval take_approval, LockApprovals(claims));
    Allotment allotment(row, key_->usage(), snapshot.earlier, std::move(snapshot.quotas),
                        std::move(take_approval));
    BatchResult result{.row = row};
    for (const Claim& claim : claims) result.outcomes.push_back(allotment.Decide(claim));
    result.row.next_leaf = allotment.next_leaf();
    const size_t count = allotment.fresh().size();
    if (count > 0 && row.tagged() &&
        moves::MayAskForGrant(row, snapshot.witness, custody_.memory.Of(key_->fingerprint))) {
      const Breaker::Batch batch{row.id, row.next_leaf, count};
      RETURN_IF_ERROR(breaker_.Check(batch, std::chrono::steady_clock::now()));
      ASSIGN_OR_RETURN(const bool spent, Spend(snapshot.witness, batch, allotment, result.row));
      if (spent) return result;
      if (late()) return std::nullopt;  // The connection to the witness is there now.
    }

    // No grant. Even replays go ahead only if the witness agrees with the row.
    ASSIGN_OR_RETURN(LockedVersion locked, LockedVersion::Of(custody_, transaction_, row, key_));
    RETURN_IF_ERROR(locked.CatchUp());
    if (locked.changed()) return std::nullopt;
    RETURN_IF_ERROR(moves::CheckMark(locked.state()));
    if (count > 0) return std::nullopt;
    // The rows to replay may be from a commit that no standby confirmed. Taking the lock was a
    // write, so this commit waits for the standby, which then has them too. A quota's
    // row may have had its date put right.
    if (std::ranges::any_of(result.outcomes, &absl::StatusOr<Allotted>::ok) ||
        !allotment.quotas().empty()) {
      RETURN_IF_ERROR(
          BlameSlowWitness(custody_, Instant::Now() - locked_at_, transaction_.Commit().status()));
    }
    return result;
  }

  // Whether so much of the database's patience is gone that a grant would be wasted.
  bool late() const { return Instant::Now() > deadline(); }

 private:
  Instant deadline() const { return locked_at_ + custody_.options.stall_timeout / 2; }

  // Null unless the policy guards signing with this key.
  absl::StatusOr<Allotment::TakeApproval> LockApprovals(std::span<const Claim> claims) {
    if (custody_.options.quorum_for(key_->ref.key, Guarded::kSign).count == 0) return nullptr;
    const auto binding_of = [this](const Claim& claim) {
      return SubjectOf(*key_, claim).Binding();
    };
    std::vector<Digest> bindings(claims.size());
    std::ranges::transform(claims, bindings.begin(), binding_of);
    ASSIGN_OR_RETURN(ApprovalGate gate, ApprovalGate::Lock(custody_, transaction_, bindings));
    return [&gate = gate_.emplace(std::move(gate)), binding_of](const Claim& claim) {
      const ApprovalRequest* used = gate.Use(binding_of(claim));
      return used == nullptr ? std::nullopt : std::optional(used->approvers);
    };
  }

  // Steps 4 and 5. Returns false if there was no grant.
  absl::StatusOr<bool> Spend(WitnessId witness, const Breaker::Batch& batch,
                             const Allotment& allotment, const Standing& after) {
    const Instant asked = Instant::Now();
    const auto failed = [&](const absl::Status& error) {
      breaker_.Failed(batch, error, std::chrono::steady_clock::now());
      return error;
    };
    const absl::StatusOr<bool> granted = custody_.witness->Grant(
        {witness, key_->fingerprint, key_->Binding(), batch.first, batch.count, deadline()});
    if (IsHeld(granted.status())) return granted.status();  // Certainly no grant.
    if (!granted.ok()) return failed(granted.status());
    if (!*granted) return false;
    absl::StatusOr<std::vector<sql::Statement>> used =
        gate_.has_value() ? gate_->Close() : std::vector<sql::Statement>();
    if (!used.ok()) return failed(used.status());

    const Instant answered = Instant::Now();
    const absl::Status recorded = BlameSlowWitness(
        custody_, answered - locked_at_,
        custody_.observer.Noted(key_->ref,
                                Record(transaction_, *key_, allotment, after, *std::move(used))));
    if (!recorded.ok()) return failed(recorded);
    custody_.memory.Note(key_->fingerprint, after.next_leaf);
    breaker_.Committed();
    custody_.observer.BatchCommitted(batch.count, answered - asked, Instant::Now() - answered);
    return true;
  }

  Custody& custody_;
  const std::shared_ptr<const OpenVersion>& key_;
  Breaker& breaker_;
  sql::Transaction transaction_;
  std::optional<ApprovalGate> gate_;
  Instant locked_at_;
};

}  // namespace

absl::StatusOr<BatchResult> CommitBatch(Custody& custody,
                                        const std::shared_ptr<const OpenVersion>& key,
                                        Breaker& breaker, bool must_be_primary,
                                        std::span<const Claim> claims) {
  int late = 0;
  for (int i = 0; i < kMaxAttempts; ++i) {
    // There is no grant while a restored database names an earlier witness.
    if (i > 0) RETURN_IF_ERROR(KeepPaired(custody.database, *custody.witness).status());
    Attempt attempt(custody, key, breaker);
    ASSIGN_OR_RETURN(std::optional<BatchResult> result, attempt.Run(must_be_primary, claims));
    if (result.has_value()) return *std::move(result);
    if (attempt.late() && ++late == kMaxLateAttempts) {
      return Error(Reason::kWitnessUnavailable,
                   "the witness is too slow to reach. Check its hosts and its network, then retry "
                   "with the same request id.");
    }
  }
  return Error(Reason::kDatabaseUnavailable, "another database keeps spending leaves of ",
               Describe(key->ref),
               ". Retry with the same request id, and check that only one primary is running.");
}

}  // namespace leafkeep
