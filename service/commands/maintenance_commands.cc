// leafkeepd init, reseed, rewrap, prune, write-off and check: what each asks and prints.

#include <iostream>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "absl/time/clock.h"
#include "base/file.h"
#include "service/access/policy.h"
#include "service/commands/store_command.h"
#include "service/watched_files.h"
#include "storage/maintenance/maintenance.h"

namespace leafkeep {
namespace {

std::string Utc(absl::Time time) {
  return absl::FormatTime("%Y-%m-%d %H:%M:%S UTC", time, absl::UTCTimeZone());
}

// A command that works on every key, or on one, and ends with a count.
class CountingCommand : public StoreCommand {
 protected:
  void DeclareKey(Parser& parser) {
    parser.Add("--key", &ref_.key, "Only this key. Default: every key").Shown("NAME");
  }
  std::string keys() const { return ref_.key.empty() ? "every key" : ref_.key; }

  absl::Status Report(Log& log, std::string_view event, std::string_view what,
                      const absl::StatusOr<int64_t>& count) const {
    RETURN_IF_ERROR(count.status());
    log.Write(Level::kInfo, event, {{"key", ref_.key}, {"count", static_cast<uint64_t>(*count)}});
    std::cout << what << ": " << *count << "\n";
    return absl::OkStatus();
  }

  VersionRef ref_;
};

class InitCommand : public StoreCommand {
  absl::Status Work(Log& /*log*/, Observer& observer) override {
    RETURN_IF_ERROR(Initialize(stores_, observer));
    std::cout << "The database, the witness and the KEK are ready.\n";
    return absl::OkStatus();
  }
};

class ReseedCommand : public CountingCommand {
  void DeclareOwn(Parser& parser) override {
    Option key = DeclareVersion(parser, ref_, "Bring only this key back, from a backup");
    key.Needs(parser
                  .Add("--next-leaf", &next_leaf_,
                       "You vouch that no leaf from this one on has signed or been handed over")
                  .Needs(key));
  }

  absl::Status Work(Log& log, Observer& observer) override {
    if (next_leaf_.has_value()) {
      ASSIGN_OR_RETURN(const uint64_t next_leaf,
                       ReseedAt(stores_, observer, ref_, *next_leaf_,
                                [this](const Recovery& recovery) { return Ask(recovery); }));
      std::cout << ref_.key << " goes on at leaf " << next_leaf
                << ". No other version was touched.\n";
      return absl::OkStatus();
    }
    RETURN_IF_ERROR(consent_.Confirm(
        "reseed makes this the database's only witness. Packages that are on their way to this "
        "site can then no longer be received, and open approval requests become void. Every "
        "stateful or few-time key that is not anchored stops until it is confirmed."));
    RETURN_IF_ERROR(Report(log, "reseeded", "Marks raised", Reseed(stores_, observer)));
    std::cout << "Start the daemons on this witness, then run `leafkeep key confirm --all`.\n";
    return absl::OkStatus();
  }

  absl::Status Ask(const Recovery& recovery) const {
    std::cerr << "The database has " << Describe(recovery.ref) << " at leaf "
              << recovery.recorded_leaf << ".\n";
    for (const LeafRange& range : recovery.ranges) {
      std::cerr << "It " << (range.received ? "received " : "handed over ")
                << DescribeLeaves(range.first, range.end()) << " at " << Utc(range.at) << ".\n";
    }
    if (recovery.state == KeyState::kDisabled) std::cerr << "It is disabled, and stays so.\n";
    if (recovery.loses_anchor)
      std::cerr
          << "It will no longer be anchored, since there is no --anchor. Go on only if its TPM "
             "is gone or cleared for good.\n";
    std::cerr << "It will go on at leaf " << recovery.next_leaf
              << (recovery.next_leaf < recovery.end ? ".\n"
                                                    : ", where it has no signature left.\n");
    return consent_.Vouch(
        absl::StrCat("You vouch that no leaf from ", *next_leaf_,
                     " on has signed or been handed over, before or after this backup was made. "
                     "You also vouch that the lost site will never sign again. If either is wrong, "
                     "anyone can forge signatures of this key.\nGo ahead?"));
  }

  std::optional<uint64_t> next_leaf_;
};

class RewrapCommand : public CountingCommand {
  absl::Status Work(Log& log, Observer& observer) override {
    return Report(log, "rewrapped", "Key versions moved to the first KEK",
                  Rewrap(stores_, observer));
  }
};

void ExplainStop(const VersionRef& ref, uint64_t leaf, absl::Time at) {
  std::cerr << "Pruning " << Describe(ref) << " stopped at leaf " << leaf << ": its entry is dated "
            << Utc(at)
            << (at > absl::Now() ? ", which is in the future, so some clock was wrong. The entries "
                                   "after it stay until it is old enough.\n"
                                 : ", which is not old enough.\n");
}

class PruneCommand : public CountingCommand {
  void DeclareOwn(Parser& parser) override {
    DeclareKey(parser);
    parser
        .Add("--before", &before_,
             "Entries from before this day in UTC (2026-01-31), or an RFC 3339 time")
        .Shown("DATE");
    parser.Add("--keep-days", &keep_days_, "Entries older than this many days").Between(0, 36500);
  }

  absl::StatusOr<absl::Time> Cutoff() const {
    if (before_.empty() != keep_days_.has_value())
      return Invalid("give either --before DATE or --keep-days N.");
    if (keep_days_) return absl::Now() - absl::Hours(24) * *keep_days_;
    // Abseil would read "26-01-31" as the year 26, and "infinite-future" as a time.
    if (absl::Time time;
        before_.find('-') == 4 && (absl::ParseTime("%Y-%m-%d", before_, &time, nullptr) ||
                                   absl::ParseTime(absl::RFC3339_full, before_, &time, nullptr))) {
      return time;
    }
    return Invalid("--before takes a day such as 2026-01-31 or a time such as ",
                   "2026-01-31T12:00:00Z, not '", before_, "'.");
  }

  absl::Status Work(Log& log, Observer& observer) override {
    ASSIGN_OR_RETURN(const absl::Time cutoff, Cutoff());
    RETURN_IF_ERROR(consent_.Confirm(
        absl::StrCat("prune deletes the ledger entries of ", keys(), " from before ", Utc(cutoff),
                     " for good. To keep a copy, run `leafkeep audit export` first.")));
    return Report(log, "pruned", "Ledger entries pruned",
                  Prune(stores_, observer, ref_.key, cutoff, ExplainStop));
  }

  std::string before_;
  std::optional<uint32_t> keep_days_;
};

class WriteOffCommand : public CountingCommand {
  void DeclareOwn(Parser& parser) override { DeclareKey(parser); }

  absl::Status Work(Log& log, Observer& observer) override {
    RETURN_IF_ERROR(consent_.Confirm(
        absl::StrCat("write-off accepts the lost leaves and versions of ", keys(),
                     ", and all lost events. `leafkeep audit check` will then no longer count them "
                     "as problems. Look for a newer backup first.")));
    return Report(log, "written_off", "Losses written off", WriteOff(stores_, observer, ref_.key));
  }
};

class CheckCommand : public StoreCommand {
 public:
  CheckCommand() { needs_witness_ = false; }

  absl::StatusOr<Exit> Run(Invocation& invocation) override {
    if (policy_path_.empty()) return StoreCommand::Run(invocation);
    ASSIGN_OR_RETURN(const Bytes file, ReadInput<Bytes>(policy_path_, "the policy",
                                                        kMaxWatchedFileSize, Dash::kStandardInput));
    ASSIGN_OR_RETURN(policy_, Policy::Parse(file));
    std::cout << "The policy is well formed. Its SHA-256 is " << policy_->summary().sha256 << ".\n";
    if (!stores_.database.empty() || dev_) return StoreCommand::Run(invocation);
    std::cout << "Without --database, its patterns were not compared with the keys.\n";
    return Exit::kDone;
  }

 private:
  void DeclareOwn(Parser& parser) override {
    parser
        .Add("--policy", &policy_path_,
             "Also check this policy, and name each pattern that matches no key")
        .Shown("FILE");
  }

  absl::Status Work(Log& /*log*/, Observer& observer) override {
    for (const std::string& line : DescribeStores(stores_)) std::cout << Printable(line) << "\n";
    ASSIGN_OR_RETURN(const Findings findings, Check(stores_, observer));
    for (const std::string& note : findings.notes) std::cout << Printable(note) << "\n";
    if (policy_.has_value()) {
      for (const std::string& sentence : policy_->UnmatchedPatterns(findings.keys)) {
        std::cout << "WARNING: " << sentence << "\n";
      }
    }
    for (const std::string& problem : findings.problems)
      std::cout << "PROBLEM: " << Printable(problem) << "\n";
    if (!findings.problems.empty())
      return absl::FailedPreconditionError("the check found problems. Nothing was changed.");
    std::cout << "No problems. Nothing was changed.\n";
    return absl::OkStatus();
  }

  std::string policy_path_;
  std::optional<Policy> policy_;
};

}  // namespace

void AddMaintenanceCommands(DaemonCommands& program) {
  const std::string stores = " --database postgresql://db/leafkeep --witness ./witness";
  program.AddCommand("init", std::make_unique<InitCommand>(),
                     "Prepare the stores, and make the KEK file if there is none",
                     {"leafkeepd init" + stores + " --kek ./kek"});
  program.AddCommand("reseed", std::make_unique<ReseedCommand>(),
                     "Make a lost witness again from the database. Keys then need confirming",
                     {"leafkeepd reseed" + stores + " --kek ./kek",
                      "leafkeepd reseed --key firmware --next-leaf 5000"});
  program.AddCommand("rewrap", std::make_unique<RewrapCommand>(),
                     "Move every key to the first KEK, while signing goes on",
                     {"leafkeepd rewrap" + stores + " \\", "  --kek ./new-kek --kek ./old-kek"});
  program.AddCommand("prune", std::make_unique<PruneCommand>(),
                     "Replace old ledger entries by one summary for each version",
                     {"leafkeepd prune" + stores + " --kek ./kek \\", "  --keep-days 400"});
  program.AddCommand("write-off", std::make_unique<WriteOffCommand>(),
                     "Accept what a restore lost, so that audits pass again",
                     {"leafkeepd write-off" + stores + " --kek ./kek"});
  program.AddCommand("check", std::make_unique<CheckCommand>(),
                     "Tell whether the stores and the KEK fit together, changing nothing",
                     {"leafkeepd check --database postgresql://db/restored --kek ./kek",
                      "leafkeepd check --config leafkeepd.env --policy new-policy.json"});
}

}  // namespace leafkeep
