#include "storage/rules/range_moves.h"

#include <algorithm>

namespace leafkeep::moves {
namespace {

// Sites share no pins, so they share no top leaf. Generation has signed the tree of the first leaf,
// and a daemon may have built the tree that follows the last leaf that it spent.
uint64_t FirstUntouched(const Layout& layout, uint64_t next_leaf) {
  if (!layout.layered) return next_leaf;
  return RoundUp(RoundUp(next_leaf, layout.per_bottom_tree) + 1, layout.per_top_leaf);
}

}  // namespace

absl::Status HandOver(VersionState& version, const Layout& layout, uint64_t count,
                      uint64_t reserve) {
  Reconcile(version);
  const Standing& row = version.row;
  RETURN_IF_ERROR(row.CheckEnabled());
  RETURN_IF_ERROR(CheckMark(version));
  const uint64_t step = layout.per_top_leaf;
  const uint64_t first = FirstUntouched(layout, row.next_leaf);
  const uint64_t last_end = (row.end() - std::min(reserve, row.end())) / step * step;
  const uint64_t most = last_end - std::min(first, last_end);
  if (count == 0 || count > most) {
    return Error(count == 0 ? Reason::kBadRequest : Reason::kKeyExhausted, Describe(row.ref),
                 " can hand over ", most == 0 ? "no" : absl::StrCat("1 to ", most), " leaves",
                 reserve > 0 ? " and keep its reserve" : "", ", not ", count,
                 ". Nothing was given up.");
  }

  const uint64_t end = first + RoundUp(count, step);
  SkipTo(version, first, Gap::kGivenUp);
  SkipTo(version, end, Gap::kHanded);
  FollowRow(version);
  return absl::OkStatus();
}

absl::Status CheckAddressee(uint64_t named_witness, uint64_t witness) {
  if (named_witness == witness) return absl::OkStatus();
  return Error(
      Reason::kBadRequest,
      "this package is for another site, or for this one before its witness was replaced "
      "or reseeded. Its leaves cannot be used here. Run `leafkeepd site` again, and have a "
      "new range handed over.");
}

absl::Status Receive(VersionState& version, uint64_t first, uint64_t end) {
  Reconcile(version);
  Standing& row = version.row;
  Mark& mark = version.mark;
  if (row.range_end == 0) {
    return Error(Reason::kSecretAlreadyHeld, "this site made or imported that key itself, as ",
                 Describe(row.ref), ". A range is never taken back.");
  }
  if (!row.generated()) return end <= row.range_end ? absl::OkStatus() : row.CheckGenerated();
  if (row.state == KeyState::kDestroyed) return row.CheckEnabled();
  RETURN_IF_ERROR(CheckMark(version));
  if (end <= mark.range_end) return absl::OkStatus();
  if (first >= row.leaf_limit) {
    return Error(Reason::kKeyExhausted, Describe(row.ref), " has the limit ", row.leaf_limit,
                 " here, which lies before this range.");
  }

  SkipTo(version, std::min(first, row.range_end), Gap::kGivenUp);
  SkipTo(version, first, Gap::kElsewhere);
  FollowRow(version);
  mark.range_first = first;
  row.range_end = mark.range_end = end;
  return absl::OkStatus();
}

}  // namespace leafkeep::moves
