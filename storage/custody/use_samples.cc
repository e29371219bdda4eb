#include "storage/custody/use_samples.h"

#include <utility>

#include "storage/types/ledger_walk.h"

namespace leafkeep {
namespace {

// Pruning changes a ledger and no row, so each is read again now and then.
constexpr absl::Duration kLongestMemory = absl::Hours(1);

// All walks take their steps together, so there is one query for each step.
absl::Status WalkAll(Tables& tables, std::span<LedgerWalk> walks) {
  while (true) {
    std::vector<LedgerWalk*> walking;
    std::vector<LedgerPlace> places;
    for (LedgerWalk& walk : walks) {
      const std::optional<LedgerPlace> place = walk.Next();
      if (!place.has_value()) continue;
      walking.push_back(&walk);
      places.push_back(*place);
    }
    if (walking.empty()) return absl::OkStatus();
    ASSIGN_OR_RETURN(const auto entries, tables.GlimpseEntries(places));
    for (size_t i = 0; i < walking.size(); ++i) walking[i]->See(entries[i]);
  }
}

}  // namespace

void UseSamples::Fill(Tables& tables, std::span<KeyInfo> keys) {
  std::vector<std::pair<VersionInfo*, Start>> changed;
  std::vector<LedgerWalk> walks;
  for (KeyInfo& key : keys) {
    for (size_t i = 0; i < key.versions.size(); ++i) {
      VersionInfo& version = key.versions[i];
      if (!version.bounded() || version.state != KeyState::kEnabled) continue;
      const Start start = StartOf(key, version);
      if (Recall(start, version)) continue;
      changed.emplace_back(&version, start);
      walks.emplace_back(key, i);
    }
  }
  if (!WalkAll(tables, walks).ok()) return;
  const MutexLock lock(mutex_);
  for (size_t i = 0; i < walks.size(); ++i) {
    const auto [version, start] = changed[i];
    version->use = walks[i].use();
    known_[version->id] = {start, Instant::Now(), version->use};
  }
}

UseSamples::Start UseSamples::StartOf(const KeyInfo& key, const VersionInfo& version) {
  uint64_t spent = 0, skipped = 0;
  for (const VersionInfo& other :
       version.primary ? std::span(key.versions) : std::span(&version, 1)) {
    spent += other.next_leaf;
    skipped += other.skipped;
  }
  return {spent, skipped, version.before_reserve(), version.primary};
}

bool UseSamples::Recall(const Start& start, VersionInfo& version) const {
  const MutexLock lock(mutex_);
  const auto found = known_.find(version.id);
  if (found == known_.end()) return false;
  version.use = found->second.use;
  return found->second.start == start && found->second.read.Elapsed() < kLongestMemory;
}

}  // namespace leafkeep
