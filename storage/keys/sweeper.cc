#include "storage/keys/sweeper.h"

#include <chrono>

#include "absl/time/clock.h"
#include "base/instant.h"
#include "base/lock_wait.h"
#include "base/thread.h"
#include "storage/acts/approval_cases.h"
#include "storage/custody/installation.h"
#include "storage/custody/key_report.h"
#include "storage/custody/locked_version.h"
#include "storage/keys/succession.h"
#include "storage/postgres/migrations.h"
#include "storage/tables/installation_row.h"
#include "storage/tables/lost_number_rows.h"
#include "storage/tables/quota_rows.h"
#include "storage/tables/version_row.h"

namespace leafkeep {
namespace {

constexpr absl::Duration kSweepRetry = absl::Milliseconds(500);
// While a successor waits for its key's lock, no other key can be created.
constexpr absl::Duration kSuccessionWait = absl::Seconds(1);

}  // namespace

void Sweeper::Run() {
  SetThreadName("lk-sweeper");
  using Clock = std::chrono::steady_clock;
  const absl::Duration interval = custody_.options.sweep_interval;
  const std::stop_token stop = custody_.stop.get_token();
  while (!stop.stop_requested()) {
    const absl::Duration pause =
        found_.database.ok() && found_.witness.ok() ? interval : std::min(interval, kSweepRetry);
    const Clock::time_point due = Clock::now() + absl::ToChronoMicroseconds(pause);
    while (!custody_.sweep_now.Wait(stop,
                                    std::min(kPairingPoll, absl::FromChrono(due - Clock::now())))) {
      if (stop.stop_requested()) return;
      if (Clock::now() >= due) break;
      const absl::StatusOr<Pairing> pairing = ReadPairing();
      if (pairing.ok() && *pairing != pairing_) break;
    }
    Sweep().IgnoreError();  // The catalog has it.
  }
}

absl::StatusOr<Pairing> Sweeper::ReadPairing() {
  RETURN_IF_ERROR(MigrateRestoredDatabase(custody_.database));
  return ParsePairing(custody_.database.Run(SelectPairing()));
}

absl::StatusOr<std::vector<VersionRow>> Sweeper::ReadDatabase() {
  ASSIGN_OR_RETURN(pairing_, ReadPairing());
  return ReadEveryVersion(custody_.database);
}

absl::Status Sweeper::Sweep() {
  const uint64_t ticket = custody_.catalog.Ticket();
  absl::StatusOr<std::vector<VersionRow>> rows = ReadDatabase();
  absl::StatusOr<Inventory> inventory = Inventory::Read(*custody_.witness);
  if (!rows.ok() || !inventory.ok()) return Record(rows.status(), inventory.status());

  const absl::StatusOr<WitnessId> witness = KeepPaired(custody_.database, *custody_.witness);
  if (ReasonOf(witness.status()) == Reason::kWitnessBehind) {
    custody_.catalog.ReplaceAll(Report(custody_, *rows, witness.status()), ticket);
  }
  const absl::StatusOr<bool> counts =
      witness.ok() ? TendAll(*rows, *inventory, *witness) : witness.status();
  RETURN_IF_ERROR(custody_.CheckRunning());
  if (ReasonOf(counts.status()) == Reason::kDatabaseUnavailable) {
    return Record(counts.status(), absl::OkStatus());
  }
  if (!counts.ok()) return Record(absl::OkStatus(), counts.status());

  WitnessMarks marks{*witness};
  for (const VersionRow& row : *rows) marks.of_rows.push_back(inventory->marks[row.fingerprint]);
  DropDestroyed(*rows);
  custody_.catalog.ReplaceAll(Report(custody_, *rows, std::move(marks)), ticket);
  return Record(absl::OkStatus(), absl::OkStatus(), *counts);
}

absl::StatusOr<bool> Sweeper::TendAll(std::span<VersionRow> rows, Inventory& inventory,
                                      WitnessId witness) {
  const auto succeeded = [&](const VersionRef& ref, const absl::Status& status) {
    if (!status.ok()) custody_.observer.Report(Event::kBackgroundFailed, ref, status.message());
    return status.ok();
  };
  // However many rows others hold, a sweep waits for them only as long as it would for one.
  absl::Duration patience = custody_.options.lock_patience();
  const auto within_patience = [&](absl::FunctionRef<absl::Status()> step) {
    const Instant began = Instant::Now();
    const LockWait wait(patience);
    absl::Status status = step();
    if (IsHeld(status)) patience -= began.Elapsed();
    return status;
  };

  bool tended_all = true;
  for (size_t i = 0; i < rows.size(); ++i) {
    RETURN_IF_ERROR(custody_.CheckRunning());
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
  succeeded({}, custody_.database.RunLightly(RedateQuotas()).status());
  succeeded({}, CountWaitingApprovals(custody_));
  return succeeded({}, NoteLost(rows, inventory)) && tended_all;
}

absl::Status Sweeper::Tend(VersionRow& row, Inventory& inventory, WitnessId witness) {
  Mark& mark = inventory.marks[row.fingerprint];
  VersionState seen = Glance(custody_, row, mark, witness);
  seen.remembered = custody_.memory.Of(row.fingerprint);
  const bool lacks_number = row.generated() && !inventory.numbers.contains(row.ref);
  // Often only a batch that was under way, which the lock waits out.
  if (!row.tagged() || lacks_number || !moves::InStep(seen)) {
    const bool was_open = custody_.versions.Holds(row.id);
    sql::Transaction transaction(custody_.database);
    ASSIGN_OR_RETURN(const sql::Result current, transaction.Run(LockVersion(row.id)));
    if (current.empty()) return absl::OkStatus();
    ASSIGN_OR_RETURN(LockedVersion locked,
                     LockedVersion::Of(custody_, transaction, ParseVersion(current[0])));
    if (lacks_number && locked.row().generated()) {
      RETURN_IF_ERROR(
          custody_.witness->ClaimNumber(locked.row().ref, locked.key().fingerprint).status());
    }
    RETURN_IF_ERROR(locked.CatchUp());
    if (!was_open) {  // A restart or an upgrade must not leave every secret in memory.
      custody_.versions.EvictIf(
          [&](const OpenVersion& key) { return key.id == row.id && !key.halted; });
    }
    row = locked.row();
    seen = locked.state();
    mark = seen.mark;
  }
  if (!row.generated()) return absl::OkStatus();

  if (const absl::Status status = moves::CheckMark(seen); !status.ok()) {
    if (ReasonOf(std::exchange(stopped_[row.id], status)) != ReasonOf(status)) {
      const bool behind = ReasonOf(status) == Reason::kWitnessBehind;
      custody_.observer.Report(behind ? Event::kWitnessBehind : Event::kKeyUnconfirmed, row.ref,
                               status.message());
    }
    return absl::OkStatus();
  }
  stopped_.erase(row.id);
  if (mark.last_grant == 0) return absl::OkStatus();
  return custody_.witness->Update(row.fingerprint, [&](Mark& current) {
    moves::NoteCommitted(current, row.next_leaf);
    return absl::OkStatus();
  });
}

absl::Status Sweeper::TendSuccession(const VersionRow& row, bool newest) {
  if (!newest) {
    return PromotionIsDue(row) ? PromoteIfDue(custody_, row.ref.key).status() : absl::OkStatus();
  }
  if (!SuccessorIsDue(row)) return absl::OkStatus();
  ASSIGN_OR_RETURN(const std::optional<uint32_t> added,
                   AddSuccessor(custody_, row.ref.key, /*caller=*/""));
  if (added.has_value()) {
    custody_.observer.Report(Event::kSuccessorCreated, {row.ref.key, *added}, row.algorithm);
  }
  return RefreshKey(custody_, row.ref.key).status();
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
  if (!numbers.empty() || !marks.empty()) {
    RETURN_IF_ERROR(sql::Transaction(custody_.database)
                        .Commit({InsertLostNumbers(numbers), SaveLostMarks(marks)})
                        .status());
  }

  ASSIGN_OR_RETURN(const std::vector<LostVersion> lost,
                   FindLostVersions(custody_.database, inventory));
  const std::set<Digest> reported = std::exchange(lost_, {});
  for (const LostVersion& version : lost) {
    if (version.mark.written_off) continue;
    if (lost_.insert(version.fingerprint).second && !reported.contains(version.fingerprint)) {
      custody_.observer.Report(Event::kRollbackSeen, version.ref, version.Problem());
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
  custody_.versions.EvictIf([&](const OpenVersion& key) {
    const auto found = erased.find(key.id);
    return found == erased.end() || (found->second && key.signer != nullptr);
  });
}

absl::Status Sweeper::Record(const absl::Status& database, const absl::Status& witness,
                             bool counts) {
  const absl::Status& status = database.ok() ? witness : database;
  const StoreHealth before = found_;
  found_ = {database, witness, counts ? Instant::Now() : before.last_sweep, lost_.size()};
  if (custody_.anchor != nullptr) found_.anchor_writes = custody_.anchor->Known().writes;
  custody_.catalog.SetHealth(found_);
  if (!status.ok() && (database != before.database || witness != before.witness)) {
    const bool behind = ReasonOf(status) == Reason::kWitnessBehind;
    custody_.observer.Report(behind ? Event::kWitnessBehind : Event::kBackgroundFailed, {},
                             status.message());
  }
  return status;
}

}  // namespace leafkeep
