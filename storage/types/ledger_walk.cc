#include "storage/types/ledger_walk.h"

#include <algorithm>
#include <utility>

#include "storage/types/forecast.h"

namespace leafkeep {
namespace {

constexpr int kMostSteps = 48;  // Enough for 2^40 signatures and some gaps.

}  // namespace

LedgerWalk::LedgerWalk(const KeyInfo& key, size_t version_index)
    : left_(key.versions[version_index].before_reserve()) {
  const size_t first = key.versions[version_index].primary ? 0 : version_index;
  for (size_t i = first; i <= version_index; ++i) {
    const VersionInfo& version = key.versions[i];
    if (version.state == KeyState::kPending || version.next_leaf == 0) continue;
    versions_.push_back({version.id, version.next_leaf, version.skipped, version.created});
  }
}

std::optional<LedgerPlace> LedgerWalk::Next() const {
  if (versions_.empty() || steps_ >= kMostSteps || ReachesFarEnough(use_, left_))
    return std::nullopt;
  return LedgerPlace{versions_.back().version_id, Target()};
}

uint64_t LedgerWalk::Target() const {
  const uint64_t end = versions_.back().end;
  return end - std::clamp<uint64_t>(counted_, 1, end);
}

void LedgerWalk::See(const std::optional<EntryGlimpse>& entry) {
  ++steps_;
  Rest& rest = versions_.back();
  if (!entry.has_value() || entry->leaf >= rest.end) return versions_.pop_back();

  // Leaves that it steps over are taken to have signed. Those past a ledger's end are in a gap that
  // the next sweep will record.
  const uint64_t entry_end = std::min(entry->leaf + entry->span, rest.end);
  if (entry_end > Target()) counted_ += rest.end - entry_end;
  const uint64_t inside = entry_end - entry->leaf;
  rest.end = entry->leaf;
  switch (entry->kind) {
    case EntryKind::kSigned:
      counted_ += inside;
      Note(entry->at);
      break;
    case EntryKind::kLost:  // They may have signed, and its time is only when that was found.
      rest.skipped -= std::min(inside, rest.skipped);
      CountUntimed(inside, entry->at);
      break;
    case EntryKind::kPruned: {  // Its time is that of the last entry that it stands for.
      const uint64_t skipped = std::min(inside, rest.skipped);
      rest.skipped -= skipped;
      Note(entry->at);
      CountUntimed(inside - skipped, entry->at);
      break;
    }
    default:  // An import, an advance or a hand-over says nothing about tomorrow.
      rest.skipped -= std::min(inside, rest.skipped);
      Note(entry->at);
  }
  if (rest.end == 0) versions_.pop_back();
}

// For leaves whose own times are gone. An earlier entry will tell when they began, or else the
// version's making does.
void LedgerWalk::CountUntimed(uint64_t leaves, absl::Time until) {
  if (!untimed_from_.has_value()) untimed_from_ = {counted_, until};
  counted_ += leaves;
  if (versions_.back().end == 0) Note(versions_.back().created);
}

void LedgerWalk::Note(absl::Time at) {
  if (const std::optional<UseSample> from = std::exchange(untimed_from_, std::nullopt)) {
    for (const int third : {1, 2}) {  // They are taken to be spread evenly.
      AddSample({from->leaves + (counted_ - from->leaves) * third / 3,
                 from->since - (from->since - at) * third / 3});
    }
  }
  AddSample({counted_, at});
}

// Two versions may have signed side by side, and clocks may have been set.
void LedgerWalk::AddSample(UseSample sample) {
  if (sample.leaves == (use_.empty() ? 0 : use_.back().leaves)) return;
  if (!use_.empty()) sample.since = std::min(sample.since, use_.back().since);
  use_.push_back(sample);
}

}  // namespace leafkeep
