// The handlers of some unary RPCs, which both ports share.

#ifndef LEAFKEEP_SERVICE_RPC_ROUTES_H_
#define LEAFKEEP_SERVICE_RPC_ROUTES_H_

#include <string>

#include "absl/strings/str_cat.h"
#include "service/rpc/call.h"
#include "service/rpc/unary_route.h"

namespace leafkeep {

class Routes {
 public:
  virtual ~Routes() = default;

  const UnaryRoutes& unary() const { return unary_; }

 protected:
  Routes(Runtime& runtime, std::string_view service) : runtime_(runtime), service_(service) {}

  template <typename Self, typename Request, typename Response>
  void Route(MethodId method, void (Self::*handler)(Exchange&, const Request*, Response*)) {
    const auto start = [=, this](Exchange& exchange, const auto& in, auto& out) {
      (static_cast<Self*>(this)->*handler)(exchange, static_cast<const Request*>(&in),
                                           static_cast<Response*>(&out));
    };
    unary_.emplace(
        absl::StrCat("/", service_, "/", method->name),
        UnaryRoute{method, &Request::default_instance(), &Response::default_instance(), start});
  }

  Runtime& runtime() const { return runtime_; }

  // RunBlocking, for a request that names a key and for one that does not.
  using Work = absl::AnyInvocable<absl::Status(Call&)>;
  void Run(MethodId method, Exchange& exchange, const auto* request, Work work) const {
    std::string_view request_id;
    if constexpr (requires { request->request_id(); }) request_id = request->request_id();
    RunBlocking(runtime_, method, exchange, {request->key(), request->ByteSizeLong(), request_id},
                std::move(work));
  }
  void RunWithoutKey(MethodId method, Exchange& exchange, const auto* request, Work work) const {
    RunBlocking(runtime_, method, exchange, {.size = request->ByteSizeLong()}, std::move(work));
  }
  void RunWithAnyKey(MethodId method, Exchange& exchange, const auto* request, Work work) const {
    request->key().empty() ? RunWithoutKey(method, exchange, request, std::move(work))
                           : Run(method, exchange, request, std::move(work));
  }

 private:
  Runtime& runtime_;
  const std::string_view service_;
  UnaryRoutes unary_;
};

}  // namespace leafkeep

#endif  // LEAFKEEP_SERVICE_RPC_ROUTES_H_
