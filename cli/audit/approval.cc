// leafkeep approval list, show, approve and deny

#include <algorithm>
#include <iostream>

#include "absl/strings/str_join.h"
#include "absl/time/clock.h"
#include "cli/audit/approval_text.h"
#include "cli/audit/commands.h"
#include "cli/audit/matched_requests.h"
#include "cli/audit/report.h"
#include "cli/commands/label_option.h"
#include "cli/shell/console.h"
#include "client/errors.h"
#include "formats/pki/signed_part.h"

namespace leafkeep::cli {
namespace {

constexpr absl::Duration kListingPause = absl::Seconds(1);

std::string LineOf(const google::protobuf::Map<std::string, std::string>& labels) {
  return Inert(absl::StrJoin(LabelTexts(labels), ", "));
}

absl::StatusOr<v1::Approval> GetRequest(Session& session, const std::string& id) {
  v1::GetApprovalRequest request;
  request.set_id(id);
  ASSIGN_OR_RETURN(const auto response, session.Call(&Client::GetApproval, request));
  return response.approval();
}

// Makes the call for each of `decisions`. One that fails does not stop the others.
template <typename Decision, typename Response>
absl::StatusOr<Exit> DecideEach(Session& session, Client::Method<Decision, Response> method,
                                const std::vector<Decision>& decisions, std::string_view done,
                                bool as_list) {
  Json all = Json::array();
  for (const Decision& decision : decisions) {
    const absl::StatusOr<Response> response = session.Call(method, decision);
    if (!response.ok() && (decisions.size() == 1 || client::ConnectionFailureOf(response.status())))
      return response.status();
    if (!response.ok()) {
      Note("leafkeep: approval request ", Inert(decision.id()), ": ",
           session.Explain(response.status()));
      continue;
    }
    const v1::Approval& it = response->approval();
    all.push_back(JsonOf(it));
    if (session.json()) continue;
    Print(done, " approval request ", it.id(), ", ", ActOf(it), " on ", KeyOf(it), " for ",
          it.caller(), ". It is now ", StateOf(it), ".");
  }
  if (session.json()) PrintJson(as_list ? Json{{"approvals", all}} : all[0]);
  return all.size() == decisions.size() ? Exit::kDone : Exit::kFailed;
}

class ListCommand : public Command {
 public:
  void Declare(Parser& parser) override {
    parser.Add("--key", &key_, "Default: every key").Shown("NAME").NotFromEnvironment();
    labels_.Declare(parser, "Only those with this label; repeatable").NotFromEnvironment();
    parser.AddFlag("--all", &all_, "Also list those that have ended");
    parser.AddFlag("--wait", &wait_, "First wait until one of them lacks approvals")
        .NotFromEnvironment();
  }

  absl::StatusOr<Exit> Run(Session& session) override {
    ASSIGN_OR_RETURN(const Labels labels, labels_.Parse());
    v1::ListApprovalsRequest request;
    request.set_key(key_);
    if (wait_) RETURN_IF_ERROR(AwaitOne(session, request, labels));
    request.set_include_closed(all_);
    ASSIGN_OR_RETURN(const std::vector<v1::Approval> found, ListRequests(session, request, labels));
    Json approvals = Json::array();
    std::vector<Cells> rows = {
        {"ID", "STATE", "KEY", "CALLER", "EXPIRES", "CALL", "LABELS", "FILE"}};
    for (const v1::Approval& it : found) {
      approvals.push_back(JsonOf(it));
      rows.push_back({it.id(), StateOf(it), KeyOf(it), it.caller(), TimeText(it.expire_time()),
                      it.method(), LineOf(it.labels()), Inert(it.file_name())});
    }
    if (session.json()) {
      PrintJson({{"approvals", approvals}});
    } else if (approvals.empty()) {
      Print("There is no ", all_ ? "" : "open ", "approval request that you may see.");
    } else {
      PrintTable(rows);
    }
    return Exit::kDone;
  }

 private:
  static absl::Status AwaitOne(Session& session, const v1::ListApprovalsRequest& request,
                               const Labels& labels) {
    for (bool first = true;; first = false) {
      ASSIGN_OR_RETURN(const auto found, ListRequests(session, request, labels));
      if (std::ranges::count(found, v1::APPROVAL_STATE_WAITING, &v1::Approval::state) > 0) {
        return absl::OkStatus();
      }
      if (first) session.WarnOfShortToken(absl::InfiniteDuration());
      absl::SleepFor(kListingPause);
    }
  }

  std::string key_;
  LabelOption labels_;
  bool all_ = false, wait_ = false;
};

class ShowCommand : public Command {
 public:
  void Declare(Parser& parser) override {
    parser.Add("ID", &id_, "The approval request, from `leafkeep approval list`").Required();
  }

  absl::StatusOr<Exit> Run(Session& session) override {
    ASSIGN_OR_RETURN(const v1::Approval request, GetRequest(session, id_));
    if (request.state() == v1::APPROVAL_STATE_DAMAGED) {
      return Error(Reason::kStateCorrupt, "approval request ", request.id(),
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

 private:
  std::string id_;
};

class ApproveCommand : public Command {
 public:
  void Declare(Parser& parser) override {
    parser.Add("ID", &words_, "The approval requests. With --label, these are further files")
        .Shown("ID|FILE");
    labels_
        .Declare(
            parser,
            "In place of ids: the approval requests that have this label and are for the files")
        .NotFromEnvironment();
    parser.Add("--file", &paths_, "Your own copy of what would be signed; repeatable")
        .Shown("FILE")
        .OneAtATime();
  }

  absl::StatusOr<Exit> Run(Session& session) override {
    ASSIGN_OR_RETURN(const Labels labels, labels_.Parse());
    ASSIGN_OR_RETURN(const Grants grants,
                     labels.empty() ? ByIds(session) : ByLabels(session, labels));
    return DecideEach(session, &Client::GrantApproval, grants, "Approved",
                      !labels.empty() || grants.size() > 1);
  }

 private:
  using Grants = std::vector<v1::GrantApprovalRequest>;

  static v1::GrantApprovalRequest GrantOf(const std::string& id, View digest = {}) {
    v1::GrantApprovalRequest grant;
    grant.set_id(id);
    grant.set_digest(AsText(digest));
    return grant;
  }

  static absl::Status CheckEachFileHasOne(const Matching& matching, std::string_view where) {
    if (matching.files_without_one.empty()) return absl::OkStatus();
    return Error(Reason::kChecksumMismatch, "no approval request ", where, " would sign ",
                 absl::StrJoin(matching.files_without_one, ", "),
                 ", so nothing was approved. Check your copy, and that the job has asked for it.");
  }

  absl::StatusOr<Grants> ByIds(Session& session) const {
    if (words_.empty())
      return Invalid("name the approval requests by their ids, or with --label and --file.");
    Grants grants;
    std::vector<v1::Approval> requests;
    for (const std::string& id : words_) {
      if (paths_.empty()) {
        grants.push_back(GrantOf(id));
        continue;
      }
      ASSIGN_OR_RETURN(requests.emplace_back(), GetRequest(session, id));
      if (!requests.back().digest().empty()) continue;
      return Error(Reason::kBadRequest, "approval request ", requests.back().id(), " is for ",
                   ActOf(requests.back()), ", which signs no file. Nothing was approved.");
    }
    ASSIGN_OR_RETURN(const Matching matching, MatchRequests(session.registry(), requests, paths_));
    for (const auto& [request, file, form] : matching.requests) {
      if (file.empty()) {
        return Error(Reason::kChecksumMismatch,
                     paths_.size() == 1 ? paths_[0] : "each of the files",
                     " is not what approval request ", request.id(),
                     " would sign, so nothing was approved. Check your copy, or deny it.");
      }
      if (!session.json()) Print("The message matches ", file, ": it is ", form.how, ".");
      grants.push_back(GrantOf(request.id(), form.digest));
    }
    RETURN_IF_ERROR(CheckEachFileHasOne(matching, "among these"));
    return grants;
  }

  // Whoever may ask for a signature may give any label. So only the files decide.
  absl::StatusOr<Grants> ByLabels(Session& session, const Labels& labels) const {
    if (paths_.empty()) {
      return Invalid(
          "--label needs --file, with your own copies. A label is only the caller's word.");
    }
    std::vector<std::string> paths = paths_;
    paths.insert(paths.end(), words_.begin(), words_.end());
    ASSIGN_OR_RETURN(const auto requests, ListRequests(session, {}, labels));
    ASSIGN_OR_RETURN(const Matching matching, MatchRequests(session.registry(), requests, paths));
    Grants grants;
    std::vector<Cells> rows = {
        {"FILE", "SIGNED AS", "KEY", "CALLER", "VOUCHED BY ITS ISSUER", "LABELS"}};
    for (const auto& [it, file, form] : matching.requests) {
      if (file.empty()) {
        Note("Left out, as it is for none of these files: approval request ", it.id(), " of ",
             it.caller(), " on ", KeyOf(it),
             it.file_name().empty() ? "" : ", which calls its file ", Inert(it.file_name()), ".");
        continue;
      }
      const std::string context =
          it.context().empty() ? "" : ", in the context " + ToHex(AsView(it.context()));
      rows.push_back({Inert(file), form.how + context, KeyOf(it), it.caller(), LineOf(it.claims()),
                      LineOf(it.labels())});
      grants.push_back(GrantOf(it.id(), form.digest));
    }
    RETURN_IF_ERROR(CheckEachFileHasOne(matching, "that is open under that label"));
    (session.json() ? std::cerr : std::cout) << FormatTable(rows) << std::flush;
    RETURN_IF_ERROR(
        session.Confirm(absl::StrCat("This approves ", FormatCount(grants.size(), "signature"),
                                     " of ", FormatCount(paths.size(), "file"), ".")));
    return grants;
  }

  std::vector<std::string> words_, paths_;
  LabelOption labels_;
};

class DenyCommand : public Command {
 public:
  void Declare(Parser& parser) override {
    parser.Add("ID", &ids_, "The approval requests, from `leafkeep approval list`");
    labels_.Declare(parser, "In place of ids: every open approval request with this label")
        .NotFromEnvironment();
    parser.Add("--reason", &reason_, "For the caller and the events")
        .Shown("TEXT")
        .NotFromEnvironment();
  }

  absl::StatusOr<Exit> Run(Session& session) override {
    ASSIGN_OR_RETURN(const Labels labels, labels_.Parse());
    if (ids_.empty() == labels.empty())
      return Invalid("name the approval requests either by their ids or with --label.");
    if (!labels.empty()) {
      ASSIGN_OR_RETURN(const auto requests, ListRequests(session, {}, labels));
      for (const v1::Approval& request : requests) ids_.push_back(request.id());
      if (ids_.empty()) return Invalid("no open approval request that you may see has that label.");
    }
    std::vector<v1::DenyApprovalRequest> denials(ids_.size());
    for (size_t i = 0; i < ids_.size(); ++i) {
      denials[i].set_id(ids_[i]);
      denials[i].set_reason(reason_);
    }
    return DecideEach(session, &Client::DenyApproval, denials, "Denied",
                      !labels.empty() || ids_.size() > 1);
  }

 private:
  std::vector<std::string> ids_;
  LabelOption labels_;
  std::string reason_;
};

}  // namespace

void AddApprovalCommands(Group& approval) {
  approval.AddCommand("list", std::make_unique<ListCommand>(), "List the open approval requests",
                      {"leafkeep approval list", "leafkeep approval list --wait"});
  approval.AddCommand("show", std::make_unique<ShowCommand>(),
                      "Show what an approver would agree to",
                      {"leafkeep approval show 3f9c0d6e1b2a4c58"});
  approval.AddCommand("approve", std::make_unique<ApproveCommand>(),
                      "Agree to others' approval requests",
                      {"leafkeep approval approve --label release=4.2.0 --file images/*.bin",
                       "leafkeep approval approve 3f9c0d6e1b2a4c58 --file image.bin"});
  approval.AddCommand("deny", std::make_unique<DenyCommand>(),
                      "Deny approval requests, even approved ones, or withdraw your own",
                      {"leafkeep approval deny 3f9c0d6e1b2a4c58 --reason \"wrong branch\"",
                       "leafkeep approval deny --label release=4.2.0"});
}

}  // namespace leafkeep::cli
