#include "service/rpc/grpc_services.h"

#include <array>

#include "leafkeep/v1/key_service.grpc.pb.h"
#include "leafkeep/v1/signing_service.grpc.pb.h"
#include "service/rpc/call.h"
#include "service/rpc/grpc_exchange.h"
#include "service/wire/screened.h"

namespace leafkeep {
namespace {

using Context = grpc::CallbackServerContext;
using Reactor = grpc::ServerUnaryReactor;

// It owns itself until its reply.
class UnaryExchange final : public GrpcExchange<Reactor> {
 public:
  UnaryExchange(Context& context, Reactor& reactor, const UnaryRoute& route, grpc::ByteBuffer& out)
      : GrpcExchange(context, reactor),
        request(route.request->New()),
        response(route.response->New()),
        out_(out) {}

  void Reply(const grpc::Status& status) override {
    const std::unique_ptr<UnaryExchange> self(this);
    GrpcExchange::Reply(status.ok() ? Serialize(*response, out_) : status);
  }

  const std::unique_ptr<UnaryRoute::Message> request;
  const std::unique_ptr<UnaryRoute::Message> response;

 private:
  grpc::ByteBuffer& out_;
};

class Dispatch {
 public:
  Dispatch(Runtime& runtime, const UnaryRoutes& routes) : runtime_(runtime) {
    for (const auto& [path, route] : routes) by_method_[route.method.index()] = &route;
  }

  Reactor* operator()(MethodId method, Context& context, const grpc::ByteBuffer& in,
                      grpc::ByteBuffer& out) const {
    const UnaryRoute& route = *by_method_[method.index()];
    Reactor* reactor = context.DefaultReactor();  // It saves each call a change of thread.
    auto* exchange = new UnaryExchange(context, *reactor, route, out);
    // The bytes belong to this call alone; gRPC only hands them over as const.
    const absl::Status parsed =
        ParseScreened(const_cast<grpc::ByteBuffer&>(in), *exchange->request);
    parsed.ok() ? route.start(*exchange, *exchange->request, *exchange->response)
                : RefuseUnread(runtime_, method, *exchange, parsed);
    return reactor;
  }

 private:
  Runtime& runtime_;
  std::array<const UnaryRoute*, kMethods.size()> by_method_{};
};

// gRPC generates a class template for each method, and a service derives from all of them in turn.
// clang-format off
#define SIGNING_METHODS(X) X(Sign) X(BatchSign) X(Verify) X(GetPublicKey) X(CheckGenuine)         \
  X(ListAlgorithms) X(WhoAmI)
#define KEY_METHODS(X) X(CreateKey) X(ImportKey) X(GetKey) X(ListKeys) X(UpdateKey)               \
  X(CreateKeyVersion) X(PromoteKeyVersion) X(DisableKeyVersion) X(EnableKeyVersion)               \
  X(DestroyKeyVersion) X(AdvanceKeyVersion) X(ConfirmKeyVersion) X(ListLedgerEntries)             \
  X(CheckLedger) X(ListEvents) X(CheckEvents) X(ListApprovals) X(GetApproval) X(GrantApproval)    \
  X(DenyApproval)
// NOLINTBEGIN(bugprone-macro-parentheses)
#define SIGNING_LAYER(name) v1::SigningService::WithRawCallbackMethod_##name<
#define KEY_LAYER(name) v1::KeyService::WithRawCallbackMethod_##name<
#define END_LAYER(name) >
#define DISPATCH(name)                                                                            \
  Reactor* name(Context* context, const grpc::ByteBuffer* in, grpc::ByteBuffer* out) override {   \
    return dispatch_(#name, *context, *in, *out);                                                 \
  }
// NOLINTEND(bugprone-macro-parentheses)
using SigningBase = SIGNING_METHODS(SIGNING_LAYER) SIGNING_LAYER(SignStream)
    v1::SigningService::Service END_LAYER(SignStream) SIGNING_METHODS(END_LAYER);
using KeyBase = KEY_METHODS(KEY_LAYER) v1::KeyService::Service KEY_METHODS(END_LAYER);
// clang-format on

class GrpcSigning final : public SigningBase {
 public:
  GrpcSigning(const Dispatch& dispatch, Streams& streams)
      : dispatch_(dispatch), streams_(streams) {}

  Streams::Reactor* SignStream(Context* context, grpc::ByteBuffer* out) override {
    return streams_.Start(*context, *out);
  }
  SIGNING_METHODS(DISPATCH)

 private:
  const Dispatch dispatch_;
  Streams& streams_;
};

class GrpcKeys final : public KeyBase {
 public:
  explicit GrpcKeys(const Dispatch& dispatch) : dispatch_(dispatch) {}

  KEY_METHODS(DISPATCH)

 private:
  const Dispatch dispatch_;
};

}  // namespace

std::vector<std::unique_ptr<grpc::Service>> NewGrpcServices(Runtime& runtime,
                                                            const UnaryRoutes& routes,
                                                            Streams& streams) {
  const Dispatch dispatch(runtime, routes);
  std::vector<std::unique_ptr<grpc::Service>> services;
  services.push_back(std::make_unique<GrpcSigning>(dispatch, streams));
  services.push_back(std::make_unique<GrpcKeys>(dispatch));
  return services;
}

}  // namespace leafkeep
