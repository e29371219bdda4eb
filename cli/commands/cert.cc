#include "cli/commands/cert.h"

#include <filesystem>
#include <memory>
#include <utility>

#include "absl/time/clock.h"
#include "cli/commands/signature_text.h"
#include "cli/shell/console.h"
#include "cli/shell/files.h"
#include "cli/shell/json.h"
#include "formats/der.h"
#include "formats/pki/cms.h"
#include "formats/pki/x509.h"

namespace leafkeep::cli {
namespace {

using pki::Draft;
using pki::Signatory;

Signatory SignatoryOf(Session& session, const RemoteKey& key) {
  return {session.registry(), key.algorithm(), key.public_key(), absl::Now()};
}

struct Delivery {
  std::string path;
  bool der;
  std::vector<std::string> inputs;  // Paths that the output must not replace.
  std::string request_id;
};

// The one place here that spends a leaf, after the last check.
absl::StatusOr<Exit> SignDraft(Session& session, const RemoteKey& key, const Draft& draft,
                               const Delivery& delivery) {
  const auto file_with = [&](View signature) {
    const Bytes der = draft.finish(signature);
    return delivery.der ? der : formats::Pem(draft.pem_label, der);
  };
  const size_t size = file_with(Bytes(key.algorithm().info().signature_size)).size();
  ASSIGN_OR_RETURN(const OutputFile output, OutputFile::Prepare(delivery.path, size));
  if (output.is_stdout() && session.json()) {
    return Error(Reason::kBadRequest, "--json needs standard output for itself. Add -o FILE.");
  }
  if (output.is_terminal() && delivery.der) {
    return Error(Reason::kBadRequest, "DER is binary. Add -o FILE.");
  }
  for (const std::string& input : delivery.inputs) {
    if (output.Replaces(input)) {
      return Error(Reason::kBadRequest, "the output would replace ", input, ". Choose another -o.");
    }
  }
  ASSIGN_OR_RETURN(const client::Signature signature,
                   key.Sign(draft.message, {.request_id = delivery.request_id}));
  RETURN_IF_ERROR(output.Write(file_with(signature.bytes)));
  if (session.json()) {
    PrintJson(With(ToJson(key, signature), {{"output", output.name()}}));
  } else {
    (output.is_stdout() ? NoteLine : PrintLine)(absl::StrCat("Signed ", draft.description, " into ",
                                                             output.name(), ": ",
                                                             Describe(key, signature), "."));
  }
  return Exit::kDone;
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
  }

  absl::StatusOr<Exit> Run(Session& session) final {
    ASSIGN_OR_RETURN(const RemoteKey key, session.OpenKey(key_, version_));
    ASSIGN_OR_RETURN(const Draft draft, MakeDraft(SignatoryOf(session, key)));
    return SignDraft(session, key, draft, {output_, der_, inputs_});
  }

 protected:
  const std::string& output() const { return output_; }

  // Reads a file, and keeps the output from replacing it.
  absl::StatusOr<Bytes> ReadInput(const std::string& path, std::string_view what) {
    inputs_.push_back(path);
    return ReadFile(path, what);
  }

 private:
  virtual void DeclareOwn(Parser& parser) = 0;
  virtual absl::StatusOr<Draft> MakeDraft(const Signatory& signatory) = 0;

  std::string key_;
  uint32_t version_ = 0;
  std::string output_ = "-";
  bool der_ = false;
  std::vector<std::string> inputs_;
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
  parser.Add("--days", &profile->days, "How long it is valid").Between(1, pki::kMaxDays);
  parser.Add("--path-length", &profile->path_length, "How many more CAs may follow this CA");
  parser.Add("--extension", &profile->extensions, "As in OpenSSL's x509v3_config; repeatable")
      .Shown("NAME=VALUE");
}

class Root final : public CertCommand {
  void DeclareOwn(Parser& parser) override {
    DeclareSubject(parser, &subject_);
    DeclareProfile(parser, &profile_);
  }
  absl::StatusOr<Draft> MakeDraft(const Signatory& signatory) override {
    return pki::DraftSelfSigned(signatory, subject_, profile_);
  }

  std::string subject_;
  pki::Profile profile_ = {.days = 3653, .ca = true};
};

class Request final : public CertCommand {
  void DeclareOwn(Parser& parser) override { DeclareSubject(parser, &subject_); }
  absl::StatusOr<Draft> MakeDraft(const Signatory& signatory) override {
    return pki::DraftRequest(signatory, subject_);
  }

  std::string subject_;
};

class Issue final : public CertCommand {
  void DeclareOwn(Parser& parser) override {
    DeclareIssuer(parser, &issuer_);
    parser.Add("--csr", &request_, "The request, for a key of any type").Required().Shown("FILE");
    parser.AddFlag("--intermediate", &profile_.ca, "Let the subject be a CA");
    DeclareProfile(parser, &profile_);
  }
  absl::StatusOr<Draft> MakeDraft(const Signatory& signatory) override {
    ASSIGN_OR_RETURN(const Bytes issuer, ReadInput(issuer_, "the issuer's certificate"));
    ASSIGN_OR_RETURN(const Bytes request, ReadInput(request_, "the request"));
    return pki::DraftCertificate(signatory, issuer, request, profile_);
  }

  std::string issuer_;
  std::string request_;
  pki::Profile profile_ = {.days = 365};
};

class Crl final : public CertCommand {
  void DeclareOwn(Parser& parser) override {
    DeclareIssuer(parser, &issuer_);
    parser.Add("--previous", &previous_, "The last CRL, whose entries carry over").Shown("FILE");
    parser.Add("--revoke", &revoke_, "A certificate to add; repeatable").Shown("FILE");
    parser.Add("--revoke-serial", &revocations_.serial_numbers, "The same, by its serial number")
        .Shown("HEX");
    parser.Add("--days", &revocations_.days, "When the next CRL is due").Between(1, pki::kMaxDays);
  }
  absl::StatusOr<Draft> MakeDraft(const Signatory& signatory) override {
    ASSIGN_OR_RETURN(const Bytes issuer, ReadInput(issuer_, "the issuer's certificate"));
    std::error_code absent;
    if (!previous_.empty()) {
      ASSIGN_OR_RETURN(revocations_.previous, ReadFile(previous_, "the previous CRL"));
    } else if (std::filesystem::file_size(output(), absent) > 0 && !absent) {
      return Error(Reason::kBadRequest, output(),
                   " exists, and its revocations would be lost. Add ", "--previous ", output(),
                   ", or remove it.");
    }
    for (const std::string& path : revoke_) {
      ASSIGN_OR_RETURN(revocations_.certificates.emplace_back(),
                       ReadInput(path, "a certificate to revoke"));
    }
    return pki::DraftCrl(signatory, issuer, revocations_);
  }

  std::string issuer_;
  std::string previous_;
  std::vector<std::string> revoke_;
  pki::Revocations revocations_ = {.days = 30};
};

}  // namespace

void AddCertCommands(Parser& cert) {
  cert.AddCommand("root", std::make_unique<Root>(), "Make a self-signed CA certificate",
                  {"leafkeep cert root --key root --subject \"CN=Example Root\" -o root.pem"});
  cert.AddCommand("csr", std::make_unique<Request>(), "Make a certificate request for a key",
                  {"leafkeep cert csr --key firmware --subject CN=Firmware -o firmware.csr"});
  cert.AddCommand(
      "issue", std::make_unique<Issue>(), "Make a certificate from a request",
      {"leafkeep cert issue --key root --issuer root.pem --csr ca.csr --intermediate -o ca.pem"});
  cert.AddCommand("crl", std::make_unique<Crl>(), "Make a certificate revocation list",
                  {"leafkeep cert crl --key root --issuer root.pem -o root.crl",
                   "leafkeep cert crl --key root --issuer root.pem --previous root.crl "
                   "--revoke ca.pem -o root.crl"});
}

absl::StatusOr<Exit> SignCms(Session& session, const RemoteKey& key, const CmsJob& job) {
  ASSIGN_OR_RETURN(const Bytes certificates,
                   ReadFile(job.signer_certificate, "the signer's certificate"));
  ASSIGN_OR_RETURN(const InputFile content, InputFile::Open(job.input));
  ASSIGN_OR_RETURN(const Draft draft,
                   pki::DraftCms(SignatoryOf(session, key), certificates,
                                 [&](std::string_view hash) { return content.Digest(hash); }));
  return SignDraft(session, key, draft,
                   {job.output, /*der=*/true, {job.input, job.signer_certificate}, job.request_id});
}

}  // namespace leafkeep::cli
