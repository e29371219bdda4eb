// How a mark in a folder follows its shadow: the copy of it that the machine keeps in memory, which
// every copy of the folder shares and a reboot clears. It is pure, as in mark_moves.h.

#ifndef LEAFKEEP_STORAGE_RULES_SHADOW_MOVES_H_
#define LEAFKEEP_STORAGE_RULES_SHADOW_MOVES_H_

#include <cstdint>

#include "storage/rules/mark.h"

namespace leafkeep {

// What a mark's file holds, or its shadow. The mark is current if the two have the same stamp.
struct StampedMark {
  Mark mark;  // Its own `current` is false.
  uint64_t stamp = 0;

  bool operator==(const StampedMark&) const = default;
};

namespace moves {

// The mark that counts. One that went back, or whose copy has signed, is brought forward.
Mark WithShadow(const StampedMark& disk, const StampedMark& shadow);

// What both are to hold once that mark has been moved. `fresh` is a random stamp, and not 0.
StampedMark ForBoth(Mark moved, const StampedMark& disk, const StampedMark& shadow, uint64_t fresh);

}  // namespace moves
}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_RULES_SHADOW_MOVES_H_
