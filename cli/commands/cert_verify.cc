// leafkeep cert verify

#include <memory>

#include "absl/strings/str_join.h"
#include "absl/time/clock.h"
#include "cli/commands/commands.h"
#include "cli/shell/console.h"
#include "cli/shell/files.h"
#include "cli/shell/json.h"
#include "formats/pki/chain.h"

namespace leafkeep::cli {
namespace {

class VerifyChainCommand : public Command {
 public:
  void Declare(Parser& parser) override {
    parser.Add("CHAIN", &chain_, "The certificate, then any intermediates, in one file or several")
        .Required();
    // LEAFKEEP_CA is the CA of the daemon's TLS, which must not become trusted here.
    parser.Add("--ca", &anchors_, "The root, or other certificates to trust")
        .Required()
        .Shown("FILE")
        .NotFromEnvironment();
    parser.Add("--crl", &crls_, "A CRL of one of the chain's CAs; repeatable")
        .Shown("FILE")
        .OneAtATime();
  }

  absl::StatusOr<Exit> Run(Session& session) override {
    pki::ChainFiles files;
    ASSIGN_OR_RETURN(files.anchors, ReadFile(anchors_, "the CA"));
    for (const std::string& path : chain_) {
      ASSIGN_OR_RETURN(files.chain.emplace_back(), ReadFile(path, "the chain"));
    }
    for (const std::string& path : crls_) {
      ASSIGN_OR_RETURN(files.crls.emplace_back(), ReadFile(path, "a CRL", kMaxLargeFileSize));
    }
    ASSIGN_OR_RETURN(const pki::ChainVerdict verdict,
                     pki::VerifyChain(session.registry(), files, absl::Now()));
    const bool valid = verdict.problem.empty();
    for (const std::string& warning : verdict.warnings) Note("Warning: ", warning);
    if (session.json()) {
      PrintJson({{"valid", valid},
                 {"problem", verdict.problem},
                 {"path", verdict.path},
                 {"warnings", verdict.warnings}});
    } else if (valid) {
      Print("Valid: ", absl::StrJoin(verdict.path, ", issued by "), ".",
            crls_.empty() ? " Without --crl, revocation was not checked." : "");
    } else {
      Print("NOT VALID: ", verdict.problem);
    }
    return valid ? Exit::kDone : Exit::kNotValid;
  }

 private:
  std::string anchors_;
  std::vector<std::string> chain_, crls_;
};

}  // namespace

void AddCertVerifyCommand(Group& cert) {
  cert.AddCommand("verify", std::make_unique<VerifyChainCommand>(),
                  "Check a chain of certificates, offline",
                  {"leafkeep cert verify --ca root.pem --crl root.crl device.pem issuing.pem"});
}

}  // namespace leafkeep::cli
