// Turns what the two stores hold into what users see.

#ifndef LEAFKEEP_STORAGE_CUSTODY_KEY_REPORTS_H_
#define LEAFKEEP_STORAGE_CUSTODY_KEY_REPORTS_H_

#include <span>
#include <string>
#include <vector>

#include "storage/custody/operations.h"
#include "storage/custody/use_samples.h"

namespace leafkeep {

struct WitnessMarks {
  WitnessId witness;
  std::vector<Mark> of_rows;
};

using Marks = absl::StatusOr<WitnessMarks>;

// Thread-safe.
class KeyReports {
 public:
  KeyReports(Operations& operations, VersionCache& versions, Catalog& catalog)
      : operations_(operations), versions_(versions), catalog_(catalog) {}

  Catalog& catalog() const { return catalog_; }

  // What is known of a version without its lock and its KEK, so only for showing or for a first
  // look.
  VersionState Glance(const VersionRow& row, const Mark& mark, WitnessId witness) const;

  // Groups rows that are ordered by name and version, and shows the stricter of row and mark.
  // Without the marks, each version that could sign carries the witness's error. A key whose
  // algorithm this release does not know is left out.
  std::vector<KeyInfo> Report(std::span<const VersionRow> rows, const Marks& marks) const;
  // The same with the marks as they are now, which is after the rows: see moves::CheckMark.
  std::vector<KeyInfo> Report(std::span<const VersionRow> rows) const;

  // Reads one key from both stores, and shows it to the catalog too.
  absl::StatusOr<KeyInfo> RefreshKey(const std::string& name) const;
  absl::StatusOr<VersionInfo> RefreshVersion(const VersionRef& ref) const;

 private:
  void ApplyMark(const VersionRow& row, VersionState version, VersionInfo& info) const;

  Operations& operations_;
  VersionCache& versions_;
  Catalog& catalog_;
  mutable UseSamples samples_;
};

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_CUSTODY_KEY_REPORTS_H_
