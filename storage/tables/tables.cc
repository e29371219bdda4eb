#include "storage/tables/tables.h"

#include <algorithm>
#include <array>
#include <utility>

#include "absl/strings/escaping.h"
#include "absl/time/clock.h"

namespace leafkeep {
namespace {

// Rights and approvals go by the name, so this does not trust the database to have matched it.
absl::StatusOr<std::vector<VersionRow>> Named(const VersionRef& ref,
                                              absl::StatusOr<std::vector<VersionRow>> rows) {
  RETURN_IF_ERROR(rows.status());
  std::erase_if(*rows, [&](const VersionRow& row) { return row.ref.key != ref.key; });
  if (!rows->empty()) return rows;
  return Error(Reason::kKeyNotFound, "there is no ",
               ref.version == 0 ? "key " + ref.key : Describe(ref),
               ". `leafkeep key list` shows what there is.");
}

}  // namespace

absl::StatusOr<VersionRow> Tables::ReadVersion(const VersionRef& ref) {
  RETURN_IF_ERROR(CheckKeyName(ref.key));
  ASSIGN_OR_RETURN(auto rows, Named(ref, ReadVersions({ref.key, ref.version})));
  return std::move(rows.front());
}

absl::StatusOr<VersionRow> LockingTables::LockVersion(const VersionRef& ref) {
  RETURN_IF_ERROR(CheckKeyName(ref.key));
  ASSIGN_OR_RETURN(auto rows, Named(ref, LockVersions({ref.key, ref.version})));
  return std::move(rows.front());
}

absl::StatusOr<std::vector<VersionRow>> Tables::ReadVersionsOf(const std::string& name) {
  RETURN_IF_ERROR(CheckKeyName(name));
  return Named({name}, ReadVersions({name}));
}

absl::StatusOr<std::vector<LeafRange>> Tables::ReadRangesOf(const OpenVersion& key) {
  ASSIGN_OR_RETURN(RangesByVersion ranges, ReadRanges({&key.id, 1}, &key));
  return std::move(ranges[key.id]);
}

absl::Status VersionIsGone() {
  return Error(Reason::kKeyNotFound,
               "the key version is gone from the database. Look it up again.");
}

std::string RecordedCaller(std::string_view caller) { return absl::CEscape(caller); }

std::vector<std::string> RecordedCallers(std::span<const std::string> callers) {
  std::vector<std::string> recorded(callers.size());
  std::ranges::transform(callers, recorded.begin(), RecordedCaller);
  return recorded;
}

LedgerEntry EntryFor(const Gap& gap, std::string_view caller, View package) {
  // In the order of Gap::Cause.
  using enum EntryKind;
  constexpr std::array kKinds = {kSkipped, kSkipped, kLost, kHanded, kElsewhere};
  return {.leaf = gap.first,
          .span = gap.count,
          .kind = kKinds.at(gap.cause),
          .digest = ToBytes(gap.cause == Gap::kHanded ? package : View()),
          .caller = RecordedCaller(gap.cause == Gap::kGivenUp ? caller : ""),
          .at = absl::Now(),
          .tag_valid = true};
}

}  // namespace leafkeep
