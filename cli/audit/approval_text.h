// Requests for approval, as people and scripts read them.

#ifndef LEAFKEEP_CLI_AUDIT_APPROVAL_TEXT_H_
#define LEAFKEEP_CLI_AUDIT_APPROVAL_TEXT_H_

#include <string>
#include <vector>

#include "cli/shell/json.h"
#include "cli/shell/session.h"
#include "leafkeep/v1/key_service.pb.h"
#include "proto/labels.h"

namespace leafkeep::cli {

std::string StateOf(const v1::Approval& request);  // Such as "waiting, 1 of 2".
std::string ActOf(const v1::Approval& request);
std::string KeyOf(const v1::Approval& request);
Json JsonOf(const v1::Approval& request);
void PrintRequest(const v1::Approval& request);

// Those of all the pages that have each of `labels`.
absl::StatusOr<std::vector<v1::Approval>> ListRequests(Session& session,
                                                       const v1::ListApprovalsRequest& request,
                                                       const Labels& labels);

}  // namespace leafkeep::cli

#endif  // LEAFKEEP_CLI_AUDIT_APPROVAL_TEXT_H_
