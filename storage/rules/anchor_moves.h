// How a mark and its entry in a TPM follow each other. All of it is pure, as in mark_moves.h.
//
// Each leaf of an anchored version that has been released is below its ceiling. So a mark that went
// back with its disk is brought forward again, and its row then follows as after any restore.
// That is why an anchored version needs no confirming.
//
// An entry vouches for every copy of its mark, so a pending one must have that ceiling too: the
// first leaf of the import or the range. A mark takes it only once it is generated, so that an
// import which fails costs nothing.

#ifndef LEAFKEEP_STORAGE_RULES_ANCHOR_MOVES_H_
#define LEAFKEEP_STORAGE_RULES_ANCHOR_MOVES_H_

#include <algorithm>
#include <cstdint>
#include <optional>

#include "storage/rules/mark.h"

namespace leafkeep {

struct AnchorEntry {
  uint64_t ceiling = 0;
  KeyState state = KeyState::kPending;

  bool operator==(const AnchorEntry&) const = default;
};

namespace moves {

// An entry anchors its mark, even one from before the version was anchored.
inline void FollowAnchor(Mark& mark, const std::optional<AnchorEntry>& entry) {
  mark.adrift = mark.anchored && !entry.has_value();
  if (!mark.intact() || !entry.has_value()) return;
  mark.anchored = true;
  mark.state = std::max(mark.state, entry->state);
  if (entry->ceiling <= mark.next_leaf || mark.state == KeyState::kPending) return;
  mark.next_leaf = entry->ceiling;
  mark.last_grant = 0;
}

// What the entry is to be, once a mark has followed it and been moved. A generation that was
// abandoned gives its place back.
inline std::optional<AnchorEntry> EntryFor(const Mark& mark,
                                           const std::optional<AnchorEntry>& entry) {
  if (!mark.intact() || !mark.anchored || mark.adrift) return entry;
  if (mark.state != KeyState::kPending) return AnchorEntry{mark.next_leaf, mark.state};
  if (mark.attempt == Mark::kNoAttempt) return std::nullopt;
  return AnchorEntry{
      std::max({mark.next_leaf, mark.first_for_anchor, entry.value_or(AnchorEntry()).ceiling})};
}

// Makes a move between following the anchor and leading it.
inline absl::Status MoveAnchored(Mark& mark, std::optional<AnchorEntry>& entry, const auto& move) {
  FollowAnchor(mark, entry);
  const bool has_followed = mark.intact() && mark.state != KeyState::kPending;
  RETURN_IF_ERROR(move(mark));
  if (!has_followed && entry.has_value()) FollowAnchor(mark, entry);
  const bool had_entry = entry.has_value();
  entry = EntryFor(mark, entry);
  mark.first_for_anchor = 0;
  if (had_entry && !entry.has_value()) mark.anchored = false;
  return absl::OkStatus();
}

// Whether the anchor lets a batch begin at `first`. It is asked before the grant, and again as the
// ceiling is raised after it.
inline bool AnchorAllows(const std::optional<AnchorEntry>& entry, uint64_t first) {
  return entry.has_value() && entry->state <= KeyState::kEnabled && entry->ceiling <= first;
}

}  // namespace moves

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_RULES_ANCHOR_MOVES_H_
