#include "cli/commands/cert.h"

#include <filesystem>
#include <memory>
#include <optional>
#include <set>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "absl/time/clock.h"
#include "base/crypto.h"
#include "cli/commands/key_text.h"
#include "cli/commands/label_option.h"
#include "cli/commands/sign_draft.h"
#include "cli/shell/console.h"
#include "cli/shell/files.h"
#include "client/errors.h"
#include "core/framing.h"
#include "formats/pki/crl.h"
#include "formats/pki/fields.h"
#include "formats/pki/x509.h"

namespace leafkeep::cli {
namespace {

using pki::Draft;
using pki::Signatory;

// A repeated request is free only if its draft is the same, and a draft holds its date. So an id
// that we make up carries that date. With the user's own id, a draft is dated to the hour, and the
// hours of the last three days are tried in turn.
constexpr std::string_view kDateMark = "-at-";
constexpr int kHoursToTry = 72;

std::vector<absl::Time> DatesFor(std::string_view request_id, absl::Time now) {
  const std::pair<std::string_view, std::string_view> parts =
      absl::StrSplit(request_id, absl::MaxSplits(kDateMark, 1));
  if (uint32_t seconds = 0; parts.first.size() == client::NewRequestId().size() &&
                            FromHex(parts.first) && absl::SimpleAtoi(parts.second, &seconds)) {
    return {absl::FromUnixSeconds(seconds)};
  }
  std::vector<absl::Time> hours(kHoursToTry + 1);
  const absl::Time last = absl::UnixEpoch() + absl::Floor(now - absl::UnixEpoch(), absl::Hours(1));
  for (int i = 0; i <= kHoursToTry; ++i) hours[i] = last - absl::Hours(i);
  return hours;
}

// The digests for which approval is being sought with this key. None if the daemon cannot tell.
std::set<std::string> DigestsUnderApproval(Session& session, const RemoteKey& key) {
  v1::ListApprovalsRequest request;
  request.set_key(key.name());
  std::set<std::string> digests;
  ForEachPage(session, &Client::ListApprovals, request, [&](const auto& page) {
    for (const v1::Approval& approval : page.approvals()) digests.insert(approval.digest());
    return absl::OkStatus();
  }).IgnoreError();
  return digests;
}

// An approval is of one draft, and only its own id gives that again.
absl::Status WithIdToRepeat(const absl::Status& error, const std::string& id) {
  if (ApprovalIdOf(error).empty()) return error;
  absl::Status longer = Error(Reason::kApprovalRequired, AdviceOf(error),
                              "\nEach run makes other bytes, so repeat it with --request-id ", id);
  return WithApprovalId(std::move(longer), ApprovalIdOf(error));
}

// A command that drafts something, and has it signed.
class CertCommand : public Command {
 public:
  void Declare(Parser& parser) final {
    parser.Add("--key", &key_, "The key that signs").Required().Shown("NAME");
    parser.Add("--key-version", &version_, "Default: the primary version");
    DeclareOwn(parser);
    parser.Add("-o,--output", &output_, "Default: standard output").Shown("FILE");
    parser.AddFlag("--der", &der_, "Write DER in place of PEM");
    parser.Add("--request-id", &request_id_, "Makes it free to run the same command again")
        .Shown("ID");
    label_option_.Declare(parser, "A note for the ledger; up to 6");
  }

  absl::StatusOr<Exit> Run(Session& session) final {
    ASSIGN_OR_RETURN(const Labels labels, label_option_.Parse());
    RETURN_IF_ERROR(ReadInputs());
    ASSIGN_OR_RETURN(const RemoteKey key, session.OpenKey(key_, version_));
    Signatory signatory = SignatoryOf(session, key);
    signatory.seed = !request_id_.empty() ? request_id_
                                          : absl::StrCat(client::NewRequestId(), kDateMark,
                                                         absl::ToUnixSeconds(signatory.now));
    Bytes tried;
    for (const absl::Time date : DatesToTry(session, key, signatory)) {
      signatory.dated = date;
      ASSIGN_OR_RETURN(const Draft draft, MakeDraft(signatory));
      if (draft.message == tried) break;
      if (tried.empty()) {
        for (const std::string& warning : draft.warnings) Note("Warning: ", warning);
      }
      absl::StatusOr<Exit> exit =
          SignDraft(session, key, draft, {output_, der_, inputs_, signatory.seed, labels});
      if (!exit.ok() && !has_request_id()) return WithIdToRepeat(exit.status(), signatory.seed);
      if (ReasonOf(exit.status()) != Reason::kRequestIdReused) return exit;
      tried = draft.message;
    }
    return Error(Reason::kRequestIdReused,
                 "this request id was used with other options or files, or ",
                 "more than three days ago. Nothing was spent. For something new, use a new id.");
  }

 protected:
  const std::string& output() const { return output_; }
  bool has_request_id() const { return !request_id_.empty(); }

  // Reads a file, and keeps the output from replacing it.
  absl::StatusOr<Bytes> ReadInput(const std::string& path, std::string_view what) {
    inputs_.push_back(path);
    return ReadFile(path, what);
  }

 private:
  // A draft of an earlier hour that has gone to the approvers comes first.
  std::vector<absl::Time> DatesToTry(Session& session, const RemoteKey& key,
                                     Signatory signatory) const {
    std::vector<absl::Time> dates = DatesFor(signatory.seed, signatory.now);
    if (dates.size() == 1) return dates;
    const std::set<std::string> sought = DigestsUnderApproval(session, key);
    const Bytes frame = FrameFor(key.algorithm().info(), {}, "", 0).value();
    const auto date = std::ranges::find_if(dates, [&](absl::Time hour) {
      if (sought.empty()) return true;
      signatory.dated = hour;
      const absl::StatusOr<Draft> draft = MakeDraft(signatory);
      return draft.ok() && sought.contains(std::string(AsText(Sha256Of({frame, draft->message}))));
    });
    if (date != dates.end()) std::rotate(dates.begin(), date, date + 1);
    return dates;
  }

  virtual void DeclareOwn(Parser& parser) = 0;
  virtual absl::Status ReadInputs() { return absl::OkStatus(); }
  virtual absl::StatusOr<Draft> MakeDraft(const Signatory& signatory) const = 0;

  std::string key_;
  uint32_t version_ = 0;
  std::string output_ = "-";
  bool der_ = false;
  std::string request_id_;
  LabelOption label_option_;
  std::vector<std::string> inputs_;
};

class PeriodOptions {
 public:
  explicit PeriodOptions(uint32_t default_days) : default_days_(default_days) {}

  void Declare(Parser& parser) {
    parser.Add("--days", &days_, absl::StrCat("How long it is valid. Default: ", default_days_))
        .Between(1, pki::kMaxDays);
    parser.Add("--not-before", &not_before_, "When it starts, such as 2030-01-01. Default: now")
        .Shown("TIME");
    parser.Add("--not-after", &not_after_, "When it ends, such as 9999-12-31T23:59:59Z")
        .Shown("TIME");
    parser.AddRivals("--days", "--not-after");
  }

  // `period` is a Profile or Revocations.
  absl::Status Fill(auto& period) const {
    if (days_ && !not_after_.empty()) {
      return absl::InvalidArgumentError("--days and --not-after both set the end. Use one.");
    }
    period.days = days_.value_or(default_days_);
    if (!not_before_.empty()) {
      ASSIGN_OR_RETURN(period.dates.not_before,
                       pki::ParseTime(not_before_, absl::ZeroDuration(), "--not-before"));
    }
    if (!not_after_.empty()) {
      ASSIGN_OR_RETURN(
          period.dates.not_after,
          pki::ParseTime(not_after_, absl::Hours(24) - absl::Seconds(1), "--not-after"));
    }
    return absl::OkStatus();
  }

 private:
  uint32_t default_days_;
  std::optional<uint32_t> days_;
  std::string not_before_, not_after_;
};

void DeclareSubject(Parser& parser, std::string* subject) {
  parser.Add("--subject", subject, "Such as \"CN=Example Root,O=Example\"")
      .Required()
      .Shown("NAME");
}

void DeclareIssuer(Parser& parser, std::string* path) {
  parser.Add("--issuer", path, "The CA certificate of the key that signs").Required().Shown("FILE");
}

void DeclareProfile(Parser& parser, pki::Profile* profile) {
  parser.Add("--path-length", &profile->path_length, "How many more CAs may follow this CA");
  parser.Add("--extension", &profile->extensions, "As in OpenSSL's x509v3_config; repeatable")
      .Shown("NAME=VALUE");
}

class Root final : public CertCommand {
  void DeclareOwn(Parser& parser) override {
    DeclareSubject(parser, &subject_);
    period_.Declare(parser);
    DeclareProfile(parser, &profile_);
  }
  absl::Status ReadInputs() override { return period_.Fill(profile_); }
  absl::StatusOr<Draft> MakeDraft(const Signatory& signatory) const override {
    return pki::DraftSelfSigned(signatory, subject_, profile_);
  }

  std::string subject_;
  PeriodOptions period_{3653};
  pki::Profile profile_ = {.ca = true};
};

class Request final : public CertCommand {
  void DeclareOwn(Parser& parser) override { DeclareSubject(parser, &subject_); }
  absl::StatusOr<Draft> MakeDraft(const Signatory& signatory) const override {
    return pki::DraftRequest(signatory, subject_);
  }

  std::string subject_;
};

class Issue final : public CertCommand {
  void DeclareOwn(Parser& parser) override {
    DeclareIssuer(parser, &issuer_path_);
    parser.Add("--csr", &request_path_, "The certificate request, for a key of any type")
        .Required()
        .Shown("FILE");
    parser.AddFlag("--intermediate", &profile_.ca, "Let the subject be a CA");
    period_.Declare(parser);
    DeclareProfile(parser, &profile_);
  }
  absl::Status ReadInputs() override {
    ASSIGN_OR_RETURN(issuer_, ReadInput(issuer_path_, "the issuer's certificate"));
    ASSIGN_OR_RETURN(request_, ReadInput(request_path_, "the certificate request"));
    return period_.Fill(profile_);
  }
  absl::StatusOr<Draft> MakeDraft(const Signatory& signatory) const override {
    return pki::DraftCertificate(signatory, issuer_, request_, profile_);
  }

  std::string issuer_path_, request_path_;
  Bytes issuer_, request_;
  PeriodOptions period_{365};
  pki::Profile profile_;
};

class Crl final : public CertCommand {
  void DeclareOwn(Parser& parser) override {
    DeclareIssuer(parser, &issuer_path_);
    parser.Add("--previous", &previous_, "The last CRL, whose entries carry over").Shown("FILE");
    parser.Add("--revoke", &revoke_, "A certificate to add; repeatable").Shown("FILE");
    parser.Add("--revoke-serial", &revocations_.serial_numbers, "The same, by its serial number")
        .Shown("HEX");
    parser
        .Add("--revoke-serial-decimal", &revocations_.decimal_serial_numbers,
             "The same, in decimal")
        .Shown("N");
    parser.Add("--reason", &revocations_.reason, "Why those are revoked, such as keyCompromise")
        .Shown("REASON");
    period_.Declare(parser);
  }
  absl::Status ReadInputs() override {
    ASSIGN_OR_RETURN(issuer_, ReadInput(issuer_path_, "the issuer's certificate"));
    if (!previous_.empty()) {
      ASSIGN_OR_RETURN(revocations_.previous,
                       ReadFile(previous_, "the previous CRL", kMaxLargeFileSize));
    }
    for (const std::string& path : revoke_) {
      ASSIGN_OR_RETURN(revocations_.certificates.emplace_back(),
                       ReadInput(path, "a certificate to revoke"));
    }
    RETURN_IF_ERROR(ReadReplaced());
    return period_.Fill(revocations_);
  }
  absl::Status ReadReplaced() {
    std::error_code absent;
    if (output() == "-" || output() == "/dev/stdout" ||
        std::filesystem::file_size(output(), absent) == 0 || absent) {
      return absl::OkStatus();
    }
    // With a request id, the file may be this very command's result.
    if (previous_.empty() && !has_request_id()) {
      return Error(Reason::kBadRequest, output(),
                   " exists, and its revocations would be lost. Add ", "--previous ", output(),
                   ", or remove it.");
    }
    ASSIGN_OR_RETURN(Bytes file, ReadFile(output(), "the CRL to replace", kMaxLargeFileSize));
    if (file != revocations_.previous) revocations_.replaced = std::move(file);
    return absl::OkStatus();
  }
  absl::StatusOr<Draft> MakeDraft(const Signatory& signatory) const override {
    return pki::DraftCrl(signatory, issuer_, revocations_);
  }

  std::string issuer_path_, previous_;
  Bytes issuer_;
  std::vector<std::string> revoke_;
  PeriodOptions period_{30};
  pki::Revocations revocations_;
};

}  // namespace

void AddCertCommands(Group& cert) {
  cert.AddCommand("root", std::make_unique<Root>(), "Make a self-signed CA certificate",
                  {"leafkeep cert root --key root --subject \"CN=Example Root\" -o root.pem"});
  cert.AddCommand("csr", std::make_unique<Request>(), "Make a certificate request for a key",
                  {"leafkeep cert csr --key firmware --subject CN=Firmware -o firmware.csr"});
  cert.AddCommand(
      "issue", std::make_unique<Issue>(), "Make a certificate from a certificate request",
      {"leafkeep cert issue --key root --issuer root.pem --csr ca.csr --intermediate -o ca.pem"});
  cert.AddCommand("crl", std::make_unique<Crl>(), "Make a certificate revocation list",
                  {"leafkeep cert crl --key root --issuer root.pem -o root.crl",
                   "leafkeep cert crl --key root --issuer root.pem --previous root.crl "
                   "--revoke ca.pem -o root.crl"});
}

}  // namespace leafkeep::cli
