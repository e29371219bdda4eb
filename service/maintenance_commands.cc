#include "service/maintenance_commands.h"

#include <functional>
#include <iostream>

#include "absl/time/clock.h"
#include "service/confirm.h"
#include "service/site_commands.h"
#include "service/telemetry/reporter.h"
#include "storage/maintenance.h"

namespace leafkeep {
namespace {

std::string Utc(absl::Time time) {
  return absl::FormatTime("%Y-%m-%d %H:%M:%S UTC", time, absl::UTCTimeZone());
}

absl::Status ConfirmRecoveryOf(const Invocation& invocation, const Recovery& recovery) {
  std::cerr << "The database has " << Describe(recovery.ref) << " at leaf "
            << recovery.recorded_leaf << ".\n";
  for (const LeafRange& range : recovery.ranges) {
    std::cerr << "It " << (range.received ? "received " : "handed over ")
              << DescribeLeaves(range.first, range.end()) << " at " << Utc(range.at) << ".\n";
  }
  if (recovery.state == KeyState::kDisabled) std::cerr << "It is disabled, and stays so.\n";
  if (recovery.loses_anchor)
    std::cerr << "It will no longer be anchored, since there is no --anchor. Go on only if its TPM "
                 "is gone or cleared for good.\n";
  std::cerr << "It will go on at leaf " << recovery.next_leaf
            << (recovery.next_leaf < recovery.end ? ".\n" : ", where it has no signature left.\n");
  return Vouch(
      invocation,
      absl::StrCat(
          "You vouch that no leaf from ", *invocation.next_leaf,
          " on has signed or been handed over, also after this backup was made, and that the "
          "lost site will never sign again. If that is wrong, the key can be forged."));
}

absl::Status Recover(const Invocation& invocation, const StoreOptions& stores, Observer& observer) {
  ASSIGN_OR_RETURN(const uint64_t next_leaf,
                   ReseedAt(stores, observer, {invocation.key, invocation.version},
                            *invocation.next_leaf, std::bind_front(ConfirmRecoveryOf, invocation)));
  std::cout << invocation.key << " goes on at leaf " << next_leaf
            << ". No other version was touched.\n";
  return absl::OkStatus();
}

absl::Status CheckStores(const StoreOptions& stores) {
  for (const std::string& line : DescribeStores(stores)) std::cout << Printable(line) << "\n";
  ASSIGN_OR_RETURN(const Findings findings, Check(stores));
  for (const std::string& note : findings.notes) std::cout << Printable(note) << "\n";
  for (const std::string& problem : findings.problems)
    std::cout << "PROBLEM: " << Printable(problem) << "\n";
  if (!findings.problems.empty())
    return absl::FailedPreconditionError("the check found problems. Nothing was changed.");
  std::cout << "No problems. Nothing was changed.\n";
  return absl::OkStatus();
}

void ExplainStop(const VersionRef& ref, uint64_t leaf, absl::Time at) {
  std::cerr << "Pruning " << Describe(ref) << " stopped at leaf " << leaf << ": its entry is dated "
            << Utc(at)
            << (at > absl::Now() ? ", which is in the future, so some clock was wrong. The entries "
                                   "after it stay until it is old enough.\n"
                                 : ", which is not old enough.\n");
}

}  // namespace

absl::Status Maintain(const Invocation& invocation, const StoreOptions& stores,
                      const Registry& registry, Log& log) {
  Metrics unserved("", log);
  Reporter reporter(log, unserved);
  const auto report = [&](std::string_view event, std::string_view what,
                          const absl::StatusOr<int64_t>& count) {
    if (!count.ok()) return count.status();
    log.Write(Level::kInfo, event,
              {{"key", invocation.key}, {"count", static_cast<uint64_t>(*count)}});
    std::cout << what << ": " << *count << "\n";
    return absl::OkStatus();
  };
  const std::string keys = invocation.key.empty() ? "every key" : invocation.key;
  switch (invocation.command) {
    case Command::kCheck:
      return CheckStores(stores);
    case Command::kSite:
      return WriteSite(invocation, stores, reporter);
    case Command::kHandOver:
      return WritePackage(invocation, stores, reporter);
    case Command::kReceive:
      return ReadPackage(invocation, stores, registry, reporter);
    case Command::kReseed:
      if (invocation.next_leaf.has_value()) return Recover(invocation, stores, reporter);
      RETURN_IF_ERROR(Confirm(
          invocation,
          "reseed makes this the database's only witness, and voids packages that are on their "
          "way. "
          "Every stateful or few-time key that is not anchored then stops until it is confirmed."));
      RETURN_IF_ERROR(report("reseeded", "Marks raised", Reseed(stores, reporter)));
      std::cout << "Start the daemons on this witness, then run `leafkeep key confirm --all`.\n";
      return absl::OkStatus();
    case Command::kRewrap:
      return report("rewrapped", "Key versions moved to the first KEK", Rewrap(stores, reporter));
    case Command::kPrune:
      RETURN_IF_ERROR(Confirm(
          invocation, absl::StrCat("prune deletes the ledger entries of ", keys, " from before ",
                                   Utc(invocation.prune_before),
                                   " for good. `leafkeep audit export` saves them first.")));
      return report("pruned", "Ledger entries pruned",
                    Prune(stores, reporter, invocation.key, invocation.prune_before, ExplainStop));
    case Command::kWriteOff:
      RETURN_IF_ERROR(Confirm(
          invocation,
          absl::StrCat(
              "write-off accepts the lost leaves and versions of ", keys,
              ", and all lost events, which `leafkeep audit check` counts as problems until "
              "then. Look for a newer backup first.")));
      return report("written_off", "Losses written off",
                    WriteOff(stores, reporter, invocation.key));
    default:
      RETURN_IF_ERROR(Initialize(stores, reporter));
      std::cout << "The database, the witness and the KEK are ready.\n";
      return absl::OkStatus();
  }
}

}  // namespace leafkeep
