// Which approval requests are for an approver's own copies of some files.

#ifndef LEAFKEEP_CLI_AUDIT_MATCHED_REQUESTS_H_
#define LEAFKEEP_CLI_AUDIT_MATCHED_REQUESTS_H_

#include <string>
#include <vector>

#include "cli/audit/file_forms.h"
#include "core/schemes/registry.h"
#include "leafkeep/v1/resources.pb.h"

namespace leafkeep::cli {

struct MatchedRequest {
  v1::Approval request;
  std::string file;  // Empty if it is for none of them.
  Form form;
};

struct Matching {
  std::vector<MatchedRequest> requests;  // All of them, in their order.
  std::vector<std::string> files_without_one;
};

absl::StatusOr<Matching> MatchRequests(const Registry& registry,
                                       const std::vector<v1::Approval>& requests,
                                       const std::vector<std::string>& paths);

}  // namespace leafkeep::cli

#endif  // LEAFKEEP_CLI_AUDIT_MATCHED_REQUESTS_H_
