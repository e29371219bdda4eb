// leafkeep approval list, show, approve and deny

#include <algorithm>
#include <optional>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "base/armor.h"
#include "cli/audit/commands.h"
#include "cli/audit/file_forms.h"
#include "cli/audit/report.h"
#include "cli/commands/key_text.h"
#include "cli/shell/console.h"
#include "cli/shell/json.h"
#include "formats/pki/signed_part.h"

namespace leafkeep::cli {
namespace {

constexpr size_t kHexPerLine = 64;
constexpr size_t kMostBytesInHex = 1024;

bool IsOpen(const v1::Approval& request) {
  return request.state() == v1::APPROVAL_STATE_WAITING ||
         request.state() == v1::APPROVAL_STATE_APPROVED;
}

// Such as "waiting, 1 of 2".
std::string StateOf(const v1::Approval& request) {
  std::string state = absl::AsciiStrToLower(
      absl::StripPrefix(v1::ApprovalState_Name(request.state()), "APPROVAL_STATE_"));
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

void PrintRequest(const v1::Approval& request) {
  std::vector<Cells> rows;
  const auto add = [&](std::string_view title, const std::string& text) {
    if (!text.empty()) rows.push_back({std::string(title), Inert(text)});
  };
  add("Request", request.id());
  add("State", StateOf(request));
  add("Call", ActOf(request));
  add("Key", absl::StrCat(KeyOf(request), ", ", request.algorithm()));
  add("Caller", request.caller());
  for (const std::string& label : LabelTexts(request.labels())) add("Label", label);
  add("Digest", ToHex(AsView(request.digest())));
  add("Context", ToHex(AsView(request.context())));
  add("Pre-hash", request.prehash());
  for (const std::string& approver : request.approvers()) add("Approved by", approver);
  add("Opened", TimeText(request.create_time()));
  add("Expires", TimeText(request.expire_time()));
  PrintTable(rows);
  if (request.has_content()) {
    PrintContent(request.content());
  } else if (IsOpen(request) && !request.digest().empty()) {
    Print("\nThe message is not shown. To check it against your own copy, approve with --file.");
  }
}

class ListCommand : public Command {
 public:
  void Declare(Parser& parser) override {
    parser.Add("--key", &key_, "Default: every key").Shown("NAME").NotFromEnvironment();
    parser.AddFlag("--all", &all_, "Also list those that have ended");
  }

  absl::StatusOr<Exit> Run(Session& session) override {
    v1::ListApprovalsRequest request;
    request.set_key(key_);
    request.set_include_closed(all_);
    Json approvals = Json::array();
    std::vector<Cells> rows = {{"ID", "STATE", "KEY", "CALLER", "EXPIRES", "CALL", "LABELS"}};
    RETURN_IF_ERROR(ForEachPage(session, &Client::ListApprovals, request, [&](const auto& page) {
      for (const v1::Approval& it : page.approvals()) {
        approvals.push_back(JsonOf(it));
        rows.push_back({it.id(), StateOf(it), KeyOf(it), it.caller(), TimeText(it.expire_time()),
                        it.method(), Inert(absl::StrJoin(LabelTexts(it.labels()), ", "))});
      }
      return absl::OkStatus();
    }));
    if (session.json()) {
      PrintJson({{"approvals", approvals}});
    } else if (approvals.empty()) {
      Print("There is no ", all_ ? "" : "open ", "request that you may see.");
    } else {
      PrintTable(rows);
    }
    return Exit::kDone;
  }

 private:
  std::string key_;
  bool all_ = false;
};

// A command on one request.
class RequestCommand : public Command {
 public:
  void Declare(Parser& parser) override {
    parser.Add("ID", &id_, "The request, from `leafkeep approval list`").Required();
  }

 protected:
  template <typename Request, typename Response>
  absl::StatusOr<v1::Approval> Call(Session& session, Client::Method<Request, Response> method,
                                    Request request = {}) const {
    request.set_id(id_);
    ASSIGN_OR_RETURN(const Response response, session.Call(method, request));
    return response.approval();
  }

  static Exit Tell(const Session& session, std::string_view done, const v1::Approval& request) {
    if (session.json()) {
      PrintJson(JsonOf(request));
    } else {
      Print(done, " request ", request.id(), ", ", ActOf(request), " on ", KeyOf(request), " for ",
            request.caller(), ". It is now ", StateOf(request), ".");
    }
    return Exit::kDone;
  }

 private:
  std::string id_;
};

class ShowCommand : public RequestCommand {
 public:
  absl::StatusOr<Exit> Run(Session& session) override {
    ASSIGN_OR_RETURN(const v1::Approval request, Call(session, &Client::GetApproval));
    if (request.state() == v1::APPROVAL_STATE_DAMAGED) {
      return Error(Reason::kStateCorrupt, "request ", request.id(),
                   " was damaged or edited in the database. Do not approve it; tell the operator.");
    }
    if (!session.json()) {
      PrintRequest(request);
      return Exit::kDone;
    }
    Json json = JsonOf(request);
    if (const auto decoded = pki::DecodeSignedPart(AsView(request.content())))
      json["decoded"] = *decoded;
    PrintJson(json);
    return Exit::kDone;
  }
};

class ApproveCommand : public RequestCommand {
 public:
  void Declare(Parser& parser) override {
    RequestCommand::Declare(parser);
    parser.Add("--file", &path_, "Refuse unless this is what would be signed").Shown("FILE");
  }

  absl::StatusOr<Exit> Run(Session& session) override {
    v1::GrantApprovalRequest grant;
    if (!path_.empty()) {
      ASSIGN_OR_RETURN(const Form form, FormOfFile(session));
      if (!session.json()) Print("The message matches ", path_, ": it is ", form.how, ".");
      grant.set_digest(AsText(form.digest));
    }
    ASSIGN_OR_RETURN(const v1::Approval request, Call(session, &Client::GrantApproval, grant));
    return Tell(session, "Approved", request);
  }

 private:
  absl::StatusOr<Form> FormOfFile(Session& session) const {
    ASSIGN_OR_RETURN(FileForms file, FileForms::Open(path_));
    ASSIGN_OR_RETURN(const v1::Approval request, Call(session, &Client::GetApproval));
    if (request.digest().empty()) {
      return Error(Reason::kBadRequest, "request ", request.id(), " is for ", ActOf(request),
                   ", which signs no file. It was not approved.");
    }
    ASSIGN_OR_RETURN(const Algorithm* algorithm, session.registry().Find(request.algorithm()));
    ASSIGN_OR_RETURN(const std::vector<Form> forms,
                     file.With(*algorithm, AsView(request.context()), request.prehash()));
    const auto form = std::ranges::find(forms, ToBytes(AsView(request.digest())), &Form::digest);
    if (form != forms.end()) return *form;
    return Error(Reason::kChecksumMismatch, file.name(), " is not what request ", request.id(),
                 " would sign, so that was not approved. Check your copy, or deny the request.");
  }

  std::string path_;
};

class DenyCommand : public RequestCommand {
 public:
  absl::StatusOr<Exit> Run(Session& session) override {
    ASSIGN_OR_RETURN(const v1::Approval request, Call(session, &Client::DenyApproval));
    return Tell(session, "Denied", request);
  }
};

}  // namespace

void AddApprovalCommands(Group& approval) {
  approval.AddCommand("list", std::make_unique<ListCommand>(), "List the open requests",
                      {"leafkeep approval list"});
  approval.AddCommand("show", std::make_unique<ShowCommand>(),
                      "Show what an approver would agree to",
                      {"leafkeep approval show 3f9c0d6e1b2a4c58"});
  approval.AddCommand("approve", std::make_unique<ApproveCommand>(), "Agree to another's request",
                      {"leafkeep approval approve 3f9c0d6e1b2a4c58 --file image.bin"});
  approval.AddCommand("deny", std::make_unique<DenyCommand>(),
                      "End a request, whoever has approved it",
                      {"leafkeep approval deny 3f9c0d6e1b2a4c58"});
}

}  // namespace leafkeep::cli
