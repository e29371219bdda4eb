// leafkeep audit export

#include <optional>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "cli/audit/commands.h"
#include "cli/audit/export_signature.h"
#include "cli/audit/file_forms.h"
#include "cli/audit/ledger_command.h"
#include "cli/audit/report.h"
#include "cli/commands/label_option.h"
#include "cli/commands/signature_text.h"
#include "cli/shell/json.h"
#include "formats/pki/fields.h"

namespace leafkeep::cli {
namespace {

std::string KindOf(const v1::LedgerEntry& entry) {
  if (entry.lost()) return "lost";
  return absl::AsciiStrToLower(
      absl::StripPrefix(v1::LedgerEntryKind_Name(entry.kind()), "LEDGER_ENTRY_KIND_"));
}

const Cells kColumns = {"time", "key",    "version",   "leaf",   "span",  "kind",
                        "tag",  "caller", "approvers", "labels", "digest"};

Cells CellsOf(const v1::LedgerEntry& entry) {
  return {TimeText(entry.time()),
          entry.key(),
          absl::StrCat(entry.version()),
          absl::StrCat(entry.leaf()),
          absl::StrCat(entry.span()),
          KindOf(entry),
          entry.tag_valid() ? "good" : "BAD",
          entry.caller(),
          absl::StrJoin(entry.approvers(), ", "),
          absl::StrJoin(LabelTexts(entry.labels()), ", "),
          ToHex(AsView(entry.digest()))};
}

// The options that narrow an export. None reads the environment, where `sign` may have its own.
class FilterOptions {
 public:
  void Declare(Parser& parser) {
    const auto add = [&](const char* name, std::string* value, const char* shown,
                         const char* help) {
      parser.Add(name, value, help).Shown(shown).NotFromEnvironment();
    };
    add("--since", &since_, "TIME", "From this time, or the start of this day in UTC");
    add("--until", &until_, "TIME", "Before this time, or to the end of this day in UTC");
    add("--caller", &caller_, "NAME", "What this caller asked for");
    add("--request-id", &request_id_, "ID", "That caller's request with this id");
    labels_.Declare(parser, "What has this label; repeatable").NotFromEnvironment();
    add("--file", &path_, "FILE", "The signatures of this file");
    add("--context", &context_, "HEX", "For --file: the context that it was signed with");
    add("--prehash", &prehash_, "HASH", "For --file: its pre-hash, unless that is a SHA-2");
  }

  absl::Status Read() {
    if (!request_id_.empty() && caller_.empty()) {
      return absl::InvalidArgumentError(
          "--request-id needs --caller, since each has ids of its own.");
    }
    filter_.set_caller(caller_);
    filter_.set_request_id(request_id_);
    ASSIGN_OR_RETURN(const Labels labels, labels_.Parse());
    filter_.mutable_labels()->insert(labels.begin(), labels.end());
    RETURN_IF_ERROR(ReadTimes());
    if (path_.empty() && !(context_ + prehash_).empty()) {
      return absl::InvalidArgumentError("--context and --prehash need --file.");
    }
    if (!FromHex(context_)) {
      return absl::InvalidArgumentError("--context takes pairs of hex digits, such as 6677.");
    }
    if (path_.empty()) return absl::OkStatus();
    ASSIGN_OR_RETURN(file_, FileForms::Open(path_));
    return absl::OkStatus();
  }

  bool any() const { return file_.has_value() || filter_.ByteSizeLong() > 0; }
  bool Replaces(const OutputFile& output) const { return !path_.empty() && output.Replaces(path_); }

  // Returns false if no entry of the request's version can match.
  absl::StatusOr<bool> Narrow(Session& session, v1::ListLedgerEntriesRequest& request) {
    v1::LedgerFilter filter = filter_;
    if (file_.has_value()) {
      // The digests depend on the algorithm, which any entry tells.
      v1::ListLedgerEntriesRequest first = request;
      first.set_page_size(1);
      ASSIGN_OR_RETURN(const auto page, session.Call(&Client::ListLedgerEntries, first));
      if (page.entries().empty()) return false;
      ASSIGN_OR_RETURN(const Algorithm* algorithm,
                       session.registry().Find(page.entries(0).algorithm()));
      ASSIGN_OR_RETURN(const auto forms, file_->With(*algorithm, *FromHex(context_), prehash_));
      if (forms.empty()) return false;
      for (const Form& form : forms) filter.add_digests(AsText(form.digest));
    }
    if (any()) *request.mutable_filter() = std::move(filter);
    return true;
  }

 private:
  absl::Status ReadTimes() {
    absl::Time since = absl::InfinitePast();
    absl::Time until = absl::InfiniteFuture();
    const auto fill = [](absl::Time time, google::protobuf::Timestamp& message) {
      message.set_seconds(absl::ToUnixSeconds(time));
      message.set_nanos(static_cast<int32_t>(absl::ToTimespec(time).tv_nsec));
    };
    if (!since_.empty()) {
      ASSIGN_OR_RETURN(since, pki::ParseExactTime(since_, absl::ZeroDuration(), "--since"));
      fill(since, *filter_.mutable_since());
    }
    if (!until_.empty()) {
      ASSIGN_OR_RETURN(
          until, pki::ParseExactTime(until_, absl::Hours(24) - absl::Nanoseconds(1), "--until"));
      fill(until, *filter_.mutable_until());
    }
    if (since < until) return absl::OkStatus();
    return absl::InvalidArgumentError("--since must be before --until.");
  }

  std::string since_, until_, caller_, request_id_, path_, context_, prehash_;
  LabelOption labels_;
  v1::LedgerFilter filter_;
  std::optional<FileForms> file_;
};

class ExportCommand : public LedgerCommand {
 public:
  void Declare(Parser& parser) override {
    DeclareScope(parser);
    filter_.Declare(parser);
    DeclareFormat(parser, &format_);
    parser.Add("-o,--output", &path_, "Where to write the entries").Shown("FILE");
    parser.Add("--sign-with", &signer_, "Sign the export with this key, into FILE.sig")
        .Shown("KEY");
  }

  absl::StatusOr<Exit> Run(Session& session) override {
    RETURN_IF_ERROR(filter_.Read());
    ASSIGN_OR_RETURN(const OutputFile output, OutputFile::Prepare(path_));
    if (filter_.Replaces(output)) {
      return absl::InvalidArgumentError(
          "the export would replace the file of --file. Choose another -o.");
    }
    if (!signer_.empty()) RETURN_IF_ERROR(PrepareToSign(session, output));

    uint64_t entries = 0;
    RETURN_IF_ERROR(output.WritePieces([&](OutputFile::Sink sink) {
      Report report(format_, kColumns, sink);
      RETURN_IF_ERROR(ForEachVersion(session, [&](const std::string& key, uint32_t version) {
        return AddEntries(session, RequestFor<v1::ListLedgerEntriesRequest>(key, version), report);
      }));
      entries = report.records();
      return report.Finish();
    }));
    if (entries == 0 && filter_.any()) {
      Note("No entry matches. An entry that was edited cannot be searched; `leafkeep audit check` ",
           "tells whether there is one.");
    }
    if (filter_.any()) NoteWhatWasNotSearched(session);
    if (output.is_stdout()) return Exit::kDone;

    Json result = {{"entries", entries}, {"output", path_}};
    if (!session.json())
      Print("Wrote ", FormatCount(entries, "entry", "entries"), " to ", path_, ".");
    if (key_to_sign_.has_value()) {
      ASSIGN_OR_RETURN(result["signature"], Sign(session));
    }
    if (session.json()) PrintJson(result);
    return Exit::kDone;
  }

 private:
  absl::Status AddEntries(Session& session, v1::ListLedgerEntriesRequest request, Report& report) {
    ASSIGN_OR_RETURN(const bool may_match, filter_.Narrow(session, request));
    if (!may_match) return absl::OkStatus();
    return ForEachPage(session, &Client::ListLedgerEntries, request, [&](const auto& page) {
      for (const v1::LedgerEntry& entry : page.unrecorded()) {
        unsearched_.push_back(absl::StrCat(
            entry.key(), " version ", entry.version(), ": leaves ", entry.leaf(), " to ",
            entry.leaf() + entry.span() - 1,
            entry.lost() ? " have no record, and may have signed: the database went back"
                         : " were pruned, so only an earlier export has their record"));
      }
      for (const auto* entries : {&page.received(), &page.entries()}) {
        for (const v1::LedgerEntry& entry : *entries) {
          RETURN_IF_ERROR(report.Add(entry, [&] { return CellsOf(entry); }));
        }
      }
      return absl::OkStatus();
    });
  }

  // A version that is lost whole has no ledger to say so.
  void NoteWhatWasNotSearched(Session& session) {
    const v1::CheckLedgerResponse lost =
        session.Call(&Client::CheckLedger, v1::CheckLedgerRequest())
            .value_or(v1::CheckLedgerResponse());
    for (const auto* losses : {&lost.problems(), &lost.written_off()}) {
      for (const std::string& loss : *losses) {
        if (key_.empty() || loss.starts_with(key_ + " ")) unsearched_.push_back(loss);
      }
    }
    for (const std::string& leaves : unsearched_) Note("Not searched: ", leaves, ".");
  }

  absl::Status PrepareToSign(Session& session, const OutputFile& output) {
    if (output.target().empty()) {
      return absl::InvalidArgumentError("--sign-with needs -o FILE, a regular file.");
    }
    ASSIGN_OR_RETURN(key_to_sign_, session.OpenKey(signer_, 0));
    ASSIGN_OR_RETURN(
        signature_file_,
        OutputFile::Prepare(path_ + ".sig", key_to_sign_->algorithm().info().signature_size));
    return absl::OkStatus();
  }

  // The export stays if this fails, and `leafkeep sign` can then sign those very bytes.
  absl::StatusOr<Json> Sign(const Session& session) const {
    ASSIGN_OR_RETURN(const InputFile file, InputFile::Open(path_));
    const absl::StatusOr<client::Signature> signature = SignExport(*key_to_sign_, file);
    if (!signature.ok()) {
      Note(
          "The export is not signed. A new one may differ, so sign this one with `leafkeep sign "
          "--key ",
          signer_, " ", path_, "`.");
      return signature.status();
    }
    RETURN_IF_ERROR(signature_file_->Write(signature->bytes));
    if (!session.json()) {
      Print("Signed it into ", signature_file_->name(), ": ", Describe(*key_to_sign_, *signature),
            ".");
    }
    return With(ToJson(*key_to_sign_, *signature), {{"output", signature_file_->name()}});
  }

  FilterOptions filter_;
  std::vector<std::string> unsearched_;
  std::string format_ = "jsonl", path_ = "-", signer_;
  std::optional<RemoteKey> key_to_sign_;
  std::optional<OutputFile> signature_file_;
};

}  // namespace

void AddExportCommand(Group& audit) {
  audit.AddCommand("export", std::make_unique<ExportCommand>(), "Write the ledger, or search it",
                   {"leafkeep audit export -o ledger.jsonl --sign-with audit",
                    "leafkeep audit export --key firmware --label release=4.2.0 --format table",
                    "leafkeep audit export --file image.bin",
                    "leafkeep audit export --since 2030-01-01 --until 2030-03-31 --format csv"});
}

}  // namespace leafkeep::cli
