#include "storage/custody/key_reports.h"

#include <algorithm>
#include <map>
#include <utility>

#include "storage/rules/mark_moves.h"

namespace leafkeep {
namespace {

VersionInfo InfoOf(const VersionRow& row, const Algorithm* algorithm) {
  return {.id = row.id,
          .key = row.ref.key,
          .version = row.ref.version,
          .algorithm = algorithm,
          .state = row.state,
          .primary = row.primary(),
          .next_leaf = row.next_leaf,
          .leaf_limit = row.end(),
          .skipped = row.skipped,
          .progress = row.generated() ? 1 : row.progress,
          .failure = row.failure.empty() ? absl::OkStatus() : absl::AbortedError(row.failure),
          .created = row.created,
          .advance_step = row.advance_step,
          .queued = !row.generated() && !row.failed() && !row.leased,
          .elsewhere = row.elsewhere,
          .reserve = row.settings.reserve.value_or(0)};
}

// They are only shown, so a failure to read them hides nothing else.
RangesByVersion ReadRanges(Tables& tables, std::span<const VersionRow> rows) {
  std::vector<int64_t> ids;
  for (const VersionRow& row : rows) {
    if (row.elsewhere > 0 || row.range_end > 0) ids.push_back(row.id);
  }
  return ids.empty() ? RangesByVersion()
                     : tables.ReadRanges(ids, nullptr).value_or(RangesByVersion());
}

Marks ReadMarks(Operations& operations, std::span<const VersionRow> rows) {
  ASSIGN_OR_RETURN(const WitnessId witness, operations.CheckPairing());
  std::vector<Digest> fingerprints(rows.size());
  std::ranges::transform(rows, fingerprints.begin(), &VersionRow::fingerprint);
  ASSIGN_OR_RETURN(std::vector<Mark> marks, operations.witness().ReadAll(fingerprints));
  return WitnessMarks{witness, std::move(marks)};
}

}  // namespace

// Shows what a sweep would make of the two. Only where they disagree is the row's tag worth a look.
void KeyReports::ApplyMark(const VersionRow& row, VersionState version, VersionInfo& info) const {
  const Mark mark = version.mark;
  info.anchored = mark.anchored;
  // A version that needs no confirming has nothing to lose in a restart.
  const bool exempt = version.stateless || mark.anchored;
  info.row_current = exempt || version.row_current();
  info.mark_current = exempt || mark.current;
  const bool agree = row.state == mark.state && row.leaf_limit == mark.leaf_limit &&
                     row.next_leaf <= mark.next_leaf;
  if (mark.generated() && !agree) {
    absl::Status tag = versions_.OpenAndCheck(row, mark).status();
    if (absl::IsDataLoss(tag)) {
      info.state = mark.state;
      info.next_leaf = mark.next_leaf;
      info.leaf_limit = mark.leaf_limit;
      info.failure = std::move(tag);
      return;
    }
  }
  if (!row.generated() || row.state == KeyState::kDestroyed) return;
  moves::Reconcile(version);
  info.state = version.row.state;
  info.next_leaf = version.row.next_leaf;
  info.leaf_limit = version.row.end();
  info.failure = moves::CheckMark(version);
}

VersionState KeyReports::Glance(const VersionRow& row, const Mark& mark, WitnessId witness) const {
  const absl::StatusOr<const Algorithm*> algorithm =
      operations_.options().find_algorithm(row.algorithm);
  return {.row = row.standing(),
          .mark = mark,
          .binding = mark.binding,
          .witness = witness,
          .stateless = algorithm.ok() && (*algorithm)->info().family->usage == Usage::kStateless};
}

std::vector<KeyInfo> KeyReports::Report(std::span<const VersionRow> rows,
                                        const Marks& marks) const {
  RangesByVersion ranges = ReadRanges(operations_.tables(), rows);
  std::vector<KeyInfo> keys;
  for (size_t i = 0; i < rows.size(); ++i) {
    const VersionRow& row = rows[i];
    const absl::StatusOr<const Algorithm*> algorithm =
        operations_.options().find_algorithm(row.algorithm);
    if (!algorithm.ok()) continue;
    if (keys.empty() || keys.back().name != row.ref.key) {
      keys.push_back({row.ref.key, row.primary_version, row.settings});
    }
    VersionInfo& info = keys.back().versions.emplace_back(InfoOf(row, *algorithm));
    if (auto found = ranges.extract(row.id)) info.ranges = std::move(found.mapped());
    if (marks.ok()) {
      ApplyMark(row, Glance(row, marks->of_rows[i], marks->witness), info);
    } else if (row.generated() && row.state != KeyState::kDestroyed) {
      info.failure = marks.status();
    }
  }
  samples_.Fill(operations_.tables(), keys);
  return keys;
}

std::vector<KeyInfo> KeyReports::Report(std::span<const VersionRow> rows) const {
  return Report(rows, ReadMarks(operations_, rows));
}

absl::StatusOr<KeyInfo> KeyReports::RefreshKey(const std::string& name) const {
  ASSIGN_OR_RETURN(const std::vector<VersionRow> rows, operations_.tables().ReadVersionsOf(name));
  RETURN_IF_ERROR(operations_.options().find_algorithm(rows.front().algorithm).status());
  KeyInfo key = std::move(Report(rows).front());
  catalog_.Replace(key);
  return key;
}

absl::StatusOr<VersionInfo> KeyReports::RefreshVersion(const VersionRef& ref) const {
  ASSIGN_OR_RETURN(const KeyInfo key, RefreshKey(ref.key));
  const auto found = std::ranges::find(key.versions, ref.version, &VersionInfo::version);
  if (found != key.versions.end()) return *found;
  return Error(Reason::kKeyNotFound, Describe(ref), " is gone. Look the key up again.");
}

}  // namespace leafkeep
