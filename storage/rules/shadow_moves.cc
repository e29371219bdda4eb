#include "storage/rules/shadow_moves.h"

#include <algorithm>
#include <utility>

namespace leafkeep::moves {
namespace {

// The shadow may have been written through a copy in which someone tried things out, so what cannot
// be undone is not taken from it. The mark then stops being current, and its row or a person
// decides.
void Follow(Mark& mark, const Mark& shadow) {
  if (!mark.intact() || !shadow.intact()) return;
  if ((shadow.state == KeyState::kDestroyed && mark.state != shadow.state) ||
      shadow.leaf_limit < mark.leaf_limit || (shadow.anchored && !mark.anchored)) {
    mark.current = false;
  }
  mark.state = std::max(mark.state, std::min(shadow.state, KeyState::kDisabled));
  mark.range_end = std::max(mark.range_end, shadow.range_end);
  if (shadow.next_leaf <= mark.next_leaf) return;
  mark.next_leaf = shadow.next_leaf;
  mark.last_grant = 0;
}

}  // namespace

Mark WithShadow(const StampedMark& disk, const StampedMark& shadow) {
  Mark mark = disk.mark;
  mark.current = disk.stamp != 0 && disk.stamp == shadow.stamp;
  Follow(mark, shadow.mark);
  return mark;
}

StampedMark ForBoth(Mark moved, const StampedMark& disk, const StampedMark& shadow,
                    uint64_t fresh) {
  if (!disk.mark.intact()) Follow(moved, shadow.mark);
  // A mark that is not current takes the stamp from the shadow, and so from every copy.
  if (!std::exchange(moved.current, false)) return {moved, 0};
  return {moved, shadow.stamp != 0 ? shadow.stamp : fresh};
}

}  // namespace leafkeep::moves
