// leafkeep key confirm

#include <optional>

#include "absl/strings/str_join.h"
#include "cli/audit/commands.h"
#include "cli/audit/evidence.h"
#include "cli/audit/report.h"
#include "cli/commands/key_text.h"
#include "cli/shell/console.h"
#include "cli/shell/json.h"

namespace leafkeep::cli {
namespace {

using Plan = v1::ConfirmKeyVersionResponse;

constexpr std::string_view kQuestions =
    R"(Leafkeep cannot tell whether the records above are the latest. After a plain restart or
an upgrade, they are. After a restore, or on a copy, they may not be. If a leaf then signs
a second time, anyone can forge this key. Waiting is safe: ask someone if you are not sure.

1. Since those records, has the key signed or handed leaves over, here or in any copy?
   If so, stop, and give --next-leaf well above the last leaf that it could have used.
   Has it been disabled, destroyed or limited since? If so, stop, and do that again first.
2. Is every other copy of this database and witness, and every earlier witness, stopped
   for good? If not, stop them first.
)";

std::string ByWhom(const std::string& caller) { return caller.empty() ? "" : " by " + caller; }

std::string LastSignatureOf(const Plan& plan) {
  if (!plan.has_last_signature()) return "none is recorded";
  const v1::LedgerEntry& entry = plan.last_signature();
  return absl::StrCat("leaf ", entry.leaf(), ", ", TimeText(entry.time()), ByWhom(entry.caller()),
                      entry.labels().empty() ? "" : ", ",
                      absl::StrJoin(LabelTexts(entry.labels()), ", "),
                      entry.tag_valid() ? "" : " (EDITED)");
}

std::string LastEventOf(const Plan& plan) {
  if (!plan.has_last_event()) return "none is recorded";
  const v1::Event& event = plan.last_event();
  return absl::StrCat(event.method(), ", ", TimeText(event.time()), ByWhom(event.caller()),
                      event.tag_valid() ? "" : " (EDITED)");
}

void Show(const Plan& plan) {
  const v1::KeyVersion& version = plan.key_version();
  std::vector<Cells> rows = {
      {"  State", version.state() == v1::KEY_STATE_ENABLED ? "enabled" : "disabled, and stays so"},
      {"  Next leaf", absl::StrCat(version.next_leaf())},
      {"  Limit", version.has_capacity() ? absl::StrCat(version.capacity()) : "none"},
      {"  Last signature", Inert(LastSignatureOf(plan))},
      {"  Last event", Inert(LastEventOf(plan))}};
  for (const std::string& range : RangesOut(version)) rows.push_back({"  Handed over", range});
  if (plan.next_leaf() > version.next_leaf()) {
    rows.push_back({"  Goes on at", absl::StrCat("leaf ", plan.next_leaf(),
                                                 ", and gives up those before it for good")});
  }
  Note(NameOf(version), " (", version.algorithm(), ")\n", FormatTable(rows));
}

// A confirmation also brings back a version whose witness alone went back.
bool Waits(const v1::KeyVersion& version) {
  return version.unconfirmed() || (version.state() != v1::KEY_STATE_GENERATION_FAILED &&
                                   version.failure().starts_with("WITNESS_BEHIND"));
}

class ConfirmCommand : public Command {
 public:
  void Declare(Parser& parser) override {
    parser.Add("NAME", &name_, "The key");
    parser.AddFlag("--all", &all_, "In place of NAME: every version that waits")
        .NotFromEnvironment();
    parser
        .Add("--key-version", &version_,
             "Default: each that waits, or with --next-leaf the primary version")
        .NotFromEnvironment();
    parser
        .Add("--next-leaf", &next_leaf_,
             "The first leaf that is surely unused; for a few-time key, how many messages it has "
             "signed. Default: as the stores have it")
        .NotFromEnvironment();
    parser.Add("--signatures", &evidence_.folder, "Refuse a leaf that these signatures have used")
        .Shown("FOLDER");
    parser
        .Add("--export", &evidence_.exports,
             "Refuse a leaf that this output of `audit export` shows as used; repeatable")
        .Shown("FILE")
        .OneAtATime();
  }

  absl::StatusOr<Exit> Run(Session& session) override {
    ASSIGN_OR_RETURN(const std::vector<v1::KeyVersion> versions, Choose(session));
    std::vector<Plan> plans;
    for (const v1::KeyVersion& version : versions) {
      const absl::StatusOr<Plan> plan = Prepare(session, version);
      if (Succeeded(session, plan.status())) plans.push_back(*plan);
      if (!plan.ok() && !ConcernsOneVersion(plan.status())) return Exit::kFailed;
    }
    if (!plans.empty()) {
      Note(kQuestions);
      RETURN_IF_ERROR(
          session.Vouch("Are you sure that the next leaf, and every later one, has never signed, "
                        "and that every other copy of the stores is stopped?"));
    }

    Json confirmed = Json::array();
    for (const Plan& plan : plans) {
      v1::ConfirmKeyVersionRequest request = RequestFor(plan.key_version());
      request.set_stamps(plan.stamps());
      const auto done = session.Call(&Client::ConfirmKeyVersion, request);
      if (!Succeeded(session, done.status())) continue;
      const v1::KeyVersion& version = done->key_version();
      confirmed.push_back(ToJson(version));
      if (session.json()) continue;
      Print("Confirmed ", NameOf(version), " at leaf ", version.next_leaf(), ": ",
            RemainingOf(version), ".");
    }
    if (session.json()) {
      PrintJson({{"confirmed", confirmed}});
    } else if (versions.empty()) {
      Print("No version waits to be confirmed.");
    }
    return failed_ ? Exit::kFailed : Exit::kDone;
  }

 private:
  absl::StatusOr<std::vector<v1::KeyVersion>> Choose(Session& session) const {
    if (name_.empty() != all_)
      return absl::InvalidArgumentError("give either a key's NAME or --all.");
    if (all_ && (next_leaf_.has_value() || version_ != 0)) {
      return absl::InvalidArgumentError(
          "--next-leaf and --key-version are for one key. Give its NAME in place of --all.");
    }
    std::vector<v1::KeyVersion> waiting;
    const auto add_waiting = [&](const v1::Key& key) {
      std::ranges::copy_if(key.versions(), std::back_inserter(waiting), Waits);
      return absl::OkStatus();
    };
    if (all_) {
      RETURN_IF_ERROR(ForEachKey(session, add_waiting));
      return waiting;
    }
    ASSIGN_OR_RETURN(const v1::Key key, GetKey(session, name_));
    RETURN_IF_ERROR(add_waiting(key));
    if (version_ == 0 && !next_leaf_.has_value()) return waiting;

    ASSIGN_OR_RETURN(const v1::KeyVersion one, FindVersion(key, version_));
    if (version_ == 0 && !Waits(one) && !waiting.empty()) {
      return absl::InvalidArgumentError(
          absl::StrCat("the primary version does not wait, but ", NameOf(waiting.front()),
                       " does. Say with --key-version which one --next-leaf is for."));
    }
    if (!Waits(one) && one.next_leaf() >= next_leaf_.value_or(0))
      return std::vector<v1::KeyVersion>();
    return std::vector{one};
  }

  v1::ConfirmKeyVersionRequest RequestFor(const v1::KeyVersion& version) const {
    v1::ConfirmKeyVersionRequest request;
    request.set_key(version.key());
    request.set_version(version.version());
    if (next_leaf_.has_value()) request.set_next_leaf(*next_leaf_);
    return request;
  }

  absl::StatusOr<Plan> Prepare(Session& session, const v1::KeyVersion& version) const {
    v1::ConfirmKeyVersionRequest request = RequestFor(version);
    request.set_validate_only(true);
    ASSIGN_OR_RETURN(Plan plan, session.Call(&Client::ConfirmKeyVersion, request));
    RETURN_IF_ERROR(evidence_.CheckUnused(session, version, plan.next_leaf()));
    Show(plan);
    return plan;
  }

  // Evidence that one key has got further casts doubt on all, since they share their stores.
  static bool ConcernsOneVersion(const absl::Status& error) {
    const std::optional<Reason> reason = ReasonOf(error);
    return reason == Reason::kWitnessBehind || reason == Reason::kNotAllowed ||
           reason == Reason::kStateCorrupt;
  }

  // One version that cannot be confirmed must not keep the others stopped.
  bool Succeeded(const Session& session, const absl::Status& status) {
    if (!status.ok()) Note("leafkeep: ", session.Explain(status));
    failed_ |= !status.ok();
    return status.ok();
  }

  std::string name_;
  bool all_ = false;
  uint32_t version_ = 0;
  std::optional<uint64_t> next_leaf_;
  Evidence evidence_;
  bool failed_ = false;
};

}  // namespace

void AddConfirmCommand(Group& key) {
  key.AddCommand("confirm", std::make_unique<ConfirmCommand>(),
                 "Let a key sign again after both stores were restarted, restored or copied",
                 {"leafkeep key confirm --all",
                  "leafkeep key confirm firmware --next-leaf 5000 --signatures releases/"});
}

}  // namespace leafkeep::cli
