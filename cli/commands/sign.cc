// leafkeep sign

#include <filesystem>
#include <set>
#include <utility>

#include "cli/commands/commands.h"
#include "cli/commands/envelope.h"
#include "cli/commands/file_source.h"
#include "cli/commands/label_option.h"
#include "cli/commands/message_options.h"
#include "cli/commands/signature_text.h"
#include "cli/shell/console.h"
#include "client/errors.h"
#include "client/remote_key.h"
#include "companions/ecdsa.h"
#include "formats/signature.h"
#include "proto/api_limits.h"

namespace leafkeep::cli {
namespace {

namespace fs = std::filesystem;
using client::Signature;

absl::Status CheckFitsWhole(const AlgorithmInfo& info, uint64_t size) {
  if (size <= kMaxMessageSize || info.family->usage != Usage::kStateless ||
      companions::IsEcdsa(info))
    return absl::OkStatus();
  const bool has_prehash = info.family->framing == Framing::kContextOrPrehash;
  return Error(Reason::kBadRequest, info.name, " signs a file of at most 4 MiB whole. Add ",
               has_prehash ? "--prehash sha512" : "--digest sha512", ", also when verifying.");
}

// One file on its way to a signature.
struct Job {
  size_t index;
  std::string path;
  OutputFile output;
  client::SignOptions options;
  std::string description;
  Json fields;
  // A file among several is opened again later, so that neither memory nor the number of open
  // files grows with the list.
  std::optional<Message> message;
  std::optional<Bytes> digest;
  bool streamed = false;
};

class SignCommand : public Command {
 public:
  void Declare(Parser& parser) override {
    parser.Add("FILE", &paths_, "What to sign. Each file spends a leaf").Required();
    parser.Add("--key", &key_name_, "The key to sign with").Shown("NAME").Required();
    parser.Add("--key-version", &version_, "Default: the primary version");
    parser.Add("-o,--output", &output_, "Default: FILE.sig, or standard output for - or a pipe")
        .Shown("SIGNATURE");
    parser.Add("--suffix", &suffix_, "In place of .sig, as when two keys sign the same files")
        .Shown("TEXT");
    parser.Add("--request-id", &request_id_, "Makes it free to run the same command again")
        .Shown("ID");
    label_option_.Declare(parser);
    message_options_.DeclareAll(parser);
    parser
        .Add("--signature-format", &format_,
             "For one LMS tree, lms or hss. For ECDSA, fixed in place of DER")
        .Shown("FORMAT")
        .OneOf({formats::kSignatureFormats.begin(), formats::kSignatureFormats.end()});
    parser.AddFlag("--cms", &cms_, "Make a CMS signature, by default FILE.p7s");
    parser.Add("--signer-cert", &signer_cert_, "For --cms: the key's certificate, then any chain")
        .Shown("FILE");
    parser.AddFlag("--cose", &cose_, "Make a COSE_Sign1 signature, by default FILE.cose");
    parser.AddRivals("--cms", "--cose");
    parser.AddFlag("--attached", &attached_,
                   "Put the file inside its CMS (FILE.p7m) or COSE signature");
  }

  absl::StatusOr<Exit> Run(Session& session) override {
    json_ = session.json();
    ASSIGN_OR_RETURN(labels_, label_option_.Parse());
    if (cms_ || cose_ || attached_ || !signer_cert_.empty()) return RunEnvelope(session);
    RETURN_IF_ERROR(CheckPaths());
    ASSIGN_OR_RETURN(key_, session.OpenKey(key_name_, version_));
    ASSIGN_OR_RETURN(const Bytes blank, Encode(Bytes(key_->algorithm().info().signature_size)));
    file_size_ = blank.size();
    if (several()) key_ = key_->WithoutWaiting();
    std::vector<Job> jobs;
    for (size_t i = 0; i < paths_.size(); ++i) {
      ASSIGN_OR_RETURN(Job job, Plan(i));
      jobs.push_back(std::move(job));
    }

    if (several()) RETURN_IF_ERROR(CheckRoom(jobs));

    // Leaves are spent from here on.
    if (several()) return SignSeveral(session, std::move(jobs));
    ASSIGN_OR_RETURN(const Json json, Deliver(jobs[0], SignAlone(jobs[0])));
    if (json_) PrintJson(json);
    return Exit::kDone;
  }

 private:
  bool several() const { return paths_.size() > 1; }

  absl::StatusOr<Bytes> Encode(View signature) const {
    return formats::WriteSignature(key_->algorithm(), signature, format_);
  }

  static absl::Status CheckRoom(const std::vector<Job>& jobs) {
    std::vector<const OutputFile*> outputs;
    outputs.reserve(jobs.size());
    for (const Job& job : jobs) outputs.push_back(&job.output);
    return OutputFile::CheckRoomForAll(outputs);
  }

  std::string OutputFor(const std::string& path, const char* suffix) const {
    if (!output_.empty()) return output_;
    std::error_code ignored;
    return path == "-" || path == "/dev/stdin" || fs::is_other(path, ignored)
               ? "-"
               : path + (suffix_.empty() ? suffix : suffix_);
  }

  absl::StatusOr<Exit> RunEnvelope(Session& session) const {
    if (cms_ == signer_cert_.empty()) {
      return absl::InvalidArgumentError("--cms and --signer-cert need each other.");
    }
    if (cms_ == cose_) return absl::InvalidArgumentError("give one of --cms and --cose.");
    if (several() || message_options_.any() || format_ != "raw") {
      return absl::InvalidArgumentError(absl::StrCat(
          cms_ ? "--cms" : "--cose",
          " takes one file, and no --digest, --prehash, --context or --signature-format."));
    }
    ASSIGN_OR_RETURN(const RemoteKey key, session.OpenKey(key_name_, version_));
    const std::string& path = paths_[0];
    const std::string output = OutputFor(path, cose_ ? ".cose" : attached_ ? ".p7m" : ".p7s");
    return SignEnvelope(session, key, {path, signer_cert_, attached_},
                        {output,
                         /*binary=*/true,
                         {path, signer_cert_},
                         request_id_,
                         labels_,
                         NameForApprovers(path)});
  }

  absl::Status CheckPaths() {
    if (!several()) return absl::OkStatus();
    if (!output_.empty()) {
      return absl::InvalidArgumentError("-o names one signature. Several files go to FILE.sig.");
    }
    for (const std::string& path : paths_) {
      std::error_code error;
      if (path == "-" || fs::is_other(path, error)) {
        return absl::InvalidArgumentError(
            absl::StrCat("'", path, "' is not a regular file. Sign it by itself."));
      }
      const fs::path canonical = fs::canonical(path, error);
      if (!error && !inputs_.insert(canonical).second) {
        return absl::InvalidArgumentError(absl::StrCat(path, " is named twice."));
      }
    }
    return absl::OkStatus();
  }

  absl::StatusOr<OutputFile> PrepareOutput(const std::string& path) const {
    const std::string name = OutputFor(path, ".sig");
    ASSIGN_OR_RETURN(OutputFile output, OutputFile::Prepare(name, file_size_));
    if (output.Replaces(path) || inputs_.contains(output.target())) {
      return absl::InvalidArgumentError(absl::StrCat("the signature of ", path, " would replace ",
                                                     name, ", which is a file to be signed."));
    }
    if (output.is_terminal() && !json_) {
      return absl::InvalidArgumentError("a signature is binary. Add -o FILE, or --json.");
    }
    return output;
  }

  // Does everything for one file that can fail without the daemon's help.
  absl::StatusOr<Job> Plan(size_t index) const {
    const std::string& path = paths_[index];
    ASSIGN_OR_RETURN(Message message, message_options_.Open(path));
    message.FitTo(key_->algorithm().info());
    ASSIGN_OR_RETURN(OutputFile output, PrepareOutput(path));
    Job job{index,
            path,
            std::move(output),
            {request_id_, message.context, message.prehash, labels_},
            message.Describe(),
            message.ToJson()};
    job.options.file_name = NameForApprovers(path);
    if (several() && !request_id_.empty()) absl::StrAppend(&job.options.request_id, "/", index + 1);
    RETURN_IF_ERROR(CheckFitsWhole(key_->algorithm().info(), message.size()));
    RETURN_IF_ERROR(key_->Check(message.size(), job.options));
    job.digest = message.digest;
    job.streamed = message.size() > kMaxMessageSize;
    if (!several()) job.message = std::move(message);
    return job;
  }

  absl::StatusOr<Message> Reopen(Job& job) const {
    if (job.message) return *std::exchange(job.message, std::nullopt);
    ASSIGN_OR_RETURN(Message message, message_options_.Open(job.path));
    job.description = message.Describe();
    return message;
  }

  absl::StatusOr<Signature> SignAlone(Job& job) const {
    if (job.digest) return key_->Sign(*job.digest, job.options);
    ASSIGN_OR_RETURN(const Message message, Reopen(job));
    return key_->Sign(FileSource(message.file), job.options);
  }

  absl::StatusOr<Bytes> ReadAgain(Job& job) const {
    if (job.digest) return *job.digest;
    ASSIGN_OR_RETURN(const Message message, Reopen(job));
    return message.ReadAll();
  }

  // Signs the jobs at the front, as many as fill a batch.
  std::vector<absl::StatusOr<Signature>> SignNext(std::span<Job> jobs) const {
    if (jobs[0].streamed) return {SignAlone(jobs[0])};
    std::vector<client::SignItem> items;
    size_t bytes = 0;
    for (Job& job : jobs) {
      if (job.streamed || items.size() == kMaxBatchItems || bytes >= kMaxMessageSize) break;
      absl::StatusOr<Bytes> message = ReadAgain(job);
      if (!message.ok() && items.empty()) return {message.status()};
      if (!message.ok()) break;
      bytes += message->size();
      items.push_back({*std::move(message), job.options});
    }
    return key_->SignAll(items);
  }

  void SignEach(std::span<Job> jobs, const auto& take) const {
    while (!jobs.empty()) {
      for (const absl::StatusOr<Signature>& signature : SignNext(jobs)) {
        take(jobs.front(), signature);
        jobs = jobs.subspan(1);
      }
    }
  }

  // Every file is asked for before any is waited for, so that approvers see the whole release.
  Exit SignSeveral(const Session& session, std::vector<Job> jobs) const {
    std::vector<Json> results(jobs.size());
    size_t failures = 0;
    const auto settle = [&](const Job& job, const absl::StatusOr<Signature>& signature) {
      absl::StatusOr<Json> json = Deliver(job, signature);
      if (!json.ok()) {
        const std::string error = session.Explain(json.status());
        Note("leafkeep: ", job.path, ": ", error);
        json = Json{{"file", job.path}, {"error", error}};
        ++failures;
      }
      results[job.index] = *std::move(json);
    };

    std::vector<Job> held;
    std::vector<absl::Status> refusals;
    SignEach(jobs, [&](Job& job, const absl::StatusOr<Signature>& signature) {
      if (ApprovalIdOf(signature.status()).empty()) return settle(job, signature);
      held.push_back(std::move(job));
      refusals.push_back(signature.status());
    });
    jobs.clear();
    refusals = key_->AwaitApprovals(std::move(refusals));
    for (size_t i = 0; i < held.size(); ++i) {
      refusals[i].ok() ? jobs.push_back(std::move(held[i])) : settle(held[i], refusals[i]);
    }
    SignEach(jobs, settle);

    if (json_) PrintJson({{"results", results}});
    if (failures == 0) return Exit::kDone;
    Note("leafkeep: ", failures, " of ", paths_.size(), " files were not signed.");
    return Exit::kFailed;
  }

  // Writes the signature and says so. Returns what --json shows for it.
  absl::StatusOr<Json> Deliver(const Job& job, const absl::StatusOr<Signature>& signature) const {
    RETURN_IF_ERROR(signature.status());
    client::Signature written = *signature;
    ASSIGN_OR_RETURN(written.bytes, Encode(signature->bytes));
    if (!(json_ && job.output.is_stdout())) {  // The JSON carries the signature too.
      if (const absl::Status status = job.output.Write(written.bytes); !status.ok()) {
        return client::WithUnsettled(status, {key_->version(), signature->request_id});
      }
    }
    if (json_)
      return With(With(ToJson(*key_, written), job.fields), {{"output", job.output.name()}});
    (job.output.is_stdout() ? NoteLine : PrintLine)(absl::StrCat("Signed ", job.description,
                                                                 " into ", job.output.name(), ": ",
                                                                 Describe(*key_, *signature), "."));
    return Json();
  }

  std::vector<std::string> paths_;
  std::string key_name_, output_, suffix_, request_id_, signer_cert_, format_ = "raw";
  bool cms_ = false, cose_ = false, attached_ = false;
  uint32_t version_ = 0;
  LabelOption label_option_;
  MessageOptions message_options_;

  Labels labels_;
  bool json_ = false;
  std::optional<RemoteKey> key_;
  size_t file_size_ = 0;  // The most that a signature takes.
  std::set<fs::path> inputs_;
};

}  // namespace

void AddSignCommand(Group& program) {
  program.AddCommand(
      "sign", std::make_unique<SignCommand>(), "Sign files of any size",
      {"leafkeep sign --key firmware image.bin",
       "leafkeep sign --key firmware --digest sha384 image.bin -o image.sig",
       "leafkeep sign --key firmware --label release=4.2.0 --wait-for-approval 3600 image.bin",
       "leafkeep sign --key release --request-id v2.1 dist/*.tar.gz",
       "leafkeep sign --key firmware --cms --signer-cert firmware.pem image.bin",
       "leafkeep sign --key firmware --cose manifest-digest.cbor",
       "tar c src | leafkeep sign --key release - > src.sig"});
}

}  // namespace leafkeep::cli
