// leafkeep audit export

#include <optional>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "cli/audit/commands.h"
#include "cli/audit/event_text.h"
#include "cli/audit/export_signature.h"
#include "cli/audit/ledger_command.h"
#include "cli/audit/report.h"
#include "cli/audit/search_options.h"
#include "cli/commands/signature_text.h"
#include "cli/shell/json.h"

namespace leafkeep::cli {
namespace {

std::string KindOf(const v1::LedgerEntry& entry) {
  if (entry.lost()) return "lost";
  return absl::AsciiStrToLower(
      absl::StripPrefix(v1::LedgerEntryKind_Name(entry.kind()), "LEDGER_ENTRY_KIND_"));
}

const Cells kColumns = {"time", "key",    "version",   "leaf",   "span",   "kind",
                        "tag",  "caller", "approvers", "labels", "digest", "claims"};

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
          ToHex(AsView(entry.digest())),
          absl::StrJoin(LabelTexts(entry.claims()), ", ")};
}

class ExportCommand : public LedgerCommand {
 public:
  void Declare(Parser& parser) override {
    DeclareScope(parser);
    filter_.Declare(parser);
    DeclareFormat(parser, &format_);
    parser.Add("-o,--output", &path_, "Where to write the entries").Shown("FILE");
    parser
        .Add("--sign-with", &signer_,
             "Add the events, and sign it all with this key, into FILE.sig")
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
      RETURN_IF_ERROR(report.Finish());
      return key_to_sign_.has_value() ? AddEvents(session, sink) : absl::OkStatus();
    }));
    if (filter_.any()) filter_.Explain(entries);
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

  // After the entries, so that they cover the approvals of each. Those of no key concern all.
  absl::Status AddEvents(Session& session, OutputFile::Sink sink) const {
    const bool jsonl = format_ == "jsonl";
    if (!jsonl) RETURN_IF_ERROR(sink(AsView("\n")));
    Report report(format_, kEventColumns, sink);
    RETURN_IF_ERROR(ForEachEvent(session, "", [&](const v1::Event& event) {
      if (!key_.empty() && !event.key().empty() && event.key() != key_) return absl::OkStatus();
      if (jsonl) return sink(AsView(absl::StrCat(kEventLineStart, ToJson(event).dump(), "}\n")));
      return report.Add(event, [&] { return cli::CellsOf(event); });
    }));
    return report.Finish();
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

  SearchOptions filter_;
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
