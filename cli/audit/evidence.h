// What released signatures and exports show of how far a key version has got.

#ifndef LEAFKEEP_CLI_AUDIT_EVIDENCE_H_
#define LEAFKEEP_CLI_AUDIT_EVIDENCE_H_

#include <cstdint>
#include <string>
#include <vector>

#include "cli/shell/session.h"
#include "leafkeep/v1/resources.pb.h"

namespace leafkeep::cli {

struct Evidence {
  // Fails, and names the file, if any shows that the version has used `next_leaf` or a later one.
  // Otherwise it says what it looked at.
  absl::Status CheckUnused(Session& session, const v1::KeyVersion& version,
                           uint64_t next_leaf) const;

  std::vector<std::string> exports;  // Paths.
  std::string folder;                // Of signatures, with its subfolders. May be empty.
};

}  // namespace leafkeep::cli

#endif  // LEAFKEEP_CLI_AUDIT_EVIDENCE_H_
