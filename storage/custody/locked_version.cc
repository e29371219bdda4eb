#include "storage/custody/locked_version.h"

#include "absl/time/clock.h"
#include "storage/custody/installation.h"
#include "storage/tables/ledger_rows.h"
#include "storage/tables/tree_rows.h"
#include "storage/tables/wrapped_secrets.h"

namespace leafkeep {
namespace {

// Schema 1 did not say whether an import was rounded up to a whole top leaf. Its first ledger entry
// tells, unless that was pruned. In doubt it was.
absl::StatusOr<uint64_t> GuessAdvanceStep(sql::Transaction& transaction, const OpenVersion& key,
                                          const VersionRow& row) {
  const uint64_t step = key.signer == nullptr ? 1 : LeavesPerTopLeaf(*key.signer);
  if (step == 1 || row.skipped < step) return 1;
  ASSIGN_OR_RETURN(const sql::Result selected, transaction.Run(SelectEntries(key, 0, 1)));
  for (const LedgerEntry& first : ParseEntries(key, selected)) {
    if (first.kind == EntryKind::kSigned) return 1;
    if (first.kind == EntryKind::kSkipped && first.span < step) return 1;
  }
  return step;
}

}  // namespace

absl::Status BlameSlowWitness(const Custody& custody, absl::Duration waited, absl::Status commit) {
  // The database starts counting a little earlier.
  if (!absl::IsUnavailable(commit) || waited < custody.options.stall_timeout * 0.9) return commit;
  return Error(Reason::kWitnessUnavailable, "the witness took ",
               absl::FormatDuration(absl::Trunc(waited, absl::Milliseconds(1))),
               " to answer, and the database does not wait that long. Check the witness's disk and "
               "network, or raise --stall-timeout.");
}

LockedVersion::LockedVersion(Custody& custody, sql::Transaction& transaction,
                             std::shared_ptr<const OpenVersion> key, const VersionRow& row,
                             WitnessId witness)
    : custody_(custody),
      transaction_(transaction),
      key_(std::move(key)),
      stored_(row),
      row_(row),
      state_{.row = row.standing(),
             .binding = key_->Binding(),
             .remembered = custody.memory.Of(key_->fingerprint),
             .witness = witness,
             .stateless = key_->usage() == Usage::kStateless},
      locked_at_(Instant::Now()) {}

absl::StatusOr<LockedVersion> LockedVersion::Lock(Custody& custody, sql::Transaction& transaction,
                                                  const VersionRef& ref) {
  ASSIGN_OR_RETURN(const VersionRow row, LockVersion(transaction, ref));
  return Of(custody, transaction, row);
}

absl::StatusOr<LockedVersion> LockedVersion::Of(Custody& custody, sql::Transaction& transaction,
                                                const VersionRow& row,
                                                std::shared_ptr<const OpenVersion> key,
                                                Untagged untagged) {
  if (key == nullptr) {
    ASSIGN_OR_RETURN(key, custody.versions.OpenAny(row, &transaction));
  }
  RETURN_IF_ERROR(custody.observer.Noted(row.ref, CheckStateTag(*key, row)));
  ASSIGN_OR_RETURN(const Pairing pairing, ParsePairing(transaction.Run(SelectPairing())));
  ASSIGN_OR_RETURN(const WitnessId witness, CheckWitness(pairing, *custody.witness));
  LockedVersion locked(custody, transaction, std::move(key), row, witness);
  if (!row.tagged()) RETURN_IF_ERROR(custody.observer.Noted(row.ref, locked.Adopt(untagged)));
  return locked;
}

absl::Status LockedVersion::Adopt(Untagged untagged) {
  ASSIGN_OR_RETURN(state_.row.advance_step, GuessAdvanceStep(transaction_, *key_, row_));
  return Apply([&](VersionState& version) {
    const absl::Status adopted = moves::Adopt(version);
    return untagged == Untagged::kTrust ? absl::OkStatus() : adopted;
  });
}

bool LockedVersion::changed() const { return !row_.tagged() || state_.row != stored_.standing(); }

absl::Status LockedVersion::Apply(absl::FunctionRef<absl::Status(VersionState&)> move) {
  VersionState next = state_;
  RETURN_IF_ERROR(custody_.witness->Update(key_->fingerprint, [&](Mark& mark) {
    RETURN_IF_ERROR(CheckCounter(mark));
    next.mark = mark;
    RETURN_IF_ERROR(move(next));
    // After a stall the row's lock may be gone, and both stores restored since it was read.
    if (next.mark.current && !mark.current) {
      RETURN_IF_ERROR(
          BlameSlowWitness(custody_, locked_at_.Elapsed(), transaction_.Run({"SELECT"}).status()));
    }
    mark = next.mark;
    return absl::OkStatus();
  }));
  Keep(std::move(next));
  return absl::OkStatus();
}

absl::Status LockedVersion::Reconcile() {
  VersionState next = state_;
  ASSIGN_OR_RETURN(const Mark seen, custody_.witness->Read(key_->fingerprint));
  RETURN_IF_ERROR(CheckCounter(seen));
  next.mark = seen;
  moves::Reconcile(next);
  if (next.mark == seen) {
    Keep(std::move(next));
    return absl::OkStatus();
  }
  return Apply([](VersionState& version) {
    moves::Reconcile(version);
    return absl::OkStatus();
  });
}

absl::StatusOr<bool> LockedVersion::WouldChange(
    absl::FunctionRef<absl::Status(VersionState&)> move) const {
  VersionState trial = state_;
  RETURN_IF_ERROR(move(trial));
  return trial.row != state_.row;
}

absl::Status LockedVersion::CatchUp() {
  RETURN_IF_ERROR(Reconcile());
  return changed() ? Commit() : absl::OkStatus();
}

absl::StatusOr<std::string> LockedVersion::Stamps() const {
  ASSIGN_OR_RETURN(const Bytes mark, custody_.witness->WritingOf(key_->fingerprint));
  const Digest hash = Sha256Of(
      {Fields("leafkeep stamps").Add(stored_.writing).Add(state_.witness).Add(mark).bytes()});
  return ToHex(View(hash).first(8));
}

absl::Status LockedVersion::CheckCounter(const Mark& mark) const {
  return custody_.observer.Noted(row_.ref, CheckCounterTag(*key_, stored_, mark));
}

void LockedVersion::Keep(VersionState state) {
  row_.skipped += state.row.next_leaf - row_.next_leaf;
  row_.elsewhere = stored_.elsewhere;
  for (const Gap& gap : state.gaps) row_.elsewhere += gap.IsOtherSites() ? gap.count : 0;
  static_cast<Standing&>(row_) = state.row;
  state_ = std::move(state);
}

std::vector<sql::Statement> LockedVersion::Writes(std::string_view caller) const {
  std::vector<LedgerEntry> entries;
  entries.reserve(state_.gaps.size());
  for (const Gap& gap : state_.gaps) entries.push_back(EntryFor(gap, caller, package_));
  std::vector<sql::Statement> writes;
  if (!entries.empty()) writes.push_back(InsertEntries(*key_, entries));
  writes.push_back(UpdateStanding(*key_, row_));
  if (row_.erased()) {
    writes.push_back(EraseSecret(row_.id));
    writes.push_back(DeleteEveryTree(row_.id));
    writes.push_back(DeleteStaleDrafts());
  }
  return writes;
}

absl::Status LockedVersion::Write() {
  const absl::Duration waited = locked_at_.Elapsed();
  return BlameSlowWitness(custody_, waited, transaction_.RunAll(Writes("")).status());
}

absl::Status LockedVersion::Commit(std::string_view caller, std::vector<sql::Statement> more) {
  const absl::Duration waited = locked_at_.Elapsed();
  std::vector<sql::Statement> writes = Writes(caller);
  std::ranges::move(more, std::back_inserter(writes));
  const absl::Status committed = transaction_.Commit(std::move(writes)).status();
  RETURN_IF_ERROR(BlameSlowWitness(custody_, waited, custody_.observer.Noted(row_.ref, committed)));
  Announce();
  return absl::OkStatus();
}

void LockedVersion::Announce() {
  Observer& observer = custody_.observer;
  custody_.catalog.NoteCounters(row_.ref.key, row_.id, row_.next_leaf, row_.skipped);
  for (const Gap& gap : state_.gaps) {
    if (gap.cause == Gap::kGivenUp || gap.IsOtherSites()) continue;
    if (gap.cause == Gap::kWasted) observer.LeavesWasted(gap.count);
    observer.Report(
        gap.cause == Gap::kLost ? Event::kRollbackSeen : Event::kLeavesSkipped, row_.ref,
        absl::StrCat("skipped ", gap.count, " leaves that the witness had granted, from ",
                     gap.first, " to ", gap.first + gap.count - 1));
  }
  if (row_.failed() && !stored_.failed()) {
    observer.Report(Event::kGenerationFailed, row_.ref, row_.failure);
  }
  if (row_.erased()) {
    custody_.trees.Evict(row_.id);
    custody_.versions.EvictIf([&](const OpenVersion& key) { return key.id == row_.id; });
  }
}

}  // namespace leafkeep
