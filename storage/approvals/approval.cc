#include "storage/approvals/approval.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/numbers.h"

namespace leafkeep {
namespace {

// So that it cannot pass for further fields.
std::string Quoted(std::string_view text) { return absl::StrCat("\"", absl::CEscape(text), "\""); }

}  // namespace

Digest Subject::Binding() const {
  Fields fields("leafkeep subject");
  fields.Add(ref.key).Add(ref.version).Add(fingerprint).Add(algorithm).Add(method).Add(detail);
  fields.Add(digest).Add(requester);
  for (const auto& [name, value] : OwnLabels(labels)) fields.Add(name).Add(value);
  return Sha256Of({fields.bytes()});
}

absl::StatusOr<int64_t> ParseApprovalId(std::string_view text) {
  uint64_t id = 0;
  if (absl::StripAsciiWhitespace(text).size() == 16 && absl::SimpleHexAtoi(text, &id)) {
    return static_cast<int64_t>(id);
  }
  return Error(
      Reason::kBadRequest,
      "the id of an approval request has 16 hex digits. `leafkeep approval list` shows them.");
}

absl::Status NoSuchApproval(int64_t id) {
  return Error(Reason::kApprovalNotFound, "there is no approval request ", ApprovalIdText(id),
               " that you may see. `leafkeep approval list` shows those that are open.");
}

AuditEvent EventAbout(const ApprovalRequest& request, std::string_view method,
                      std::string_view caller) {
  const Subject& subject = request.subject;
  std::string detail = subject.method;
  if (!subject.detail.empty()) absl::StrAppend(&detail, " ", subject.detail);
  if (subject.kind() == Guarded::kSign) absl::StrAppend(&detail, " digest=", ToHex(subject.digest));
  if (!subject.file_name.empty()) absl::StrAppend(&detail, " file=", Quoted(subject.file_name));
  if (request.stage == ApprovalStage::kDenied) {
    if (!request.reason.empty()) absl::StrAppend(&detail, " reason=", Quoted(request.reason));
  } else if (subject.kind() == Guarded::kSign && caller != subject.requester) {
    absl::StrAppend(
        &detail, " checked=", std::ranges::count(request.checkers, caller) > 0 ? "true" : "false");
  }
  return {.method = std::string(method),
          .caller = std::string(caller),
          .ref = subject.ref,
          .detail = std::move(detail),
          .approval_id = request.id,
          .labels = subject.labels};
}

}  // namespace leafkeep
