#include "storage/tables/version_row.h"

#include <string_view>

#include "storage/rules/mark_moves.h"

namespace leafkeep {
namespace {

Bytes TagOfState(const OpenVersion& key, const Standing& row) {
  Fields fields = key.tagger.Begin("leafkeep state");
  fields.Add(static_cast<uint64_t>(row.state)).Add(row.leaf_limit).Add(row.advance_step);
  fields.Add(row.failed() ? 1 : 0);
  if (row.range_end != 0) fields.Add(row.range_end);
  return key.tagger.Tag(fields);
}

Bytes TagOfCounter(const OpenVersion& key, const Standing& row) {
  return key.tagger.Tag(key.tagger.Begin("leafkeep counter").Add(row.next_leaf));
}

absl::Status Corrupt(const Standing& row, std::string_view what) {
  return Error(Reason::kStateCorrupt, "the ", what, " of ", Describe(row.ref),
               " was damaged or edited. Restore the database from a backup.");
}

}  // namespace

uint64_t VersionRow::ReserveStart() const { return end() - std::min(*settings.reserve, end()); }

uint64_t VersionRow::SuccessorStart() const {
  const uint64_t percent = *settings.successor_at;
  if (percent == 0) return UINT64_MAX;
  // Rounds up, without overflow. Ordinary callers stop at the reserve, so never wait past it.
  return std::min(
      elsewhere + own_capacity() / 100 * percent + (own_capacity() % 100 * percent + 99) / 100,
      ReserveStart());
}

Bytes StateTag(const OpenVersion& key, const Standing& row) {
  return Concat({TagOfState(key, row), TagOfCounter(key, row)});
}

absl::Status CheckStateTag(const OpenVersion& key, const VersionRow& row) {
  const bool sound = ConstantTimeEqual(TagOfState(key, row), Reader(row.state_tag).Take(kTagSize));
  if (sound && row.fingerprint == key.fingerprint) return absl::OkStatus();
  return Corrupt(row, "state or limit");
}

absl::Status CheckCounterTag(const OpenVersion& key, const VersionRow& row, const Mark& mark) {
  if (!moves::RestsOnCounter(row, mark) || ConstantTimeEqual(StateTag(key, row), row.state_tag)) {
    return absl::OkStatus();
  }
  return Corrupt(row, "next leaf");
}

}  // namespace leafkeep
