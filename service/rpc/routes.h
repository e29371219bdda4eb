// A gRPC service whose every request is Screened. It stands in for the generated base classes.

#ifndef LEAFKEEP_SERVICE_RPC_ROUTES_H_
#define LEAFKEEP_SERVICE_RPC_ROUTES_H_

#include <grpcpp/impl/server_callback_handlers.h>
#include <grpcpp/impl/service_type.h>
#include <grpcpp/server_context.h>

#include <list>
#include <string>

#include "absl/strings/str_cat.h"
#include "service/rpc/call.h"
#include "service/rpc/grpc_exchange.h"
#include "service/rpc/unary_route.h"
#include "service/wire/screened.h"

namespace leafkeep {

// It registers each method as the generated code does, which is why it names grpc::internal.
class Routes : public grpc::Service {
  using Context = grpc::CallbackServerContext;

 public:
  const UnaryRoutes& unary() const { return unary_; }

 protected:
  Routes(Runtime& runtime, std::string_view service) : runtime_(runtime), service_(service) {}

  template <typename Self, typename Request, typename Response>
  void Route(MethodId method, void (Self::*handler)(Exchange&, const Request*, Response*)) {
    const auto start = [=, this](Exchange& exchange, const auto& in, auto& out) {
      (static_cast<Self*>(this)->*handler)(exchange, static_cast<const Request*>(&in),
                                           static_cast<Response*>(&out));
    };
    const auto start_grpc = [=, this](Context* context, const Screened<Request>* in,
                                      Response* out) {
      // The default reactor saves each call an allocation and a change of thread.
      grpc::ServerUnaryReactor* reactor = context->DefaultReactor();
      using Unary = GrpcExchange<grpc::ServerUnaryReactor>;
      Exchange& exchange =
          *new (grpc_call_arena_alloc(context->c_call(), sizeof(Unary))) Unary(*context, *reactor);
      in->refusal.ok() ? start(exchange, in->request, *out)
                       : RefuseUnread(runtime_, method, exchange, in->refusal);
      return reactor;
    };
    Add(method, grpc::internal::RpcMethod::NORMAL_RPC,
        new grpc::internal::CallbackUnaryHandler<Screened<Request>, Response>(start_grpc));
    unary_.emplace(paths_.back(), UnaryRoute{method, &Request::default_instance(),
                                             &Response::default_instance(), start});
  }

  template <typename Self, typename Request, typename Response>
  void Route(MethodId method,
             grpc::ServerReadReactor<Screened<Request>>* (Self::*handler)(Context*, Response*)) {
    const auto start = [=, this](Context* context, Response* out) {
      return (static_cast<Self*>(this)->*handler)(context, out);
    };
    Add(method, grpc::internal::RpcMethod::CLIENT_STREAMING,
        new grpc::internal::CallbackClientStreamingHandler<Screened<Request>, Response>(start));
  }

  Runtime& runtime() const { return runtime_; }

  // RunBlocking, for a request that names a key and for one that does not.
  using Work = absl::AnyInvocable<absl::Status(Call&)>;
  void Run(MethodId method, Exchange& exchange, const auto* request, Work work) const {
    RunBlocking(runtime_, method, exchange, request->key(), request->ByteSizeLong(),
                std::move(work));
  }
  void RunWithoutKey(MethodId method, Exchange& exchange, const auto* request, Work work) const {
    RunBlocking(runtime_, method, exchange, std::nullopt, request->ByteSizeLong(), std::move(work));
  }
  void RunWithAnyKey(MethodId method, Exchange& exchange, const auto* request, Work work) const {
    request->key().empty() ? RunWithoutKey(method, exchange, request, std::move(work))
                           : Run(method, exchange, request, std::move(work));
  }

 private:
  void Add(MethodId method, grpc::internal::RpcMethod::RpcType type,
           grpc::internal::MethodHandler* owned) {
    const std::string& path = paths_.emplace_back(absl::StrCat("/", service_, "/", method->name));
    AddMethod(new grpc::internal::RpcServiceMethod(path.c_str(), type, nullptr));
    MarkMethodCallback(static_cast<int>(paths_.size()) - 1, owned);
  }

  Runtime& runtime_;
  const std::string_view service_;
  std::list<std::string> paths_;  // gRPC keeps pointers into them.
  UnaryRoutes unary_;
};

}  // namespace leafkeep

#endif  // LEAFKEEP_SERVICE_RPC_ROUTES_H_
