// Compares the exports of sites that share a key, without their daemons.

#ifndef LEAFKEEP_CLI_AUDIT_SITE_AUDIT_H_
#define LEAFKEEP_CLI_AUDIT_SITE_AUDIT_H_

#include <string>
#include <vector>

#include "cli/audit/exports.h"

namespace leafkeep::cli {

struct SiteFindings {
  std::vector<std::string> matched;     // A sentence for each range that both sides show.
  std::vector<std::string> unreceived;  // And for each that is out, and that no export received.
  std::vector<std::string> problems;
};

// Names and numbers may differ between sites. Two versions are one key if a package's fingerprint
// links them.
absl::StatusOr<SiteFindings> CompareSites(const Exports& exports);

}  // namespace leafkeep::cli

#endif  // LEAFKEEP_CLI_AUDIT_SITE_AUDIT_H_
