#include "cli/shell/connection_flags.h"

#include <cstdlib>
#include <filesystem>
#include <mutex>
#include <utility>

#include "absl/log/globals.h"
#include "absl/log/initialize.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "absl/time/clock.h"
#include "base/address.h"
#include "base/armor.h"
#include "base/bearer_token.h"
#include "base/certificate.h"
#include "cli/shell/console.h"
#include "cli/shell/files.h"
#include "cli/shell/tokens.h"

namespace leafkeep::cli {
namespace {

using client::Trouble;

constexpr double kMaxTimeoutSeconds = 86400;

std::string_view AdviceOn(Trouble trouble) {
  switch (trouble) {
    case Trouble::kNoAnswer:
      return "The request may or may not have taken effect.";
    case Trouble::kUnreachable:
      return "Check that leafkeepd is running, and --server.";
    case Trouble::kNotPlaintext:
      return "If it uses TLS, give --ca, --cert and --cert-key in place of --plaintext.";
    case Trouble::kNotTls:
      return "It does not speak TLS. For a daemon in development, use --plaintext.";
    case Trouble::kWrongName:
      return "Its certificate is for another name. Use that name in --server.";
    case Trouble::kUntrusted:
      return "Its certificate has expired, or is not from the CA in --ca.";
    case Trouble::kNotAdmitted:
      break;
  }
  return "It refused your certificate (is that from its client CA?), or it runs with --plaintext.";
}

std::string_view AdviceOn(KeyPairFlaw flaw) {
  switch (flaw) {
    case KeyPairFlaw::kBadCertificate:
      break;
    case KeyPairFlaw::kBadKey:
      return "the key of --cert-key is damaged or encrypted.";
    case KeyPairFlaw::kMismatch:
      return "--cert-key is not the key of the certificate in --cert.";
    case KeyPairFlaw::kWeakKey:
      return "--cert-key is too weak. Use P-256, or RSA of 2048 bits.";
    case KeyPairFlaw::kExpired:
      return "the certificate of --cert has expired. Renew it.";
  }
  return "the certificate of --cert is damaged.";
}

absl::StatusOr<std::string> ReadPem(const std::string& path, std::string_view what,
                                    std::string_view label) {
  ASSIGN_OR_RETURN(const Secret file,
                   ReadSecretFile(path, what, kMaxSmallFileSize, Dash::kStandardInput));
  ASSIGN_OR_RETURN(const Secret text, DecodeText(file.view(), what));
  if (!absl::StrContains(AsText(text.view()), absl::StrCat(label, "-----"))) {
    return absl::InvalidArgumentError(
        absl::StrCat(path, " should be ", what, ", but has no PEM block of type ", label, "."));
  }
  return std::string(AsText(text.view()));
}

bool HasToken(const ConnectionFlags& flags) {
  return !flags.token_file.empty() || !flags.token_command.empty();
}

absl::Status CheckCredentials(const ConnectionFlags& flags) {
  constexpr std::string_view kMend = " Leave out one kind, or unset its LEAFKEEP_ variable.";
  const int pair = !flags.cert.empty() + !flags.cert_key.empty();
  const bool token = HasToken(flags);
  if (!flags.token_file.empty() && !flags.token_command.empty()) {
    return absl::InvalidArgumentError(
        absl::StrCat("--token-file excludes --token-command.", kMend));
  }
  if (flags.plaintext && (!flags.ca.empty() || pair > 0 || token)) {
    return absl::InvalidArgumentError(absl::StrCat(
        "--plaintext excludes --ca, --cert, --cert-key and --token-file or --token-command.",
        kMend));
  }
  if (token && pair > 0) {
    return absl::InvalidArgumentError(
        absl::StrCat(flags.token_file.empty() ? "--token-command" : "--token-file",
                     " excludes --cert and --cert-key.", kMend));
  }
  if (flags.plaintext || (!flags.ca.empty() && (token || pair == 2))) return absl::OkStatus();
  return absl::InvalidArgumentError(
      "say how to connect: either all of --ca, --cert and --cert-key, or --ca and --token-file, or "
      "a --config file that sets them, or --plaintext for a daemon on this machine that runs with "
      "--dev or --plaintext.");
}

absl::StatusOr<client::Tls> ReadTls(const ConnectionFlags& flags) {
  client::Tls tls;
  ASSIGN_OR_RETURN(tls.ca, ReadPem(flags.ca, "the CA", "CERTIFICATE"));
  if (HasToken(flags)) return tls;
  ASSIGN_OR_RETURN(tls.certificate, ReadPem(flags.cert, "your certificate", "CERTIFICATE"));
  ASSIGN_OR_RETURN(tls.key, ReadPem(flags.cert_key, "your certificate's key", "PRIVATE KEY"));
  if (const std::optional<KeyPairFlaw> flaw = FindKeyPairFlaw(tls.certificate, tls.key))
    return absl::InvalidArgumentError(AdviceOn(*flaw));
  return tls;
}

// The first of these variables that is set, and its value.
std::pair<std::string_view, std::string_view> FirstSet(std::initializer_list<const char*> names) {
  for (const char* name : names) {
    // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing changes the environment.
    if (const char* value = std::getenv(name)) return {name, value};
  }
  return {};
}

// gRPC takes a proxy from the environment, and its errors do not say so.
std::string ProxyAdvice(std::string_view server) {
  auto [variable, proxy] = FirstSet({"grpc_proxy", "https_proxy", "http_proxy"});
  if (!absl::ConsumePrefix(&proxy, "http://")) return "";
  proxy.remove_prefix(proxy.rfind('@') + 1);  // It may have a password.
  std::string_view host = server.substr(0, server.rfind(':'));
  host = absl::StripSuffix(absl::StripPrefix(host.substr(host.rfind('/') + 1), "["), "]");
  const auto [list, exempt] = FirstSet({"no_grpc_proxy", "no_proxy"});
  for (const std::string_view end : absl::StrSplit(exempt, ',', absl::SkipWhitespace())) {
    if (absl::EndsWithIgnoreCase(host, absl::StripAsciiWhitespace(end))) return "";
  }
  return absl::StrCat("\n", variable, " sends connections through the proxy ",
                      proxy.substr(0, proxy.find('/')), ". To go round it, list ", host, " in ",
                      list.empty() ? "no_proxy" : list, ".");
}

// Errors are reported once, in our words, unless the user asks gRPC for its own.
void QuietenGrpc() {
  // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing changes the environment.
  if (std::getenv("GRPC_VERBOSITY") != nullptr) return;
  absl::InitializeLog();
  absl::SetStderrThreshold(absl::LogSeverityAtLeast::kFatal);
}

}  // namespace

absl::StatusOr<client::Client> ConnectionFlags::NewClient() const {
  if (!(timeout_seconds > 0 && timeout_seconds <= kMaxTimeoutSeconds)) {
    return absl::InvalidArgumentError("--timeout must be above 0 seconds, and at most a day.");
  }
  client::Options options{
      .servers = absl::StrSplit(server, ','),
      .plaintext = plaintext,
      .retry_for = absl::Seconds(timeout_seconds),
      .wait_for_approval = absl::Seconds(approval_seconds),
      .on_approval_wait =
          [this, told = std::make_shared<std::once_flag>()](const std::string& id) {
            std::call_once(*told, [this] { WarnOfShortToken(absl::Seconds(approval_seconds)); });
            Note("Waiting for approval request ", id,
                 ". Approvers can read it with `leafkeep approval show ", id, "`.");
          },
      .token_file = token_file};
  for (std::string& address : options.servers) {
    absl::StripAsciiWhitespace(&address);
    if (Address::IsServer(address)) continue;
    return absl::InvalidArgumentError(
        absl::StrCat("--server takes HOST:PORT, such as 127.0.0.1:7450, not '", address, "'."));
  }
  RETURN_IF_ERROR(CheckCredentials(*this));
  if (!plaintext) {
    ASSIGN_OR_RETURN(options.tls, ReadTls(*this));
  }
  if (!token_command.empty()) {
    options.token_source = [command = std::make_shared<TokenCommand>(token_command)] {
      return command->Token();
    };
  }
  QuietenGrpc();
  return client::Client::Create(options);
}

void ConnectionFlags::WarnOfShortToken(absl::Duration wait) const {
  std::error_code ignored;  // A pipe cannot be read again.
  if (!std::filesystem::is_regular_file(token_file, ignored)) return;
  const std::optional<absl::Time> expiry = ExpiryOf(ReadBearerToken(token_file).value_or(""));
  if (!expiry.has_value() || *expiry - absl::Now() >= wait) return;
  Note("Warning: the token in ", token_file, " expires in ",
       FormatSeconds(absl::ToDoubleSeconds(std::max(*expiry - absl::Now(), absl::ZeroDuration()))),
       ", and the wait will fail then unless something renews the file. --token-command gets a ",
       "fresh token whenever one is needed.");
}

std::string ConnectionFlags::ExplainCause(const absl::Status& error) const {
  std::string text(error.message());
  if (const auto failure = client::ConnectionFailureOf(error)) {
    const bool waited = failure->trouble == Trouble::kUnreachable;
    const std::string_view advice =
        failure->trouble == Trouble::kNotAdmitted && HasToken(*this)
            ? "It wants a certificate. For a token, it must run with --allow-tokens."
            : AdviceOn(failure->trouble);
    text = absl::StrCat(waited ? absl::StrCat("after ", FormatSeconds(timeout_seconds), ", ") : "",
                        failure->Summary(), ". ", advice, "\n(", failure->detail, ")",
                        plaintext ? "" : ProxyAdvice(failure->server));
  }
  return text;
}

std::string ConnectionFlags::Explain(const absl::Status& error) const {
  std::string text = ExplainCause(error);
  if (absl::IsUnimplemented(error))
    text += "\nleafkeep needs a daemon of its own release or a later one.";
  if (!ApprovalIdOf(error).empty() && approval_seconds == 0) {
    text += "\nTo wait for that, add --wait-for-approval SECONDS.";
  }
  if (const auto request = client::UnsettledOf(error)) {
    absl::StrAppend(&text, "\nTo sign the same bytes again without spending a second leaf, use ",
                    "--key-version ", request->version, " --request-id ", request->request_id);
  }
  return text;
}

}  // namespace leafkeep::cli
