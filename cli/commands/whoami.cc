// leafkeep whoami

#include "absl/strings/str_join.h"
#include "absl/time/time.h"
#include "cli/commands/commands.h"
#include "cli/shell/console.h"
#include "cli/shell/json.h"

namespace leafkeep::cli {
namespace {

void PrintRights(const v1::WhoAmIResponse& response) {
  Print(Inert(response.caller()), "\n");
  if (response.grants().empty()) {
    return Print("The policy gives this caller no right. Ask the operator for a rule.");
  }
  std::vector<std::vector<std::string>> rows = {{"KEYS", "RIGHTS", "LEAVES A DAY"}};
  for (const v1::WhoAmIResponse::Grant& grant : response.grants()) {
    const std::string quota =
        FormatNumber(grant.leaves_per_day()) + (grant.quota_shared() ? ", shared" : "");
    rows.push_back({Inert(absl::StrJoin(grant.keys(), ", ")),
                    grant.rights().empty() ? "none" : Inert(absl::StrJoin(grant.rights(), ", ")),
                    grant.has_leaves_per_day() ? quota : "-"});
  }
  PrintTable(rows);
  if (response.approval_rules().empty()) return;
  rows = {{"KEYS", "NEED APPROVAL FOR", "APPROVALS"}};
  for (const v1::WhoAmIResponse::ApprovalRule& rule : response.approval_rules()) {
    rows.push_back({Inert(absl::StrJoin(rule.keys(), ", ")),
                    Inert(absl::StrJoin(rule.calls(), ", ")), absl::StrCat(rule.count())});
  }
  Print();
  PrintTable(rows);
}

void PrintCaller(const v1::WhoAmIResponse& response) {
  PrintRights(response);
  if (!response.has_expire_time()) return;
  const absl::Time expiry = absl::FromUnixSeconds(response.expire_time().seconds());
  Print("\nYour certificate or token expires on ",
        absl::FormatTime("%Y-%m-%d at %H:%M UTC.", expiry, absl::UTCTimeZone()));
}

class WhoAmICommand : public Command {
 public:
  void Declare(Parser& /*parser*/) override {}

  absl::StatusOr<Exit> Run(Session& session) override {
    ASSIGN_OR_RETURN(const auto response, session.Call(&Client::WhoAmI, v1::WhoAmIRequest()));
    session.json() ? Print(JsonText(response)) : PrintCaller(response);
    return Exit::kDone;
  }
};

}  // namespace

void AddWhoAmICommand(Group& program) {
  program.AddCommand("whoami", std::make_unique<WhoAmICommand>(),
                     "Show your name, as the daemon sees it, and your rights",
                     {"leafkeep whoami", "leafkeep whoami --ca ca.crt --token-file token"});
}

}  // namespace leafkeep::cli
