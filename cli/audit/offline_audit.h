// Compares released signatures with an exported ledger, without the daemon.

#ifndef LEAFKEEP_CLI_AUDIT_OFFLINE_AUDIT_H_
#define LEAFKEEP_CLI_AUDIT_OFFLINE_AUDIT_H_

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "cli/audit/exports.h"
#include "core/schemes/registry.h"

namespace leafkeep::cli {

struct OfflineAudit {
  const Exports& exports;
  // Searched with its subfolders, unless it is empty. The message of X.sig is X, if that exists.
  std::string folder;
};

struct OfflineFindings {
  uint64_t entries = 0;
  uint64_t signatures = 0;  // Stateful ones. Copies of one signature count once.
  // Signatures that fit entries of several key versions, so that a repeat could hide among them.
  uint64_t ambiguous = 0;
  uint64_t leafless = 0;  // Few-time and stateless signatures, which name no leaf to check.
  std::map<std::string, uint64_t> ends;  // For each key version, the leaf after its last entry.
  std::vector<std::string> problems;
};

// A signature names its leaf but not its key. So it is logged if it can have a ledger entry to
// itself: one with its leaf, an algorithm of its shape and, where its message is at hand, that
// digest. Signing is deterministic, so two different signatures never share an entry.
// Memory grows with the number of signatures, not with the export.
absl::StatusOr<OfflineFindings> RunOfflineAudit(const Registry& registry,
                                                const OfflineAudit& audit);

}  // namespace leafkeep::cli

#endif  // LEAFKEEP_CLI_AUDIT_OFFLINE_AUDIT_H_
