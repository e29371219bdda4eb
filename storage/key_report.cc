#include "storage/key_report.h"

#include "storage/reconcile.h"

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
          .leaf_limit = row.leaf_limit,
          .skipped = row.skipped,
          .progress = row.generated() ? 1 : row.progress,
          .failure = row.failure.empty() ? absl::OkStatus() : absl::AbortedError(row.failure),
          .created = row.created};
}

void ApplyMark(const VersionRow& row, const Mark& mark, VersionInfo& info) {
  info.failure = CheckMark(row, mark);
  if (!mark.bound()) return;
  info.next_leaf = std::max(info.next_leaf, mark.next_leaf);
  info.leaf_limit = std::min(info.leaf_limit, mark.leaf_limit);
  info.state = std::max(info.state, mark.state);
}

}  // namespace

Marks ReadMarks(Backend& backend, std::span<const VersionRow> rows) {
  std::vector<Digest> fingerprints;
  fingerprints.reserve(rows.size());
  for (const VersionRow& row : rows) fingerprints.push_back(row.fingerprint);
  return backend.witness->ReadAll(fingerprints);
}

std::vector<KeyInfo> Report(Backend& backend, std::span<const VersionRow> rows,
                            const Marks& marks) {
  std::vector<KeyInfo> keys;
  for (size_t i = 0; i < rows.size(); ++i) {
    const VersionRow& row = rows[i];
    const absl::StatusOr<const Algorithm*> algorithm =
        backend.options.find_algorithm(row.algorithm);
    if (!algorithm.ok()) continue;
    if (keys.empty() || keys.back().name != row.ref.key) {
      keys.push_back({row.ref.key, row.primary_version, row.settings});
    }
    VersionInfo& info = keys.back().versions.emplace_back(InfoOf(row, *algorithm));
    if (!row.generated() || row.state == KeyState::kDestroyed) continue;
    if (marks.ok()) {
      ApplyMark(row, (*marks)[i], info);
    } else {
      info.failure = marks.status();
    }
  }
  return keys;
}

absl::StatusOr<KeyInfo> RefreshKey(Backend& backend, const std::string& name) {
  ASSIGN_OR_RETURN(const std::vector<VersionRow> rows, ReadVersionsOf(backend.database, name));
  RETURN_IF_ERROR(backend.options.find_algorithm(rows.front().algorithm).status());
  KeyInfo key = Report(backend, rows, ReadMarks(backend, rows)).front();
  backend.catalog.Replace(key);
  return key;
}

absl::StatusOr<VersionInfo> RefreshVersion(Backend& backend, const VersionRef& ref) {
  ASSIGN_OR_RETURN(const KeyInfo key, RefreshKey(backend, ref.key));
  const auto found = std::ranges::find(key.versions, ref.version, &VersionInfo::version);
  if (found != key.versions.end()) return *found;
  return Error(Reason::kKeyNotFound, Describe(ref), " is gone. Look the key up again.");
}

}  // namespace leafkeep
