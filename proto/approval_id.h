// The id of an approval request, as an APPROVAL_REQUIRED error carries it.

#ifndef LEAFKEEP_PROTO_APPROVAL_ID_H_
#define LEAFKEEP_PROTO_APPROVAL_ID_H_

#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/strings/cord.h"

namespace leafkeep {

// Its name in the metadata of a google.rpc.ErrorInfo.
inline constexpr const char* kApprovalIdField = "approval_id";
inline constexpr std::string_view kApprovalIdPayload = "leafkeep/approval-id";

// Empty if the error has none.
inline std::string ApprovalIdOf(const absl::Status& status) {
  return std::string(status.GetPayload(kApprovalIdPayload).value_or(absl::Cord()));
}

inline absl::Status WithApprovalId(absl::Status status, std::string_view id) {
  if (!id.empty()) status.SetPayload(kApprovalIdPayload, absl::Cord(id));
  return status;
}

}  // namespace leafkeep

#endif  // LEAFKEEP_PROTO_APPROVAL_ID_H_
