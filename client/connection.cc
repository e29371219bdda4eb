#include "client/connection.h"

#include <grpcpp/create_channel.h>
#include <grpcpp/security/credentials.h>

#include <algorithm>
#include <chrono>

#include "absl/strings/match.h"
#include "base/address.h"
#include "base/certificate.h"
#include "client/grpc_status.h"
#include "client/token.h"
#include "proto/api_limits.h"

namespace leafkeep::client {
namespace {

using Clock = std::chrono::steady_clock;

// A daemon that was reached may have to build a tree before it can answer.
constexpr absl::Duration kShortestPatience = absl::Minutes(2);
constexpr absl::Duration kReconnect = absl::Milliseconds(100);
// During a call, a daemon that has been silent this long is pinged, and given as long to answer.
constexpr absl::Duration kKeepalive = absl::Seconds(10);
constexpr absl::Duration kShortestStay = absl::Seconds(1);
// An unused channel then stops trying to reconnect.
constexpr absl::Duration kIdle = absl::Minutes(1);

absl::Status Check(const Options& options) {
  const auto refuse = [](const auto&... why) {
    return absl::InvalidArgumentError(absl::StrCat(why...));
  };
  if (options.servers.empty()) return refuse("name at least one server.");
  for (const std::string& server : options.servers) {
    if (!Address::IsServer(server))
      return refuse("a server is HOST:PORT, such as 127.0.0.1:7450, not '", server, "'.");
  }
  if (options.retry_for <= absl::ZeroDuration() || options.retry_for > absl::Hours(24)) {
    return refuse("retry_for must be above 0, and at most a day.");
  }
  if (options.plaintext == options.tls.has_value()) return refuse("give either tls or plaintext.");
  if (!options.token_file.empty() && options.token_source != nullptr) {
    return refuse("give either token_file or token_source.");
  }
  const bool has_token = !options.token_file.empty() || options.token_source != nullptr;
  if (options.plaintext) return has_token ? refuse("a token needs tls.") : absl::OkStatus();
  // gRPC would take an empty one to mean every CA that the system trusts.
  if (!absl::StrContains(options.tls->ca, "CERTIFICATE-----"))
    return refuse("tls.ca must be the PEM text of a certificate.");
  if (has_token) {
    if (options.tls->certificate.empty() && options.tls->key.empty()) return absl::OkStatus();
    return refuse("give either token_file, or tls.certificate and tls.key.");
  }
  if (!FindKeyPairFlaw(options.tls->certificate, options.tls->key)) return absl::OkStatus();
  return refuse(
      "tls.certificate must hold a certificate that has not expired, and tls.key its key, not "
      "encrypted and of at least 112 bits of security. Both are PEM text, not paths.");
}

absl::StatusOr<std::shared_ptr<grpc::ChannelCredentials>> CredentialsFor(const Options& options) {
  if (options.plaintext) return grpc::InsecureChannelCredentials();
  auto tls = grpc::SslCredentials({options.tls->ca, options.tls->key, options.tls->certificate});
  if (options.token_file.empty() && options.token_source == nullptr) return tls;
  ASSIGN_OR_RETURN(const auto token, TokenCredentials(options));
  return grpc::CompositeChannelCredentials(tls, token);
}

grpc::ChannelArguments ArgumentsFor(bool plaintext, absl::Duration retry_for) {
  grpc::ChannelArguments arguments;
  const auto set_time = [&](const char* name, absl::Duration time) {
    arguments.SetInt(name, static_cast<int>(absl::ToInt64Milliseconds(time)));
  };
  arguments.SetMaxReceiveMessageSize(2 * kMaxMessageSize);
  // Otherwise the clients of one process would share connections, and their failures.
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  // gRPC's own retries stop at five, cannot read a reason, and keep a copy of an imported secret.
  arguments.SetInt(GRPC_ARG_ENABLE_RETRIES, 0);
  set_time(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, kReconnect);
  set_time(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, kReconnect);
  // Despite its name, this bounds one attempt to connect.
  set_time(GRPC_ARG_MIN_RECONNECT_BACKOFF_MS, std::max(kReconnect, retry_for));
  set_time(GRPC_ARG_CLIENT_IDLE_TIMEOUT_MS, kIdle);
  set_time(GRPC_ARG_KEEPALIVE_TIME_MS, kKeepalive);
  set_time(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, kKeepalive);
  // A ping's own limit is what gRPC goes by. It has no macro, and is a minute by default.
  set_time("grpc.http2.ping_timeout_ms", kKeepalive);
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  // An imported secret must not pass through a proxy in the clear.
  if (plaintext) arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  return arguments;
}

}  // namespace

absl::Status Replica::Outcome(const grpc::Status& status) const {
  absl::Status outcome = FromGrpc(status);
  const ConnectionFailure no_answer{Trouble::kNoAnswer, address, status.error_message()};
  if (absl::IsDeadlineExceeded(outcome)) return no_answer.ToStatus(outcome.code());
  // A server or a proxy that is stopping may cancel the call.
  const bool cut_off = absl::IsUnavailable(outcome) || absl::IsCancelled(outcome);
  if (!cut_off || !status.error_details().empty() || ReasonOf(outcome).has_value()) return outcome;
  return no_answer.ToStatus(absl::StatusCode::kUnavailable);
}

absl::StatusOr<std::unique_ptr<Connection>> Connection::Create(const Options& options) {
  RETURN_IF_ERROR(Check(options));
  ASSIGN_OR_RETURN(auto credentials, CredentialsFor(options));
  return std::unique_ptr<Connection>(new Connection(options, std::move(credentials)));
}

Connection::Connection(const Options& options,
                       std::shared_ptr<grpc::ChannelCredentials> credentials)
    : plaintext_(options.plaintext),
      merges_calls_(options.merge_calls && options.wait_for_approval <= absl::ZeroDuration()),
      retry_for_(options.retry_for),
      waiting_{.wait_for_approval = options.wait_for_approval,
               .on_approval_wait = options.on_approval_wait},
      credentials_(std::move(credentials)),
      replicas_(options.servers.size()) {
  for (size_t i = 0; i < replicas_.size(); ++i) replicas_[i] = NewReplica(options.servers[i]);
}

std::shared_ptr<Replica> Connection::NewReplica(const std::string& server) const {
  return std::make_shared<Replica>(
      server, std::max(retry_for_, kShortestPatience),
      grpc::CreateCustomChannel(server, credentials_, ArgumentsFor(plaintext_, retry_for_)));
}

absl::Status Connection::Run(absl::FunctionRef<absl::Status(Replica&)> attempt, bool waits) {
  ApprovalWait wait = StartApprovalWait();
  while (true) {
    absl::Status status = Retry(attempt);
    if (!waits || !wait.Expect(status)) return status;
    RETURN_IF_ERROR(wait.Await(status));
  }
}

ApprovalWait Connection::StartApprovalWait() {
  return {waiting_, [this](const std::string& id) -> absl::StatusOr<v1::Approval> {
            v1::GetApprovalRequest request;
            request.set_id(id);
            ASSIGN_OR_RETURN(const auto response,
                             Call(&v1::KeyService::Stub::GetApproval, request));
            return response.approval();
          }};
}

absl::Status Connection::Retry(absl::FunctionRef<absl::Status(Replica&)> attempt) {
  const Clock::time_point start = Clock::now();
  RetryPolicy policy(retry_for_, replicas_.size(), start.time_since_epoch().count());
  for (size_t i = preferred_;; i = (i + 1) % replicas_.size()) {
    std::shared_ptr<Replica> replica = replicas_[i];
    absl::Status status = Reach(*replica);
    if (status.ok()) status = attempt(*replica);

    // One address may lead to several daemons, and a load balancer steers only new connections away
    // from one that has lost its stores. Calls under way keep the old one.
    if (absl::IsUnavailable(status) && ReasonOf(status).has_value() &&
        replica->made.Elapsed() > kShortestStay) {
      replicas_[i].compare_exchange_strong(replica, NewReplica(replica->address));
    }
    const bool answered = !IsPassing(status) && !absl::IsDeadlineExceeded(status);
    preferred_ = answered ? i : (i + 1) % replicas_.size();
    const std::optional<absl::Duration> pause =
        policy.PauseAfter(status, absl::FromChrono(Clock::now() - start));
    if (!pause.has_value()) return status;
    absl::SleepFor(*pause);
  }
}

// A request goes only to an open connection, so a failure here shows that it was not sent.
absl::Status Connection::Reach(Replica& replica) const {
  const auto deadline = absl::ToChronoTime(
      absl::Now() + std::clamp(retry_for_ / replicas_.size(), kReconnect, kKeepalive));
  grpc::Channel& channel = *replica.channel;
  grpc_connectivity_state state = channel.GetState(/*try_to_connect=*/true);
  while (state != GRPC_CHANNEL_READY && state != GRPC_CHANNEL_TRANSIENT_FAILURE) {
    if (!channel.WaitForStateChange(state, deadline)) {
      return ConnectionFailure{Trouble::kUnreachable, replica.address, "connecting timed out"}
          .ToStatus(absl::StatusCode::kUnavailable);
    }
    state = channel.GetState(/*try_to_connect=*/true);
  }
  if (state == GRPC_CHANNEL_READY) return absl::OkStatus();

  // gRPC tells the cause only to a call, so make one that does nothing.
  grpc::ClientContext context;
  context.set_deadline(deadline);
  v1::ListAlgorithmsRequest nothing;
  nothing.set_filter("?");
  v1::ListAlgorithmsResponse ignored;
  const grpc::Status probe = replica.signing.ListAlgorithms(&context, nothing, &ignored);
  if (probe.ok() || !probe.error_details().empty()) return absl::OkStatus();
  return Diagnose(replica.address, plaintext_, probe.error_message())
      .ToStatus(absl::StatusCode::kUnavailable);
}

}  // namespace leafkeep::client
