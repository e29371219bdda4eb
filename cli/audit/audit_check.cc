// leafkeep audit check

#include <algorithm>
#include <array>
#include <span>

#include "absl/strings/str_join.h"
#include "cli/audit/commands.h"
#include "cli/audit/export_signature.h"
#include "cli/audit/ledger_command.h"
#include "cli/audit/offline_audit.h"
#include "cli/audit/site_audit.h"
#include "cli/shell/console.h"
#include "cli/shell/files.h"
#include "cli/shell/json.h"

namespace leafkeep::cli {
namespace {

// Tags need a key that only the daemon has, and nothing marks the end of an export.
constexpr auto kUnchecked = std::to_array<std::string_view>(
    {"whether anyone has edited the export's callers, times or other fields",
     "whether its last entries, or whole keys, were cut off", "whether the signatures are valid"});
// A signature shows that the export is as its signer had it, which may have been filtered.
constexpr auto kUncheckedIfSigned = std::to_array<std::string_view>(
    {"whether its signer exported every key and entry", kUnchecked.back()});

class CheckCommand : public LedgerCommand {
 public:
  void Declare(Parser& parser) override {
    DeclareScope(parser);
    parser
        .Add("--export", &exports_,
             "Work offline, on this output of `audit export`. Repeat it to compare sites")
        .Shown("FILE")
        .OneAtATime();
    parser
        .Add("--signatures", &folder_,
             "The released signatures to look up in it. Keep each FILE beside its FILE.sig")
        .Shown("FOLDER");
    parser
        .Add("--public-key", &signed_by_.public_key, "Verify the export's signature with this key")
        .Shown("FILE")
        .NotFromEnvironment();
    parser
        .Add("--signature", &signed_by_.signature, "That signature. Default: the export's FILE.sig")
        .Shown("SIGNATURE")
        .NotFromEnvironment();
    parser.Add("--algorithm", &signed_by_.algorithm, "Needed if the public key does not tell it")
        .Shown("NAME")
        .NotFromEnvironment();
  }

  absl::StatusOr<Exit> Run(Session& session) override {
    std::erase(exports_, "");
    if (exports_.size() < 2 && exports_.empty() != (folder_.empty() && !is_signed())) {
      return absl::InvalidArgumentError(
          "an offline check needs both --export and --signatures, or both --export and "
          "--public-key, or an --export from each site.");
    }
    if (exports_.size() > 1 && is_signed()) {
      return absl::InvalidArgumentError("--public-key is for one --export at a time.");
    }
    if (!is_signed() && !(signed_by_.signature + signed_by_.algorithm).empty()) {
      return absl::InvalidArgumentError("--signature and --algorithm need --public-key.");
    }
    ASSIGN_OR_RETURN(Json fields, exports_.empty() ? CheckOnline(session) : CheckOffline(session));
    if (session.json()) {
      PrintJson(With(
          std::move(fields),
          {{"written_off", written_off_}, {"problems", problems_}, {"ok", problems_.empty()}}));
    } else {
      for (const std::string& loss : written_off_) Print("Written off: ", loss);
      for (const std::string& problem : problems_) Print("PROBLEM: ", problem);
      Print(problems_.empty() ? "No problems" : FormatCount(problems_.size(), "problem"), ".");
    }
    return problems_.empty() ? Exit::kDone : Exit::kFailed;
  }

 private:
  bool is_signed() const { return !signed_by_.public_key.empty(); }

  // Returns how many there are.
  absl::StatusOr<uint64_t> CheckEvents(Session& session) {
    uint64_t events = 0;
    const absl::Status status =
        ForEachPage(session, &Client::CheckEvents, v1::CheckEventsRequest(), [&](const auto& page) {
          events += page.events();
          problems_.insert(problems_.end(), page.problems().begin(), page.problems().end());
          return absl::OkStatus();
        });
    if (absl::IsDataLoss(status)) {
      problems_.emplace_back(status.message());
    } else if (absl::IsPermissionDenied(status)) {
      Note("The daemon did not check the events: you lack the right \"audit\".");
    } else {
      RETURN_IF_ERROR(status);
    }
    return events;
  }

  static absl::StatusOr<v1::CheckLedgerResponse> SumOfPages(Session& session,
                                                            const v1::CheckLedgerRequest& request) {
    v1::CheckLedgerResponse sum;
    RETURN_IF_ERROR(ForEachPage(session, &Client::CheckLedger, request, [&](const auto& page) {
      sum.set_version(page.version());
      sum.set_entries(sum.entries() + page.entries());
      sum.set_signed_leaves(sum.signed_leaves() + page.signed_leaves());
      sum.set_skipped_leaves(sum.skipped_leaves() + page.skipped_leaves());
      sum.set_pruned_leaves(sum.pruned_leaves() + page.pruned_leaves());
      sum.set_elsewhere_leaves(sum.elsewhere_leaves() + page.elsewhere_leaves());
      sum.mutable_problems()->MergeFrom(page.problems());
      sum.mutable_written_off()->MergeFrom(page.written_off());
      return absl::OkStatus();
    }));
    return sum;
  }

  // No listing of keys shows these.
  absl::Status AddLostVersions(Session& session) {
    const auto lost = session.Call(&Client::CheckLedger, v1::CheckLedgerRequest());
    const std::optional<Reason> refusal = ReasonOf(lost.status());
    if (refusal == Reason::kWitnessBehind) {
      problems_.emplace_back(lost.status().message());
    } else if (refusal == Reason::kNotAllowed) {
      Note("The daemon did not look for lost versions: you lack the right \"audit\".");
    } else {
      RETURN_IF_ERROR(lost.status());
      for (const std::string& problem : lost->problems()) {
        if (std::ranges::count(problems_, problem) == 0) problems_.push_back(problem);
      }
      for (const std::string& loss : lost->written_off()) {
        if (std::ranges::count(written_off_, loss) == 0) written_off_.push_back(loss);
      }
    }
    return absl::OkStatus();
  }

  // Only a caller who may read the keys is told.
  void NoteUnconfirmed(Session& session) const {
    ForEachKey(session, [&](const v1::Key& key) {
      for (const v1::KeyVersion& version : key.versions()) {
        if (!version.unconfirmed() || !(key_.empty() || key_ == key.name())) continue;
        Note(NameOf(version), " is unconfirmed, so it may have signed more than its ledger shows.");
      }
      return absl::OkStatus();
    }).IgnoreError();
  }

  absl::StatusOr<Json> CheckOnline(Session& session) {
    Json versions = Json::array();
    std::vector<std::string> shared;
    std::vector<std::vector<std::string>> rows = {
        {"KEY", "VERSION", "SIGNED", "SKIPPED", "PRUNED", "PROBLEMS"}};
    RETURN_IF_ERROR(
        ForEachVersion(session, [&](const std::string& key, uint32_t version) -> absl::Status {
          auto sum = SumOfPages(session, RequestFor<v1::CheckLedgerRequest>(key, version));
          if (absl::IsDataLoss(sum.status())) {  // One damaged key must not hide the others.
            const std::string damage(sum.status().message());
            sum.emplace().set_version(version);
            sum->add_problems(damage);
          }
          RETURN_IF_ERROR(sum.status());
          for (const std::string& problem : sum->problems()) {
            problems_.push_back(absl::StrCat(key, " version ", version, ": ", problem));
          }
          for (const std::string& loss : sum->written_off()) {
            written_off_.push_back(absl::StrCat(key, " version ", version, ": ", loss));
          }
          if (sum->elsewhere_leaves() > 0) {
            shared.push_back(absl::StrCat("Other sites have ",
                                          FormatCount(sum->elsewhere_leaves(), "leaf", "leaves"),
                                          " of ", key, " version ", version, "."));
          }
          versions.push_back(With(ToJson(*sum), {{"key", key}}));
          rows.push_back({key, absl::StrCat(version), FormatNumber(sum->signed_leaves()),
                          FormatNumber(sum->skipped_leaves()), FormatNumber(sum->pruned_leaves()),
                          FormatNumber(sum->problems_size())});
          return absl::OkStatus();
        }));
    if (key_.empty()) RETURN_IF_ERROR(AddLostVersions(session));
    NoteUnconfirmed(session);
    ASSIGN_OR_RETURN(const uint64_t events, CheckEvents(session));
    if (!session.json()) {
      PrintTable(rows);
      for (const std::string& line : shared) Print(line);
      Print("Checked ", FormatCount(events, "event"), ".");
    }
    return Json{{"versions", versions}, {"events", events}};
  }

  absl::StatusOr<Json> CheckOffline(Session& session) {
    Exports exports{.key = key_, .version = version_};
    for (const std::string& path : exports_) {
      ASSIGN_OR_RETURN(InputFile file, InputFile::Open(path));
      exports.files.push_back(std::move(file));
    }
    if (exports_.size() > 1) return CheckSites(session, exports);
    if (!is_signed()) return LookUpSignatures(session, exports, kUnchecked);

    const InputFile& ledger = exports.files.front();
    if (signed_by_.signature.empty()) signed_by_.signature = exports_.front() + ".sig";
    ASSIGN_OR_RETURN(const bool valid, VerifyExport(session.registry(), ledger, signed_by_));
    if (!valid) {
      problems_.push_back(absl::StrCat(signed_by_.signature, " is not a signature of ",
                                       ledger.name(), " by ", signed_by_.public_key,
                                       ". The export was changed, or another key signed it."));
    } else if (!session.json()) {
      Print("The export is as ", signed_by_.public_key, " signed it.");
    }
    Json verdict = {{"export_signature_valid", valid}};
    if (!valid || folder_.empty()) return verdict;
    ASSIGN_OR_RETURN(const Json fields, LookUpSignatures(session, exports, kUncheckedIfSigned));
    return With(fields, verdict);
  }

  absl::StatusOr<Json> CheckSites(Session& session, const Exports& exports) {
    ASSIGN_OR_RETURN(const SiteFindings sites, CompareSites(exports));
    if (!session.json()) {
      for (const std::string& range : sites.matched) Print(range);
      for (const std::string& range : sites.unreceived) Print(range);
      if (sites.matched.empty()) Print("No range links these exports.");
    }
    ASSIGN_OR_RETURN(const Json fields, LookUpSignatures(session, exports, kUnchecked));
    problems_.insert(problems_.end(), sites.problems.begin(), sites.problems.end());
    return With(fields,
                {{"matched_ranges", sites.matched}, {"unreceived_ranges", sites.unreceived}});
  }

  absl::StatusOr<Json> LookUpSignatures(Session& session, const Exports& exports,
                                        std::span<const std::string_view> unchecked) {
    ASSIGN_OR_RETURN(const OfflineFindings findings,
                     RunOfflineAudit(session.registry(), {exports, folder_}));
    problems_ = findings.problems;
    if (!session.json()) {
      Print("Looked up ", FormatCount(findings.signatures, "signature"), " in ",
            FormatCount(findings.entries, "ledger entry", "ledger entries"), ".");
      for (const auto& [version, end] : findings.ends) {
        Print("The export of ", version, " ends before leaf ", end, ".");
      }
      Print("This check cannot tell:\n- ", absl::StrJoin(unchecked, "\n- "),
            "\n`leafkeep audit check` without --export checks the ledger itself.");
    }
    if (findings.leafless > 0) {
      Note("Left out: ", FormatCount(findings.leafless, "signature"),
           " of few-time or stateless keys, which have no leaves.");
    }
    if (findings.ambiguous > 0) {
      Note("Warning: ", FormatCount(findings.ambiguous, "signature"), " could belong to several ",
           "key versions, so a repeated leaf could go unseen. Put each FILE beside its FILE.sig, ",
           "or check one version's folder with --key and --key-version.");
    }
    return Json{{"entries", findings.entries},     {"signatures", findings.signatures},
                {"ambiguous", findings.ambiguous}, {"leafless", findings.leafless},
                {"ends", findings.ends},           {"unchecked", unchecked}};
  }

  std::vector<std::string> exports_;
  std::string folder_;
  ExportSigner signed_by_;
  std::vector<std::string> problems_, written_off_;
};

}  // namespace

void AddCheckCommand(Group& audit) {
  audit.AddCommand(
      "check", std::make_unique<CheckCommand>(),
      "Check the ledger and the events in the daemon, or an export offline",
      {"leafkeep audit check", "leafkeep audit check --export ledger.jsonl --signatures releases/",
       "leafkeep audit check --export ledger.jsonl --public-key audit.pem",
       "leafkeep audit check --export main.jsonl --export recovery.jsonl"});
}

}  // namespace leafkeep::cli
