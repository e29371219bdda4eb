#include "cli/audit/site_audit.h"

#include <algorithm>
#include <map>
#include <set>

namespace leafkeep::cli {
namespace {

struct Run {
  std::string Text() const { return absl::StrCat("leaves ", first, " to ", end - 1); }
  auto operator<=>(const Run&) const = default;

  uint64_t first;
  uint64_t end;
};

// A range, as one of its two sides recorded it.
struct Transfer {
  auto operator<=>(const Transfer&) const = default;

  Run leaves;
  std::string algorithm;
  std::string package;
};

// What one export says of one version.
struct Side {
  std::string label;
  std::set<Transfer> handed, received;
  std::vector<Run> used;  // The leaves that signed, or may have before they were pruned.
  size_t group;           // Sides of one key have the same.
};

class Comparer {
 public:
  absl::Status Add(const std::string& version, const v1::LedgerEntry& entry) {
    Side& side =
        sides_.try_emplace(version, Side{.label = version, .group = sides_.size()}).first->second;
    const Run run{entry.leaf(), entry.leaf() + entry.span()};
    if (entry.kind() == v1::LEDGER_ENTRY_KIND_HANDED) {
      side.handed.insert({run, entry.algorithm(), entry.digest()});
    } else if (entry.kind() == v1::LEDGER_ENTRY_KIND_RECEIVED) {
      side.received.insert({run, entry.algorithm(), entry.digest()});
    } else if (entry.kind() == v1::LEDGER_ENTRY_KIND_SIGNED ||
               entry.kind() == v1::LEDGER_ENTRY_KIND_PRUNED) {
      if (side.used.empty() || side.used.back().end != run.first) side.used.push_back(run);
      side.used.back().end = run.end;
    }
    return absl::OkStatus();
  }

  SiteFindings Finish() && {
    for (auto& [label, side] : sides_) {
      for (const Transfer& range : side.received) Match(side, range);
      CheckWithinRanges(side);
    }
    for (const auto& [label, side] : sides_) {
      for (const Transfer& range : side.handed) {
        if (receivers_.contains(range)) continue;
        findings_.unreceived.push_back(absl::StrCat(label, " handed over ", range.leaves.Text(),
                                                    ", which no export has received."));
      }
    }
    CheckNoOverlap();
    return std::move(findings_);
  }

 private:
  void Match(Side& receiver, const Transfer& range) {
    const std::string received = absl::StrCat(receiver.label, " received ", range.leaves.Text());
    if (const auto [other, first] = receivers_.emplace(range, &receiver); !first) {
      Report(received, ", and so did ", other->second->label, ".");
      Join(receiver, *other->second);
    }
    const auto giver = std::ranges::find_if(
        sides_, [&](const auto& side) { return side.second.handed.contains(range); });
    if (giver == sides_.end()) {
      Report(received,
             ", which no export handed over. Give that site's export too; if its database was "
             "restored, it shows them as lost.");
      return;
    }
    findings_.matched.push_back(absl::StrCat(received, " from ", giver->first, "."));
    Join(receiver, giver->second);
  }

  void Join(const Side& one, const Side& other) {
    const size_t from = one.group, to = other.group;
    for (auto& [label, side] : sides_) side.group = side.group == from ? to : side.group;
  }

  void CheckWithinRanges(const Side& side) {
    if (side.received.empty()) return;
    for (Run run : side.used) {
      for (const Transfer& range : side.received) {
        if (range.leaves.first <= run.first) run.first = std::max(run.first, range.leaves.end);
      }
      if (run.first < run.end)
        Report(side.label, " used leaf ", run.first, ", which is in no range that it received.");
    }
  }

  void CheckNoOverlap() {
    std::map<size_t, std::multimap<Run, const Side*>> groups;
    for (const auto& [label, side] : sides_) {
      for (const Run& run : side.used) groups[side.group].emplace(run, &side);
    }
    for (const auto& [group, runs] : groups) {
      uint64_t end = 0;
      const Side* furthest = nullptr;
      for (const auto& [run, side] : runs) {
        if (run.first < end && furthest != side) {
          Report(Run{run.first, std::min(end, run.end)}.Text(), " were used by both ",
                 furthest->label, " and ", side->label, ".");
        }
        if (run.end > end) std::tie(end, furthest) = std::tie(run.end, side);
      }
    }
  }

  void Report(const auto&... pieces) { findings_.problems.push_back(absl::StrCat(pieces...)); }

  std::map<std::string, Side> sides_;
  std::map<Transfer, const Side*> receivers_;
  SiteFindings findings_;
};

}  // namespace

absl::StatusOr<SiteFindings> CompareSites(const Exports& exports) {
  Comparer comparer;
  RETURN_IF_ERROR(exports.ForEachEntry(
      [&](const auto& version, const auto& entry) { return comparer.Add(version, entry); }));
  return std::move(comparer).Finish();
}

}  // namespace leafkeep::cli
