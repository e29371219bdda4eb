#include "client/client.h"

#include <grpcpp/create_channel.h>
#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/security/credentials.h>
#include <openssl/pem.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <random>
#include <thread>

#include "absl/log/globals.h"
#include "absl/log/initialize.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/strip.h"
#include "base/armor.h"
#include "cli/shell/console.h"
#include "cli/shell/files.h"
#include "leafkeep/v1/signing_service.grpc.pb.h"

namespace leafkeep::cli {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

constexpr double kMaxTimeoutSeconds = 86400;
// A daemon that was reached may have to build a tree before it can answer.
constexpr double kMinCallSeconds = 120;
constexpr Seconds kFirstPause(0.02), kLongestPause(0.5);
constexpr int kReconnectMs = 100;
// A daemon that stops also hangs up, but then it no longer accepts connections.
constexpr Seconds kRefusalPatience(0.3);

// gRPC tells why a connection failed only in words.
bool Mentions(const absl::Status& status, std::initializer_list<std::string_view> phrases) {
  return absl::IsUnavailable(status) && !ReasonOf(status) &&
         std::ranges::any_of(phrases, [&](std::string_view phrase) {
           return absl::StrContainsIgnoreCase(status.message(), phrase);
         });
}

bool WasNotSent(const absl::Status& status) {
  return Mentions(status, {"failed to connect to all addresses", "errors resolving"});
}

// Whether something listens at the address, but would not open a session.
bool WasTurnedAway(const absl::Status& status) {
  return WasNotSent(status) &&
         Mentions(status, {"handshake", "ssl", "tls", "verification", "peer name", "socket closed",
                           "reset by peer", "broken pipe", "end of tcp stream", "http/1"}) &&
         !Mentions(status, {"timed out", "timeout"});
}

absl::StatusOr<std::string> ReadPem(const std::string& path, std::string_view what,
                                    std::string_view label) {
  ASSIGN_OR_RETURN(const Secret file, ReadSecretFile(path, what));
  ASSIGN_OR_RETURN(const Secret text, DecodeText(file.view(), what));
  if (!absl::StrContains(AsText(text.view()), absl::StrCat(label, "-----"))) {
    return absl::InvalidArgumentError(
        absl::StrCat(path, " should be ", what, ", but has no PEM block of type ", label, "."));
  }
  return std::string(AsText(text.view()));
}

// gRPC would fail on every connection without saying why.
absl::Status CheckOwnCertificate(const grpc::SslCredentialsOptions& tls) {
  const auto bio = [](const std::string& pem) {
    return std::unique_ptr<BIO, int (*)(BIO*)>(
        BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size())), BIO_free);
  };
  const auto no_password = [](char*, int, int, void*) { return -1; };
  const std::unique_ptr<X509, void (*)(X509*)> cert(
      PEM_read_bio_X509(bio(tls.pem_cert_chain).get(), nullptr, no_password, nullptr), X509_free);
  const std::unique_ptr<EVP_PKEY, void (*)(EVP_PKEY*)> key(
      PEM_read_bio_PrivateKey(bio(tls.pem_private_key).get(), nullptr, no_password, nullptr),
      EVP_PKEY_free);
  const auto refuse = [](std::string_view why) { return absl::InvalidArgumentError(why); };
  if (cert == nullptr) return refuse("the certificate of --cert is damaged.");
  if (key == nullptr) return refuse("the key of --cert-key is damaged or encrypted.");
  if (X509_check_private_key(cert.get(), key.get()) != 1) {
    return refuse("--cert-key is not the key of the certificate in --cert.");
  }
  if (X509_cmp_current_time(X509_get0_notAfter(cert.get())) < 0) {
    return refuse("the certificate of --cert has expired. Renew it.");
  }
  return absl::OkStatus();
}

absl::StatusOr<std::shared_ptr<grpc::ChannelCredentials>> CredentialsFor(
    const ConnectionOptions& options) {
  const int tls_options = !options.ca.empty() + !options.cert.empty() + !options.cert_key.empty();
  if (tls_options != (options.plaintext ? 0 : 3)) {
    return absl::InvalidArgumentError(
        "say how to connect: either all of --ca, --cert and --cert-key, or --plaintext for a "
        "daemon on this machine that runs with --dev or --plaintext.");
  }
  if (options.plaintext) return grpc::InsecureChannelCredentials();
  grpc::SslCredentialsOptions tls;
  ASSIGN_OR_RETURN(tls.pem_root_certs, ReadPem(options.ca, "the CA", "CERTIFICATE"));
  ASSIGN_OR_RETURN(tls.pem_cert_chain, ReadPem(options.cert, "your certificate", "CERTIFICATE"));
  ASSIGN_OR_RETURN(tls.pem_private_key,
                   ReadPem(options.cert_key, "your certificate's key", "PRIVATE KEY"));
  RETURN_IF_ERROR(CheckOwnCertificate(tls));
  return grpc::SslCredentials(tls);
}

absl::Status CheckOptions(const ConnectionOptions& options) {
  if (!(options.timeout_seconds > 0 && options.timeout_seconds <= kMaxTimeoutSeconds)) {
    return absl::InvalidArgumentError("--timeout must be above 0 seconds, and at most a day.");
  }
  const size_t colon = options.server.rfind(':');
  int port = 0;
  if (colon == std::string::npos || colon == 0 || absl::StrContains(options.server, "/") ||
      !absl::SimpleAtoi(options.server.substr(colon + 1), &port) || port < 1 || port > 65535) {
    return absl::InvalidArgumentError(absl::StrCat(
        "--server takes HOST:PORT, such as 127.0.0.1:7450, not '", options.server, "'."));
  }
  return absl::OkStatus();
}

// Errors are reported once, in our words, unless the user asks gRPC for its own.
void QuietenGrpc() {
  // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing changes the environment.
  if (std::getenv("GRPC_VERBOSITY") != nullptr) return;
  absl::InitializeLog();
  absl::SetStderrThreshold(absl::LogSeverityAtLeast::kFatal);
}

}  // namespace

std::string MethodOf(const google::protobuf::Message& request) {
  // A file has one service, and the RPC Foo takes a FooRequest.
  const google::protobuf::Descriptor* type = request.GetDescriptor();
  return absl::StrCat("/", type->file()->service(0)->full_name(), "/",
                      absl::StripSuffix(type->name(), "Request"));
}

bool IsPassing(const absl::Status& status) {
  return absl::IsUnavailable(status) || ReasonOf(status) == Reason::kOverloaded;
}

absl::Status FromGrpc(const grpc::Status& status) {
  return {static_cast<absl::StatusCode>(status.error_code()), status.error_message()};
}

absl::StatusOr<Client> Client::Create(const ConnectionOptions& options) {
  RETURN_IF_ERROR(CheckOptions(options));
  QuietenGrpc();
  ASSIGN_OR_RETURN(const auto credentials, CredentialsFor(options));
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(2 * kMaxMessageSize);
  arguments.SetInt(GRPC_ARG_ENABLE_RETRIES, 0);
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, kReconnectMs);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, kReconnectMs);
  // Despite its name, this bounds one attempt to connect.
  arguments.SetInt(GRPC_ARG_MIN_RECONNECT_BACKOFF_MS,
                   std::max(kReconnectMs, static_cast<int>(options.timeout_seconds * 1000)));
  // An imported secret must not pass through a proxy in the clear.
  if (options.plaintext) arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  return Client(options, grpc::CreateCustomChannel(options.server, credentials, arguments));
}

absl::Status Client::WithRetries(Retry retry, absl::FunctionRef<absl::Status()> attempt) const {
  if (retry == Retry::kNever) return attempt();
  Clock::time_point start = Clock::now();
  absl::Status status = attempt();
  // The time that a long stream took before it broke does not count.
  if (!WasNotSent(status)) start = Clock::now();

  std::minstd_rand random(start.time_since_epoch().count());
  Clock::time_point not_turned_away = start;
  for (Seconds pause = kFirstPause;; pause = std::min(2 * pause, kLongestPause)) {
    const Seconds left = Seconds(options_.timeout_seconds) - (Clock::now() - start);
    if (!IsPassing(status) || left <= Seconds(0) ||
        (retry == Retry::kIfUnsent && absl::IsUnavailable(status) && !WasNotSent(status)) ||
        (WasTurnedAway(status) && Clock::now() - not_turned_away > kRefusalPatience)) {
      return Explain(status);
    }
    const double jitter = std::uniform_real_distribution(0.5, 1.0)(random);
    std::this_thread::sleep_for(std::min(left, pause * jitter));
    if (!WasTurnedAway(status)) not_turned_away = Clock::now();
    status = attempt();
  }
}

absl::Status Client::Explain(const absl::Status& failure) const {
  if (failure.ok() || ReasonOf(failure)) return failure;
  std::string_view detail = failure.message();
  constexpr std::string_view kCause = "last error: ";
  if (const size_t at = detail.find(kCause); at != std::string_view::npos) {
    detail.remove_prefix(at + kCause.size());
    absl::ConsumePrefix(&detail, "UNKNOWN: ") || absl::ConsumePrefix(&detail, "UNAVAILABLE: ");
  }
  const auto explained = [&](std::string_view what, std::string_view advice) {
    return absl::Status(failure.code(),
                        absl::StrCat(what, " ", options_.server, ". ", advice, "\n(", detail, ")"));
  };

  if (!WasTurnedAway(failure)) {
    if (WasNotSent(failure)) {
      return explained(
          absl::StrCat("after ", FormatSeconds(options_.timeout_seconds), ", cannot reach"),
          "Check that leafkeepd is running, and --server.");
    }
    if (absl::IsUnavailable(failure) || absl::IsDeadlineExceeded(failure)) {
      return explained("got no answer from", "The request may or may not have taken effect.");
    }
    return failure;
  }
  if (options_.plaintext) {
    return explained("cannot talk plaintext gRPC to",
                     "If it uses TLS, give --ca, --cert and --cert-key in place of --plaintext.");
  }
  std::string_view advice =
      "It refused your certificate (is that from its client CA?), or it runs with --plaintext.";
  if (Mentions(failure, {"hostname", "peer name"})) {
    advice = "Its certificate is for another name. Use that name in --server.";
  } else if (Mentions(failure, {"certificate verify failed", "CERTIFICATE_VERIFY_FAILED"})) {
    advice = "Its certificate has expired, or is not from the CA in --ca.";
  } else if (Mentions(failure, {"wrong version number", "WRONG_VERSION_NUMBER"})) {
    advice = "It does not speak TLS. For a daemon in development, use --plaintext.";
  }
  return explained("TLS failed with", advice);
}

absl::Status Client::Invoke(const google::protobuf::Message& request,
                            google::protobuf::Message& response, Retry retry) const {
  using google::protobuf::MessageLite;
  grpc::TemplatedGenericStub<MessageLite, MessageLite> stub(channel_);
  const Seconds patience(std::max(options_.timeout_seconds, kMinCallSeconds));
  return WithRetries(retry, [&] {
    grpc::CompletionQueue queue;
    grpc::ClientContext context;
    context.set_deadline(std::chrono::system_clock::now() +
                         std::chrono::duration_cast<std::chrono::milliseconds>(patience));
    const auto call = stub.PrepareUnaryCall(&context, MethodOf(request), request, &queue);
    grpc::Status status;
    call->StartCall();
    call->Finish(&response, &status, &status);
    void* tag = nullptr;
    bool ok = false;
    LK_CHECK(queue.Next(&tag, &ok));
    return FromGrpc(status);
  });
}

absl::StatusOr<v1::SignResponse> Client::SignStream(const v1::SignStreamRequest& header,
                                                    const InputFile& message) const {
  const auto stub = v1::SigningService::NewStub(channel_);
  v1::SignStreamResponse response;
  RETURN_IF_ERROR(WithRetries(Retry::kAlways, [&] {
    grpc::ClientContext context;
    const auto stream = stub->SignStream(&context, &response);
    bool open = stream->Write(header);
    v1::SignStreamRequest frame;
    const absl::Status read = message.Read("Signing", [&](View piece) {
      frame.set_chunk(AsText(piece));
      open = open && stream->Write(frame);
      return open ? absl::OkStatus() : absl::CancelledError();
    });
    const bool unreadable = open && !read.ok();
    if (unreadable) context.TryCancel();
    stream->WritesDone();
    const absl::Status finished = FromGrpc(stream->Finish());
    return unreadable ? read : finished;
  }));
  return response.response();
}

}  // namespace leafkeep::cli
