// Reads the ledger back.

#ifndef LEAFKEEP_STORAGE_LEDGER_AUDIT_H_
#define LEAFKEEP_STORAGE_LEDGER_AUDIT_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "storage/types/finding.h"
#include "storage/types/key_info.h"
#include "storage/types/ledger_entry.h"

namespace leafkeep {

class Operations;
class PostgresTables;
class VersionCache;
struct OpenVersion;

struct LedgerPage {
  uint32_t version;
  const Algorithm* algorithm;
  std::vector<LedgerEntry> entries;
  std::optional<uint64_t> next;       // Where the next page starts, if there is one.
  std::vector<LedgerEntry> received;  // From List, on the first page.
  // From Search, on the first page: the lost and the pruned entries, which hide what they stand
  // for.
  std::vector<LedgerEntry> unrecorded;
};

struct LedgerCheck {
  uint32_t version;
  uint64_t entries = 0;
  uint64_t signed_leaves = 0;
  uint64_t skipped_leaves = 0;
  uint64_t pruned_leaves = 0;
  uint64_t elsewhere_leaves = 0;
  std::vector<Finding> findings;
  std::optional<uint64_t> next;
};

// These calls block on the database and read one page. Start with `from` = 0, and name the first
// page's version on the later ones. A number that has no ledger, below one that has, is
// KEY_NOT_READY, so that a caller can count up until KEY_NOT_FOUND.
class Audit {
 public:
  Audit(Operations& operations, VersionCache& versions, PostgresTables& tables)
      : operations_(operations), versions_(versions), tables_(tables) {}

  absl::StatusOr<LedgerPage> List(const VersionRef& ref, uint64_t from, size_t count);
  // The same for the entries that meet `filter`. Each call searches a bounded stretch of leaves, so
  // a page may be empty and have a next one.
  absl::StatusOr<LedgerPage> Search(const VersionRef& ref, uint64_t from, size_t count,
                                    const LedgerFilter& filter);

  // Checks that tags are good, that entries tile the leaves up to the witness's mark, and that the
  // database has lost none, nor the version itself.
  absl::StatusOr<LedgerCheck> Check(const VersionRef& ref, uint64_t from);

  // Each version, of any key, that the database has lost.
  struct Loss {
    VersionRef ref;  // No name if it was lost before the witness kept them.
    Finding finding;
  };
  absl::StatusOr<std::vector<Loss>> LostVersions();

 private:
  absl::StatusOr<std::shared_ptr<const OpenVersion>> Open(const VersionRef& ref);

  Operations& operations_;
  VersionCache& versions_;
  PostgresTables& tables_;
};

}  // namespace leafkeep

#endif  // LEAFKEEP_STORAGE_LEDGER_AUDIT_H_
