#include "cli/audit/approval_text.h"

#include <algorithm>
#include <optional>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "base/armor.h"
#include "cli/audit/report.h"
#include "cli/commands/key_text.h"
#include "cli/shell/console.h"
#include "formats/pki/signed_part.h"
#include "proto/api_limits.h"

namespace leafkeep::cli {
namespace {

constexpr size_t kHexPerLine = 64;
constexpr size_t kMostBytesInHex = 1024;

bool IsOpen(const v1::Approval& request) {
  return request.state() == v1::APPROVAL_STATE_WAITING ||
         request.state() == v1::APPROVAL_STATE_APPROVED;
}

// Each line has a mark, so that the message cannot pass for the lines above it.
void PrintQuoted(std::string_view title, std::string_view text) {
  Print("\n", title);
  for (const std::string_view line : absl::StrSplit(absl::StripSuffix(text, "\n"), '\n')) {
    Print("| ", Inert(line));
  }
}

void PrintContent(const std::string& content) {
  const std::string size = FormatCount(content.size(), "byte");
  if (const std::optional<std::string> decoded = pki::DecodeSignedPart(AsView(content))) {
    PrintQuoted(absl::StrCat("The message, ", size, ", decoded:"), *decoded);
  } else if (DecodeText(AsView(content), "").ok()) {
    PrintQuoted(absl::StrCat("The message, ", size, " of text:"), content);
  } else {
    const bool cut = content.size() > kMostBytesInHex;
    const std::string hex = ToHex(AsView(content).first(cut ? kMostBytesInHex : content.size()));
    PrintQuoted(absl::StrCat("The message, ", size, cut ? ", of which only the start is shown" : "",
                             ", in hex:"),
                absl::StrJoin(absl::StrSplit(hex, absl::ByLength(kHexPerLine)), "\n"));
  }
}

}  // namespace

std::string StateOf(const v1::Approval& request) {
  std::string state = absl::AsciiStrToLower(
      absl::StripPrefix(v1::ApprovalState_Name(request.state()), "APPROVAL_STATE_"));
  if (request.state() == v1::APPROVAL_STATE_DENIED && request.denied_by() == request.caller())
    return "withdrawn";
  if (!request.denied_by().empty()) return absl::StrCat(state, " by ", request.denied_by());
  if (!IsOpen(request)) return state;
  return absl::StrCat(state, ", ", request.approvers_size(), " of ", request.required());
}

std::string ActOf(const v1::Approval& request) {
  return absl::StrCat(request.method(), request.detail().empty() ? "" : " ", request.detail());
}

std::string KeyOf(const v1::Approval& request) {
  return request.version() == 0 ? request.key()
                                : absl::StrCat(request.key(), " version ", request.version());
}

Json JsonOf(const v1::Approval& request) {
  return With(ToJson(request), {{"digest_hex", ToHex(AsView(request.digest()))}});
}

void PrintRequest(const v1::Approval& request) {
  std::vector<Cells> rows;
  const auto add = [&](std::string_view title, const std::string& text) {
    if (!text.empty()) rows.push_back({std::string(title), Inert(text)});
  };
  add("Request", request.id());
  add("State", StateOf(request));
  add("Reason", request.reason());
  add("Call", ActOf(request));
  add("Key", absl::StrCat(KeyOf(request), ", ", request.algorithm()));
  add("Caller", request.caller());
  for (const std::string& claim : LabelTexts(request.claims())) add("Vouched by its issuer", claim);
  add("File, as the caller says", request.file_name());
  for (const std::string& label : LabelTexts(request.labels())) add("Label", label);
  add("Digest", ToHex(AsView(request.digest())));
  add("Context", ToHex(AsView(request.context())));
  add("Pre-hash", request.prehash());
  for (const std::string& approver : request.approvers()) {
    const bool checked = std::ranges::count(request.checked_by(), approver) > 0;
    add("Approved by", absl::StrCat(approver, checked ? ", who checked the file" : ""));
  }
  add("Opened", TimeText(request.create_time()));
  add("Expires", TimeText(request.expire_time()));
  PrintTable(rows);
  if (request.has_content()) {
    PrintContent(request.content());
  } else if (IsOpen(request) && !request.digest().empty()) {
    Print("\nThe message is not shown. To check it against your own copy, approve with --file.");
  }
}

absl::StatusOr<std::vector<v1::Approval>> ListRequests(Session& session,
                                                       const v1::ListApprovalsRequest& request,
                                                       const Labels& labels) {
  v1::ListApprovalsRequest paged = request;
  paged.set_page_size(kMaxPageSize);
  std::vector<v1::Approval> found;
  RETURN_IF_ERROR(ForEachPage(session, &Client::ListApprovals, paged, [&](const auto& page) {
    for (const v1::Approval& it : page.approvals()) {
      if (std::ranges::includes(Labels(it.labels().begin(), it.labels().end()), labels))
        found.push_back(it);
    }
    return absl::OkStatus();
  }));
  return found;
}

}  // namespace leafkeep::cli
