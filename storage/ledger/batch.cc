#include "storage/ledger/batch.h"

#include <map>
#include <set>

#include "absl/time/clock.h"
#include "storage/custody/installation.h"
#include "storage/custody/locked_version.h"
#include "storage/tables/ledger_rows.h"

namespace leafkeep {
namespace {

// Each further attempt follows a catch-up. Only a second database on this witness causes many.
constexpr int kMaxAttempts = 8;
constexpr int kMaxLateAttempts = 3;

// Leaves spent today, by each caller in the batch that has a daily limit.
using Quotas = std::map<std::string, uint64_t>;

// Locks the callers' rows, which the key's other versions share, in a fixed order.
sql::Statement LockQuotas(const Key& key, const std::set<std::string_view>& callers) {
  return {
      "INSERT INTO quota SELECT $1, caller, (now() AT TIME ZONE 'UTC')::date, 0"
      " FROM unnest($2) AS caller ON CONFLICT (name, caller) DO UPDATE"
      " SET used = CASE WHEN quota.day < excluded.day THEN 0 ELSE quota.used END,"
      "  day = greatest(quota.day, excluded.day) RETURNING caller, used",
      {key.ref.key, sql::Param::Array(callers)}};
}

sql::Statement UpdateQuotas(const Key& key, const Quotas& quotas) {
  return {
      "UPDATE quota SET used = spent.used FROM unnest($2, $3) AS spent (caller, used)"
      " WHERE name = $1 AND quota.caller = spent.caller",
      {key.ref.key, sql::Param::Array(quotas, &Quotas::value_type::first),
       sql::Param::Array(quotas, &Quotas::value_type::second)}};
}

// Step 3: decides, in order, which claims replay a leaf, which get a new one and which are refused.
class Allotment {
 public:
  Allotment(const VersionRow& row, Usage usage, const std::vector<LedgerEntry>& earlier,
            Quotas quotas)
      : row_(row), usage_(usage), quotas_(std::move(quotas)), now_(absl::Now()) {
    for (const LedgerEntry& entry : earlier) Remember(entry);
  }

  absl::StatusOr<Granted> Decide(const Claim& claim) {
    if (const auto known = known_.find(claim.retry_key); known != known_.end()) {
      if (Equal(known->second.digest, claim.digest)) {
        return Granted{known->second.leaf, /*replayed=*/true, RemainingAt(next_leaf())};
      }
      return Error(Reason::kRequestIdReused,
                   "this request id already signed another message. Give each message its own id.");
    }
    RETURN_IF_ERROR(CheckRoom(claim));
    RETURN_IF_ERROR(Charge(claim));
    const uint64_t leaf = next_leaf();
    fresh_.push_back(
        {leaf, 1, EntryKind::kSigned, ToBytes(claim.digest), claim.retry_key, claim.caller, now_});
    Remember(fresh_.back());
    return Granted{leaf, /*replayed=*/false, RemainingAt(leaf + 1)};
  }

  uint64_t next_leaf() const { return row_.next_leaf + fresh_.size(); }
  const std::vector<LedgerEntry>& fresh() const { return fresh_; }
  const Quotas& quotas() const { return quotas_; }

 private:
  struct Known {
    uint64_t leaf;
    Bytes digest;
  };

  void Remember(const LedgerEntry& entry) {
    const Bytes& name = usage_ == Usage::kFewTime ? entry.digest : entry.retry_key;
    if (!name.empty()) known_.emplace(name, Known{entry.leaf, entry.digest});
  }

  uint64_t RemainingAt(uint64_t leaf) const {
    return row_.leaf_limit - std::min(leaf, row_.leaf_limit);
  }

  absl::Status CheckRoom(const Claim& claim) const {
    if (next_leaf() >= row_.leaf_limit) {
      return Error(Reason::kKeyExhausted, Describe(row_.ref), " has used all ", row_.leaf_limit,
                   " of its signatures. Make another with `leafkeep key rotate`, then promote it.");
    }
    if (claim.may_use_reserve || next_leaf() < row_.ReserveStart()) return absl::OkStatus();
    return Error(Reason::kKeyExhausted, Describe(row_.ref),
                 " has only its reserve left, which needs the right sign-reserve. Move to the next "
                 "version.");
  }

  absl::Status Charge(const Claim& claim) {
    if (!claim.leaves_per_day.has_value()) return absl::OkStatus();
    uint64_t& used = quotas_[claim.caller];
    if (used >= *claim.leaves_per_day) {
      return Error(Reason::kQuotaExceeded, "this caller may spend ", *claim.leaves_per_day,
                   " leaves of key ", row_.ref.key,
                   " a day. Wait for 00:00 UTC, or have leaves_per_day raised.");
    }
    ++used;
    return absl::OkStatus();
  }

  const VersionRow& row_;
  const Usage usage_;
  Quotas quotas_;
  const absl::Time now_;
  std::map<Bytes, Known> known_;
  std::vector<LedgerEntry> fresh_;
};

// What a batch reads once it holds the row's lock.
struct Snapshot {
  std::optional<VersionRow> row;
  WitnessId witness = 0;
  std::vector<LedgerEntry> earlier;
  Quotas quotas;
};

// Steps 1 to 3 in one round trip. They stay separate statements, since a single one would look for
// retry keys in a snapshot from before it got the lock.
absl::StatusOr<Snapshot> LockAndRead(sql::Transaction& transaction, const Key& key,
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
  std::vector<sql::Statement> reads = {LockVersion(key.id), SelectPairing()};
  if (!retry_keys.empty()) reads.push_back(SelectEntriesByRetryKey(key, retry_keys));
  if (!limited.empty()) reads.push_back(LockQuotas(key, limited));
  ASSIGN_OR_RETURN(std::vector<sql::Result> results, transaction.RunAll(std::move(reads)));

  Snapshot snapshot;
  if (!results[0].empty()) snapshot.row = ParseVersion(results[0][0]);
  if (!retry_keys.empty()) snapshot.earlier = ParseEntries(key, results[2]);
  for (int i = 0; !limited.empty() && i < results.back().size(); ++i) {
    sql::Row row = results.back()[i];
    std::string caller = row.NextText();
    snapshot.quotas.emplace(std::move(caller), row.Next());
  }
  ASSIGN_OR_RETURN(const Pairing pairing, ParsePairing(std::move(results[1])));
  snapshot.witness = pairing.witness;
  return snapshot;
}

absl::Status CheckTags(const Key& key, const std::vector<LedgerEntry>& entries) {
  for (const LedgerEntry& entry : entries) {
    if (entry.tag_valid && entry.kind == EntryKind::kSigned) continue;
    return Error(Reason::kStateCorrupt, "the ledger row for leaf ", entry.leaf, " of ",
                 Describe(key.ref), " was damaged or edited. Run `leafkeep audit check`.");
  }
  return absl::OkStatus();
}

// Step 5. Only here, after the grant, do the rows get their tags.
absl::Status Record(sql::Transaction& transaction, const Key& key, const Allotment& allotment,
                    const Standing& after) {
  std::vector<sql::Statement> writes;
  writes.push_back(InsertEntries(key, allotment.fresh()));
  writes.push_back({"UPDATE key_version SET next_leaf = $2, state_tag = $3 WHERE id = $1",
                    {key.id, after.next_leaf, StateTag(key, after)}});
  if (!allotment.quotas().empty()) writes.push_back(UpdateQuotas(key, allotment.quotas()));
  return transaction.Commit(std::move(writes)).status();
}

// One try at a batch, in a transaction of its own.
class Attempt {
 public:
  Attempt(Backend& backend, const std::shared_ptr<const Key>& key, Breaker& breaker)
      : backend_(backend), key_(key), breaker_(breaker), transaction_(backend.database) {}

  // Returns nothing if the batch must start again.
  absl::StatusOr<std::optional<BatchResult>> Run(bool must_be_primary,
                                                 std::span<const Claim> claims) {
    ASSIGN_OR_RETURN(Snapshot snapshot, LockAndRead(transaction_, *key_, claims));
    locked_at_ = absl::Now();
    if (!snapshot.row.has_value() || (must_be_primary && !snapshot.row->primary())) {
      return BatchResult{.stale = true};
    }
    const VersionRow& row = *snapshot.row;
    RETURN_IF_ERROR(backend_.Noted(row.ref, CheckStateTag(*key_, row)));
    RETURN_IF_ERROR(row.CheckEnabled());
    RETURN_IF_ERROR(backend_.Noted(row.ref, CheckTags(*key_, snapshot.earlier)));

    Allotment allotment(row, key_->usage(), snapshot.earlier, std::move(snapshot.quotas));
    BatchResult result{.row = row};
    for (const Claim& claim : claims) result.outcomes.push_back(allotment.Decide(claim));
    result.row.next_leaf = allotment.next_leaf();
    const size_t count = allotment.fresh().size();
    if (count > 0 && row.tagged() &&
        moves::MayAskForGrant(row, backend_.memory.Of(key_->fingerprint))) {
      const Breaker::Batch batch{row.id, row.next_leaf, count};
      RETURN_IF_ERROR(breaker_.Check(batch, std::chrono::steady_clock::now()));
      const absl::StatusOr<bool> spent = Spend(snapshot.witness, batch, allotment, result.row);
      if (!spent.ok()) breaker_.Failed(batch, spent.status(), std::chrono::steady_clock::now());
      RETURN_IF_ERROR(spent.status());
      if (*spent) return result;
      if (late()) return std::nullopt;  // The connection to the witness is there now.
    }

    // No grant. Even replays go ahead only if the witness agrees with the row.
    ASSIGN_OR_RETURN(LockedVersion locked, LockedVersion::Of(backend_, transaction_, row, key_));
    RETURN_IF_ERROR(locked.CatchUp());
    if (locked.changed()) return std::nullopt;
    RETURN_IF_ERROR(moves::CheckMark(locked.state()));
    if (count > 0) return std::nullopt;
    // The rows to replay may be from a commit that no standby confirmed. Taking the lock was a
    // write, so this commit waits for the standby, which then has them too.
    if (std::ranges::any_of(result.outcomes, &absl::StatusOr<Granted>::ok)) {
      RETURN_IF_ERROR(
          BlameSlowWitness(backend_, absl::Now() - locked_at_, transaction_.Commit().status()));
    }
    return result;
  }

  // Whether so much of the database's patience is gone that a grant would be wasted.
  bool late() const { return absl::Now() > deadline(); }

 private:
  absl::Time deadline() const { return locked_at_ + backend_.options.stall_timeout / 2; }

  // Steps 4 and 5. Returns false if there was no grant.
  absl::StatusOr<bool> Spend(WitnessId witness, const Breaker::Batch& batch,
                             const Allotment& allotment, const Standing& after) {
    const absl::Time asked = absl::Now();
    ASSIGN_OR_RETURN(const bool granted,
                     backend_.witness->Grant({witness, key_->fingerprint, key_->Binding(),
                                              batch.first, batch.count, deadline()}));
    if (!granted) return false;
    const absl::Time answered = absl::Now();
    RETURN_IF_ERROR(
        BlameSlowWitness(backend_, answered - locked_at_,
                         backend_.Noted(key_->ref, Record(transaction_, *key_, allotment, after))));
    backend_.memory.Note(key_->fingerprint, after.next_leaf);
    breaker_.Committed();
    backend_.observer.BatchCommitted(batch.count, answered - asked, absl::Now() - answered);
    return true;
  }

  Backend& backend_;
  const std::shared_ptr<const Key>& key_;
  Breaker& breaker_;
  sql::Transaction transaction_;
  absl::Time locked_at_;
};

}  // namespace

absl::StatusOr<BatchResult> CommitBatch(Backend& backend, const std::shared_ptr<const Key>& key,
                                        Breaker& breaker, bool must_be_primary,
                                        std::span<const Claim> claims) {
  int late = 0;
  for (int i = 0; i < kMaxAttempts; ++i) {
    // There is no grant while a restored database names an earlier witness.
    if (i > 0) RETURN_IF_ERROR(KeepPaired(backend.database, *backend.witness));
    Attempt attempt(backend, key, breaker);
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
