#include "storage/keys/sweeper.h"

#include <chrono>

#include "absl/time/clock.h"
#include "base/instant.h"
#include "base/lock_wait.h"
#include "base/thread.h"
#include "storage/custody/operation.h"
#include "storage/custody/upgrade.h"
#include "storage/keys/succession.h"
#include "storage/types/stop.h"

namespace leafkeep {
namespace {

constexpr absl::Duration kSweepRetry = absl::Milliseconds(500);
// While a successor waits for its key's lock, no other key can be created.
constexpr absl::Duration kSuccessionWait = absl::Seconds(1);

}  // namespace

void Sweeper::Run() {
  SetThreadName("lk-sweeper");
  using Clock = std::chrono::steady_clock;
  const absl::Duration interval = operations_.options().sweep_interval;
  while (!stop_.stop_requested()) {
    const absl::Duration pause =
        found_.database.ok() && found_.witness.ok() ? interval : std::min(interval, kSweepRetry);
    const Clock::time_point due = Clock::now() + absl::ToChronoMicroseconds(pause);
    while (!operations_.sweep_now.Wait(
        stop_, std::min(kPairingPoll, absl::FromChrono(due - Clock::now())))) {
      if (stop_.stop_requested()) return;
      if (Clock::now() >= due) break;
      const absl::StatusOr<Pairing> pairing = ReadPairing();
      if (pairing.ok() && *pairing != pairing_) break;
    }
    Sweep().IgnoreError();  // The catalog has it.
  }
}

absl::StatusOr<Pairing> Sweeper::ReadPairing() {
  RETURN_IF_ERROR(operations_.tables().MigrateRestored());
  return operations_.tables().ReadPairing();
}

absl::StatusOr<std::vector<VersionRow>> Sweeper::ReadDatabase() {
  ASSIGN_OR_RETURN(pairing_, ReadPairing());
  return operations_.tables().ReadVersions({});
}

absl::Status Sweeper::Sweep() {
  const uint64_t ticket = catalog_.Ticket();
  absl::StatusOr<std::vector<VersionRow>> rows = ReadDatabase();
  absl::StatusOr<Inventory> inventory = Inventory::Read(operations_.witness());
  if (!rows.ok() || !inventory.ok()) return Record(rows.status(), inventory.status());

  const absl::StatusOr<WitnessId> witness = operations_.KeepPaired();
  if (ReasonOf(witness.status()) == Reason::kWitnessBehind) {
    catalog_.ReplaceAll(reports_.Report(*rows, witness.status()), ticket);
  }
  const absl::StatusOr<bool> counts =
      witness.ok() ? TendAll(*rows, *inventory, *witness) : witness.status();
  RETURN_IF_ERROR(CheckRunning(stop_));
  if (ReasonOf(counts.status()) == Reason::kDatabaseUnavailable) {
    return Record(counts.status(), absl::OkStatus());
  }
  if (!counts.ok()) return Record(absl::OkStatus(), counts.status());

  WitnessMarks marks{*witness};
  for (const VersionRow& row : *rows) marks.of_rows.push_back(inventory->marks[row.fingerprint]);
  DropDestroyed(*rows);
  catalog_.ReplaceAll(reports_.Report(*rows, std::move(marks)), ticket);
  return Record(absl::OkStatus(), absl::OkStatus(), *counts);
}

absl::StatusOr<bool> Sweeper::TendAll(std::span<VersionRow> rows, Inventory& inventory,
                                      WitnessId witness) {
  const auto succeeded = [&](const VersionRef& ref, const absl::Status& status) {
    if (!status.ok()) observer_.Report(Event::kBackgroundFailed, ref, status.message());
    return status.ok();
  };
  // However many rows others hold, a sweep waits for them only as long as it would for one.
  absl::Duration patience = operations_.options().lock_patience();
  const auto within_patience = [&](absl::FunctionRef<absl::Status()> step) {
    const Instant began = Instant::Now();
    const LockWait wait(patience);
    absl::Status status = step();
    if (IsHeld(status)) patience -= began.Elapsed();
    return status;
  };

  bool tended_all = true;
  for (size_t i = 0; i < rows.size(); ++i) {
    RETURN_IF_ERROR(CheckRunning(stop_));
    VersionRow& row = rows[i];
    const absl::Status tending = within_patience([&] { return Tend(row, inventory, witness); });
    const bool tended = succeeded(row.ref, tending);
    tended_all &= tended;

    // A busy key may only have lost the race for its lock, and is the one that needs a successor.
    if (!tended && !IsHeld(tending)) continue;
    const bool newest = i + 1 == rows.size() || rows[i + 1].ref.key != row.ref.key;
    const LockWait wait(kSuccessionWait);
    succeeded(row.ref, within_patience([&] { return TendSuccession(row, newest); }));
  }
  succeeded({}, operations_.tables().RedateQuotas());
  succeeded({}, CountWaitingApprovals());
  return succeeded({}, NoteLost(rows, inventory)) && tended_all;
}

absl::Status Sweeper::Tend(VersionRow& row, Inventory& inventory, WitnessId witness) {
  Mark& mark = inventory.marks[row.fingerprint];
  VersionState seen = reports_.Glance(row, mark, witness);
  seen.remembered = operations_.Remembered(row.fingerprint);
  const bool lacks_number = row.generated() && !inventory.numbers.contains(row.ref);
  // Often only a batch that was under way, which the lock waits out.
  if (IsOfSchema1(row) || lacks_number || !moves::InStep(seen)) {
    const bool was_open = versions_.Holds(row.id);
    Operation operation = operations_.Begin();
    if (const absl::Status found = operation.LockRow(row.id).status(); !found.ok()) {
      return absl::IsNotFound(found) ? absl::OkStatus() : found;
    }
    ASSIGN_OR_RETURN(const LockedVersion* locked, operation.Open());
    Description what{ApprovalNeed::None()};
    if (lacks_number && locked->row().generated())
      what.numbers[locked->row().ref] = locked->key().fingerprint;
    if (locked->changed() || !what.numbers.empty())
      RETURN_IF_ERROR(operation.Perform(std::move(what)));
    if (!was_open) {  // A restart or an upgrade must not leave every secret in memory.
      versions_.EvictIf([&](const OpenVersion& key) { return key.id == row.id && !key.halted; });
    }
    row = locked->row();
    seen = locked->state();
    mark = seen.mark;
  }
  if (!row.generated()) return absl::OkStatus();

  if (const absl::Status status = moves::CheckMark(seen); !status.ok()) {
    if (ReasonOf(std::exchange(stopped_[row.id], status)) != ReasonOf(status)) {
      const bool behind = ReasonOf(status) == Reason::kWitnessBehind;
      observer_.Report(behind ? Event::kWitnessBehind : Event::kKeyUnconfirmed, row.ref,
                       status.message());
    }
    return absl::OkStatus();
  }
  stopped_.erase(row.id);
  if (mark.last_grant == 0) return absl::OkStatus();
  const auto note = [&](Mark& current) { moves::NoteCommitted(current, row.next_leaf); };
  return operations_.Begin().Perform(
      {.approval = ApprovalNeed::None(), .marks = {{row.fingerprint, note}}});
}

absl::Status Sweeper::TendSuccession(const VersionRow& row, bool newest) {
  if (!newest) {
    return PromotionIsDue(row) ? PromoteIfDue(operations_, reports_, row.ref.key).status()
                               : absl::OkStatus();
  }
  if (!SuccessorIsDue(row)) return absl::OkStatus();
  ASSIGN_OR_RETURN(const std::optional<uint32_t> added,
                   AddSuccessor(operations_, versions_, row.ref.key, /*caller=*/""));
  if (added.has_value()) {
    observer_.Report(Event::kSuccessorCreated, {row.ref.key, *added}, row.algorithm);
  }
  return reports_.RefreshKey(row.ref.key).status();
}

absl::Status Sweeper::CountWaitingApprovals() {
  ASSIGN_OR_RETURN(const auto open, operations_.Begin().ReadRequests({.open = true}));
  WaitingApprovals waiting;
  for (const ApprovalCase& it : open) {
    if (moves::StateOf(it) != ApprovalState::kWaiting) continue;
    ++waiting.in_all;
    ++waiting.by_key[it.request.subject.ref.key];
  }
  catalog_.SetWaitingApprovals(std::move(waiting));
  return absl::OkStatus();
}

// What only the witness knows is copied to the database, so that it outlasts a reseed.
absl::Status Sweeper::NoteLost(std::span<const VersionRow> rows, const Inventory& inventory) {
  VersionNumbers numbers = inventory.numbers;
  MarkTable marks = inventory.marks;
  std::erase_if(marks, [](const auto& entry) { return !entry.second.generated(); });
  for (const auto& [ref, fingerprint] : numbers) marks.try_emplace(fingerprint);
  for (const VersionRow& row : rows) {
    if (!row.generated()) continue;
    numbers.erase(row.ref);
    marks.erase(row.fingerprint);
  }
  std::vector<LostVersion> lost;
  if (!numbers.empty() || !marks.empty()) {
    Operation operation = operations_.Begin();
    operation.rows().SaveLost(numbers, marks);
    RETURN_IF_ERROR(operation.Perform({ApprovalNeed::None()}));
    ASSIGN_OR_RETURN(lost, FindLostVersions(operations_.tables(), inventory));
  }
  const std::set<Digest> reported = std::exchange(lost_, {});
  for (const LostVersion& version : lost) {
    if (version.mark.written_off) continue;
    if (lost_.insert(version.fingerprint).second && !reported.contains(version.fingerprint)) {
      observer_.Report(Event::kRollbackSeen, version.ref, version.Problem());
    }
  }
  return absl::OkStatus();
}

// Wipes from memory the secrets that another replica destroyed, or that a restore took away.
void Sweeper::DropDestroyed(std::span<const VersionRow> rows) {
  std::map<int64_t, bool> erased;
  for (const VersionRow& row : rows) {
    erased[row.id] = row.erased();
  }
  versions_.EvictIf([&](const OpenVersion& key) {
    const auto found = erased.find(key.id);
    return found == erased.end() || (found->second && key.signer != nullptr);
  });
}

absl::Status Sweeper::Record(const absl::Status& database, const absl::Status& witness,
                             bool counts) {
  const absl::Status& status = database.ok() ? witness : database;
  const StoreHealth before = found_;
  found_ = {database, witness, counts ? Instant::Now() : before.last_sweep, lost_.size()};
  found_.anchor_writes = operations_.witness().AnchorWrites().value_or(0);
  found_.ledger_bytes = before.ledger_bytes;
  if (database.ok())
    found_.ledger_bytes = operations_.tables().ReadLedgerBytes().value_or(before.ledger_bytes);
  catalog_.SetHealth(found_);
  if (!status.ok() && (database != before.database || witness != before.witness)) {
    const bool behind = ReasonOf(status) == Reason::kWitnessBehind;
    observer_.Report(behind ? Event::kWitnessBehind : Event::kBackgroundFailed, {},
                     status.message());
  }
  return status;
}

}  // namespace leafkeep
