#include "service/wire/grpc_error.h"

#include "google/rpc/error_details.pb.h"
#include "google/rpc/status.pb.h"
#include "proto/approval_id.h"
#include "service/wire/caller_text.h"

namespace leafkeep {

// The message may quote the caller's text, and has to be UTF-8 and fit in a trailer.
grpc::Status ToGrpc(const absl::Status& error) {
  google::rpc::ErrorInfo info;
  info.set_reason(ReasonNameOf(error));
  info.set_domain("leafkeep");
  if (const std::string id = ApprovalIdOf(error); !id.empty()) {
    (*info.mutable_metadata())[kApprovalIdField] = id;
  }
  google::rpc::Status details;
  details.set_code(error.raw_code());
  details.set_message(absl::StrCat(ReasonOf(error) ? "" : info.reason() + ": ", CallerText(error)));
  LK_CHECK(details.add_details()->PackFrom(info));
  return {static_cast<grpc::StatusCode>(error.code()), details.message(),
          details.SerializeAsString()};
}

}  // namespace leafkeep
