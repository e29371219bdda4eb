#include "service/rpc/rpc_server.h"

#include <chrono>
#include <cstdlib>
#include <future>
#include <thread>

#include "base/thread.h"
#include "grpc/grpc.h"
#include "grpcpp/health_check_service_interface.h"
#include "grpcpp/resource_quota.h"
#include "grpcpp/server.h"
#include "grpcpp/server_builder.h"
#include "service/rpc/grpc_services.h"
#include "service/rpc/guard.h"
#include "service/rpc/routes.h"
#include "service/rpc/services.h"
#include "storage/ledger/ledger.h"

namespace leafkeep {
namespace {

// gRPC buffers a request before Admission sees it, and has about this much room for all of them.
constexpr size_t kTransportMemory = size_t{256} << 20;
// What a stream may send ahead of our reading. Left to itself, gRPC widens that to tens of MiB.
constexpr int kStreamWindow = 2 << 20;
// Well above the default lanes, so that overload is refused and does not queue in the client.
constexpr int kMaxStreamsPerConnection = 8192;
constexpr int kMinuteInMs = 60'000;

// For calls that have passed the guard to reach their handlers. Shutdown would cancel them.
constexpr std::chrono::milliseconds kGuardTime(50);
// For the last replies to reach their sockets, and for cancelled calls to stop.
constexpr std::chrono::seconds kFlushTime(1);
constexpr std::chrono::seconds kCancelTime(3);

void SetLimits(grpc::ServerBuilder& builder) {
  builder.SetMaxReceiveMessageSize(kMaxFrameSize);
  builder.AddChannelArgument(GRPC_ARG_MAX_METADATA_SIZE, static_cast<int>(kMaxHeadersSize));
  builder.AddChannelArgument(GRPC_ARG_ABSOLUTE_MAX_METADATA_SIZE,
                             static_cast<int>(kMaxHeadersSize));
  grpc::ResourceQuota quota;
  builder.SetResourceQuota(quota.Resize(kTransportMemory));
  builder.AddChannelArgument(GRPC_ARG_MAX_CONCURRENT_STREAMS, kMaxStreamsPerConnection);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_BDP_PROBE, 0);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_STREAM_LOOKAHEAD_BYTES, kStreamWindow);
  // A small compressed request could fill memory when it is unpacked.
  builder.SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_DEFLATE, false);
  builder.SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_GZIP, false);
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
  builder.AddChannelArgument(GRPC_ARG_SERVER_HANDSHAKE_TIMEOUT_MS, kMinuteInMs / 6);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, kMinuteInMs);
  // By default, gRPC would drop a client that checks the connection more than every five minutes.
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS,
                             kMinuteInMs / 12);
  // A certificate is checked only in the handshake. This bounds how long one that has expired, or
  // whose CA was removed, can start calls. Calls under way may finish.
  builder.AddChannelArgument(GRPC_ARG_MAX_CONNECTION_AGE_MS, 10 * kMinuteInMs);
  // Channelz would keep a record of each call and connection that nobody reads.
  builder.AddChannelArgument(GRPC_ARG_ENABLE_CHANNELZ, 0);
}

}  // namespace

RpcServer::RpcServer(Runtime& runtime, absl::Duration stream_idle_timeout)
    : runtime_(runtime),
      streams_(runtime, stream_idle_timeout),
      handlers_{NewSigningService(runtime), NewKeyService(runtime), NewAuditService(runtime),
                NewApprovalService(runtime)} {
  for (const auto& some : handlers_) routes_.insert(some->unary().begin(), some->unary().end());
  services_ = NewGrpcServices(runtime, routes_, streams_);
}

RpcServer::~RpcServer() = default;

absl::StatusOr<Address> RpcServer::Start(const Address& address, const TlsCredentials* tls,
                                         size_t max_connections) {
  grpc::EnableDefaultHealthCheckService(true);
  grpc::ServerBuilder builder;
  SetLimits(builder);
  builder.AddChannelArgument(GRPC_ARG_MAX_ALLOWED_INCOMING_CONNECTIONS,
                             static_cast<int>(max_connections));
  Address bound = address;
  builder.AddListeningPort(address.ToString(), GuardedCredentials(runtime_, tls), &bound.port);
  reflection_.emplace().AddTo(builder);
  for (const auto& service : services_) builder.RegisterService(service.get());
  server_ = builder.BuildAndStart();
  if (server_ == nullptr) return CannotListen(address, "--listen");
  for (const char* name : {kSigningService, kKeyService}) {
    server_->GetHealthCheckService()->SetServingStatus(name, true);
  }
  return bound;
}

void RpcServer::Tick(bool ready) {
  streams_.Tick();
  runtime_.store.ledger().DropUnwanted();
  if (std::exchange(ready_, ready) != ready) {
    server_->GetHealthCheckService()->SetServingStatus(ready);
  }
}

// Shutdown alone would also wait for health watches and reflection streams, which never end.
void RpcServer::Drain(absl::Duration timeout, absl::FunctionRef<void()> close_other_port) {
  runtime_.admission.Close();
  const std::future<void> stopped = std::async(std::launch::async, [&] {
    SetThreadName("lk-drain");
    const std::jthread other(close_other_port);
    std::this_thread::sleep_for(kGuardTime);
    server_->Shutdown();
  });
  if (!runtime_.admission.WaitUntilEmpty(timeout)) {
    runtime_.log.Write(Level::kWarning, "drain_timed_out");
  }
  if (stopped.wait_for(kFlushTime) == std::future_status::ready) return;
  runtime_.out_of_time = true;
  grpc_server_cancel_all_calls(server_->c_server());
  if (stopped.wait_for(kCancelTime) == std::future_status::ready) return;
  runtime_.log.Write(Level::kError, "stopped", {{"error", "some calls were still at work"}});
  std::_Exit(EXIT_FAILURE);
}

}  // namespace leafkeep
