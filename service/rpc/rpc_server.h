// The gRPC port.

#ifndef LEAFKEEP_SERVICE_RPC_RPC_SERVER_H_
#define LEAFKEEP_SERVICE_RPC_RPC_SERVER_H_

#include <array>
#include <memory>
#include <optional>

#include "absl/functional/function_ref.h"
#include "absl/time/time.h"
#include "base/address.h"
#include "service/access/tls.h"
#include "service/rpc/reflection.h"
#include "service/rpc/runtime.h"
#include "service/rpc/sign_stream.h"
#include "service/rpc/unary_route.h"

namespace grpc {
class Server;
class Service;
}  // namespace grpc

namespace leafkeep {

class Routes;

// Its methods are for one thread. Drain it before it is destroyed.
class RpcServer {
 public:
  RpcServer(Runtime& runtime, absl::Duration stream_idle_timeout);
  ~RpcServer();

  // Returns the address with the port that was picked. Without `tls`, serves plaintext.
  absl::StatusOr<Address> Start(const Address& address, const TlsCredentials* tls,
                                size_t max_connections);

  const UnaryRoutes& unary_routes() const { return routes_; }

  // Ends idle streams and calls that nobody waits for, and tells gRPC's health service whether the
  // daemon is `ready`.
  void Tick(bool ready);

  // Takes no more calls, gives those under way `timeout` to finish, and cancels the rest. Ends the
  // process if some do not even stop then, which is as safe as a crash. `close_other_port`
  // runs meanwhile, and returns once that port's calls have ended.
  void Drain(absl::Duration timeout, absl::FunctionRef<void()> close_other_port);

 private:
  Runtime& runtime_;
  Streams streams_;
  const std::array<std::unique_ptr<Routes>, 4> handlers_;
  UnaryRoutes routes_;
  std::vector<std::unique_ptr<grpc::Service>> services_;
  std::optional<Reflection> reflection_;
  std::unique_ptr<grpc::Server> server_;
  bool ready_ = true;
};

}  // namespace leafkeep

#endif  // LEAFKEEP_SERVICE_RPC_RPC_SERVER_H_
