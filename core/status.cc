#include "core/status.h"

#include <array>
#include <cstdio>
#include <cstdlib>

#include "absl/strings/cord.h"
#include "absl/strings/strip.h"

namespace leafkeep {
namespace {

using enum absl::StatusCode;

constexpr std::string_view kReasonPayload = "leafkeep/reason";

struct Row {
  std::string_view name;
  absl::StatusCode code;
};

// In the order of Reason.
constexpr auto kRows = std::to_array<Row>({
    {"BAD_REQUEST", kInvalidArgument},       {"UNKNOWN_ALGORITHM", kInvalidArgument},
    {"CHECKSUM_MISMATCH", kInvalidArgument}, {"KEY_NOT_FOUND", kNotFound},
    {"KEY_EXISTS", kAlreadyExists},          {"SECRET_ALREADY_HELD", kAlreadyExists},
    {"REQUEST_ID_REUSED", kAlreadyExists},   {"KEY_EXHAUSTED", kFailedPrecondition},
    {"KEY_NOT_READY", kFailedPrecondition},  {"KEY_DISABLED", kFailedPrecondition},
    {"KEY_DESTROYED", kFailedPrecondition},  {"WITNESS_BEHIND", kFailedPrecondition},
    {"NO_IDENTITY", kUnauthenticated},       {"NOT_ALLOWED", kPermissionDenied},
    {"OVERLOADED", kResourceExhausted},      {"QUOTA_EXCEEDED", kResourceExhausted},
    {"DATABASE_UNAVAILABLE", kUnavailable},  {"WITNESS_UNAVAILABLE", kUnavailable},
    {"SHUTTING_DOWN", kUnavailable},         {"STATE_CORRUPT", kDataLoss},
    {"SELF_CHECK_FAILED", kDataLoss},        {"WRONG_KEK", kFailedPrecondition},
    {"KEK_UNAVAILABLE", kUnavailable},       {"APPROVAL_REQUIRED", kFailedPrecondition},
    {"APPROVAL_NOT_FOUND", kNotFound},       {"APPROVAL_CLOSED", kFailedPrecondition},
    {"ISSUER_UNAVAILABLE", kUnavailable},    {"KEY_UNCONFIRMED", kFailedPrecondition},
    {"WITNESS_SHARED", kFailedPrecondition},
});
static_assert(kRows.size() == kReasonCount);

}  // namespace

std::string_view NameOf(Reason reason) { return kRows[static_cast<size_t>(reason)].name; }

absl::StatusCode CodeOf(Reason reason) { return kRows[static_cast<size_t>(reason)].code; }

std::optional<Reason> ReasonOf(const absl::Status& status) {
  const std::optional<absl::Cord> name = status.GetPayload(kReasonPayload);
  for (size_t i = 0; name.has_value() && i < kRows.size(); ++i) {
    if (kRows[i].name == *name) return static_cast<Reason>(i);
  }
  return std::nullopt;
}

std::string ReasonNameOf(const absl::Status& status) {
  const std::optional<absl::Cord> name = status.GetPayload(kReasonPayload);
  return name.has_value() ? std::string(*name) : absl::StatusCodeToString(status.code());
}

absl::Status WithReason(absl::Status status, std::string_view name) {
  status.SetPayload(kReasonPayload, absl::Cord(name));
  return status;
}

std::string_view AdviceOf(const absl::Status& status) {
  return absl::StripPrefix(status.message(), ReasonNameOf(status) + ": ");
}

void internal::CheckFailed(const char* condition, const char* file, int line) {
  static_cast<void>(std::fprintf(stderr, "%s:%d: check failed: %s\n", file, line, condition));
  std::abort();
}

}  // namespace leafkeep
