#include "client/grpc_status.h"

#include <grpcpp/support/status.h>

#include <algorithm>

#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "google/rpc/error_details.pb.h"
#include "google/rpc/status.pb.h"

namespace leafkeep::client {
namespace {

Trouble TroubleIn(std::string_view words, bool plaintext) {
  const auto mentions = [words](std::initializer_list<std::string_view> phrases) {
    return std::ranges::any_of(phrases, [words](std::string_view phrase) {
      return absl::StrContainsIgnoreCase(words, phrase);
    });
  };
  if (mentions({"timed out", "timeout", "errors resolving"}) ||
      !mentions({"handshake", "ssl", "tls", "verification", "peer name", "socket closed",
                 "reset by peer", "broken pipe", "end of tcp stream", "http/1"})) {
    return Trouble::kUnreachable;
  }
  if (plaintext) return Trouble::kNotPlaintext;
  if (mentions({"hostname", "peer name"})) return Trouble::kWrongName;
  if (mentions({"certificate verify failed", "certificate_verify_failed"}))
    return Trouble::kUntrusted;
  return mentions({"wrong version number", "wrong_version_number"}) ? Trouble::kNotTls
                                                                    : Trouble::kNotAdmitted;
}

}  // namespace

absl::Status FromGrpc(const grpc::Status& status) {
  const auto code = static_cast<absl::StatusCode>(status.error_code());
  std::string words = status.error_message();
  if (words.empty() && !status.ok()) {  // As when a request cannot be parsed.
    words = absl::StrCat("the call failed with ", absl::StatusCodeToString(code),
                         " and no reason. Check that its names and ids are UTF-8.");
  }
  absl::Status converted(code, words);
  // A daemon says this before the call reaches a handler, where it cannot add an ErrorInfo.
  constexpr std::string_view kStopping = "SHUTTING_DOWN";
  if (absl::IsUnavailable(converted) && words.starts_with(kStopping))
    return WithReason(std::move(converted), kStopping);
  google::rpc::Status details;
  if (converted.ok() || !details.ParseFromString(status.error_details())) return converted;
  for (const google::protobuf::Any& detail : details.details()) {
    if (google::rpc::ErrorInfo info; detail.UnpackTo(&info) && info.domain() == "leafkeep") {
      return WithApprovalId(WithReason(std::move(converted), info.reason()),
                            (*info.mutable_metadata())[kApprovalIdField]);
    }
  }
  return converted;
}

absl::Status FromBatchItem(const v1::BatchSignResponse::Error& error) {
  if (error.code() == 0)
    return absl::UnknownError("the daemon gave neither a signature nor an error.");
  const absl::Status status(static_cast<absl::StatusCode>(error.code()), error.message());
  return WithApprovalId(WithReason(status, error.reason()), error.approval_id());
}

ConnectionFailure Diagnose(const std::string& server, bool plaintext, std::string_view words) {
  constexpr std::string_view kCause = "last error: ";
  if (const size_t at = words.find(kCause); at != std::string_view::npos) {
    words = absl::StripPrefix(absl::StripPrefix(words.substr(at + kCause.size()), "UNKNOWN: "),
                              "UNAVAILABLE: ");
  }
  return {TroubleIn(words, plaintext), server, std::string(words)};
}

}  // namespace leafkeep::client
