#include "service/rpc/guard.h"

#include <grpc/credentials.h>
#include <grpcpp/security/auth_metadata_processor.h>
#include <grpcpp/security/server_credentials.h>

#include "service/rpc/grpc_exchange.h"
#include "service/rpc/identity.h"
#include "service/wire/grpc_error.h"

namespace leafkeep {
namespace {

class Guard final : public grpc::AuthMetadataProcessor {
 public:
  explicit Guard(Runtime& runtime) : runtime_(runtime) {}

  bool IsBlocking() const override { return false; }

  grpc::Status Process(const InputMetadata& metadata, grpc::AuthContext* peer,
                       OutputMetadata* /*consumed*/, OutputMetadata* /*response*/) override {
    const absl::Status status = Check(metadata, peer);
    if (status.ok()) return grpc::Status::OK;
    if (const std::optional<Reason> reason = ReasonOf(status))
      runtime_.metrics.CountRefusal(*reason);
    return ToGrpc(status);
  }

 private:
  absl::Status Check(const InputMetadata& metadata, const grpc::AuthContext* peer) const {
    if (runtime_.admission.closed()) return ShuttingDown();
    if (runtime_.issuers == nullptr) return absl::OkStatus();
    const auto path = metadata.find(":path");
    if (path != metadata.end() && path->second.starts_with("/leafkeep.")) return absl::OkStatus();
    const std::shared_ptr<const Policy> policy = runtime_.policy.load();
    ASSIGN_OR_RETURN(const Caller caller,
                     Identify(runtime_, *policy, CredentialsOf(peer, metadata)));
    return CheckAcquainted(*policy, caller);
  }

  Runtime& runtime_;
};

// Only gRPC's C interface lets a port without TLS have a guard.
class GuardedPlaintext final : public grpc::ServerCredentials {
 public:
  explicit GuardedPlaintext(Admission& admission)
      : ServerCredentials(grpc_insecure_server_credentials_create()) {
    grpc_server_credentials_set_auth_metadata_processor(c_creds(),
                                                        {.process = Process, .state = &admission});
  }

 private:
  static void Process(void* admission, grpc_auth_context* /*peer*/,
                      const grpc_metadata* /*headers*/, size_t /*count*/,
                      grpc_process_auth_metadata_done_cb done, void* call) {
    const grpc::Status status =
        static_cast<Admission*>(admission)->closed() ? ToGrpc(ShuttingDown()) : grpc::Status::OK;
    done(call, nullptr, 0, nullptr, 0, static_cast<grpc_status_code>(status.error_code()),
         status.error_message().c_str());
  }
};

}  // namespace

std::shared_ptr<grpc::ServerCredentials> GuardedCredentials(Runtime& runtime,
                                                            const TlsCredentials* tls) {
  if (tls == nullptr) return std::make_shared<GuardedPlaintext>(runtime.admission);
  std::shared_ptr<grpc::ServerCredentials> credentials = tls->ForGrpc();
  credentials->SetAuthMetadataProcessor(std::make_shared<Guard>(runtime));
  return credentials;
}

}  // namespace leafkeep
