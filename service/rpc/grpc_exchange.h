// A call on the gRPC port.

#ifndef LEAFKEEP_SERVICE_RPC_GRPC_EXCHANGE_H_
#define LEAFKEEP_SERVICE_RPC_GRPC_EXCHANGE_H_

#include <grpc/grpc_security_constants.h>
#include <grpcpp/security/auth_context.h>
#include <grpcpp/server_context.h>

#include <string_view>

#include "absl/time/clock.h"
#include "service/rpc/exchange.h"

namespace leafkeep {

// `metadata` is a call's headers, as a multimap of grpc::string_ref.
inline Credentials CredentialsOf(const grpc::AuthContext* peer, const auto& metadata) {
  Credentials credentials;
  if (peer != nullptr) {
    for (const grpc::string_ref& pem : peer->FindPropertyValues(GRPC_X509_PEM_CERT_PROPERTY_NAME)) {
      credentials.certificate = {pem.data(), pem.size()};
    }
  }
  for (auto [header, end] = metadata.equal_range("authorization"); header != end; ++header) {
    credentials.authorization.emplace_back(header->second.data(), header->second.size());
  }
  return credentials;
}

template <typename Reactor>
class GrpcExchange : public Exchange {
 public:
  GrpcExchange(grpc::CallbackServerContext& context, Reactor& reactor)
      : context_(context), reactor_(reactor) {}

  Credentials credentials() const override {
    return CredentialsOf(context_.auth_context().get(), context_.client_metadata());
  }
  // gRPC keeps it by a steady clock too, and only gives it out by the wall's.
  Instant deadline() const override {
    const absl::Duration left = absl::FromChrono(context_.deadline()) - absl::Now();
    return Instant::Now() + left;
  }
  bool IsCancelled() const override { return context_.IsCancelled(); }
  void Reply(const grpc::Status& status) override { reactor_.Finish(status); }

 private:
  grpc::CallbackServerContext& context_;
  Reactor& reactor_;
};

}  // namespace leafkeep

#endif  // LEAFKEEP_SERVICE_RPC_GRPC_EXCHANGE_H_
