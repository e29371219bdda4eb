#include "absl/strings/match.h"
#include "leafkeep/v1/signing_service.grpc.pb.h"
#include "proto/algorithm_message.h"
#include "service/rpc/messages.h"
#include "service/rpc/services.h"
#include "service/rpc/sign.h"
#include "service/rpc/sign_stream.h"
#include "service/rpc/verify.h"

namespace leafkeep {
namespace {

using Context = grpc::CallbackServerContext;
using Reactor = grpc::ServerUnaryReactor;

class SigningService final : public v1::SigningService::CallbackService {
 public:
  SigningService(Runtime& runtime, Streams& streams) : runtime_(runtime), streams_(streams) {}

  Reactor* Sign(Context* context, const v1::SignRequest* request,
                v1::SignResponse* response) override {
    return StartSign(runtime_, *context, *request, *response);
  }

  Reactor* BatchSign(Context* context, const v1::BatchSignRequest* request,
                     v1::BatchSignResponse* response) override {
    return StartBatchSign(runtime_, *context, *request, *response);
  }

  grpc::ServerReadReactor<v1::SignStreamRequest>* SignStream(
      Context* context, v1::SignStreamResponse* response) override {
    return streams_.Start(*context, *response);
  }

  Reactor* Verify(Context* context, const v1::VerifyRequest* request,
                  v1::VerifyResponse* response) override {
    return StartVerify(runtime_, *context, *request, *response);
  }

  Reactor* GetPublicKey(Context* context, const v1::GetPublicKeyRequest* request,
                        v1::GetPublicKeyResponse* response) override {
    const auto work = [=, this](Call&) -> absl::Status {
      ASSIGN_OR_RETURN(const PublicKey key,
                       runtime_.store.keys().GetPublicKey({request->key(), request->version()}));
      response->set_public_key(AsText(key.bytes));
      response->set_key(request->key());
      response->set_version(key.version);
      response->set_algorithm(key.algorithm->info().name);
      return absl::OkStatus();
    };
    return RunBlocking(runtime_, "GetPublicKey", *context, request->key(), request->ByteSizeLong(),
                       work);
  }

  Reactor* CheckGenuine(Context* context, const v1::CheckGenuineRequest* request,
                        v1::CheckGenuineResponse* response) override {
    const auto work = [=, this](Call&) -> absl::Status {
      RETURN_IF_ERROR(CheckSize("the message", request->message().size(),
                                "Only messages up to that size can be checked."));
      ASSIGN_OR_RETURN(const Genuineness verdict,
                       runtime_.store.keys().CheckGenuine({request->key(), request->version()},
                                                          AsView(request->message()),
                                                          AsView(request->signature())));
      response->set_valid(verdict.valid);
      response->set_genuine(verdict.genuine);
      response->set_version(verdict.version);
      return absl::OkStatus();
    };
    return RunBlocking(runtime_, "CheckGenuine", *context, request->key(), request->ByteSizeLong(),
                       work);
  }

  Reactor* ListAlgorithms(Context* context, const v1::ListAlgorithmsRequest* request,
                          v1::ListAlgorithmsResponse* response) override {
    const auto work = [=, this](Call&) {
      for (const Algorithm* algorithm : runtime_.registry.All()) {
        if (absl::StrContainsIgnoreCase(algorithm->info().name, request->filter())) {
          Fill(algorithm->info(), *response->add_algorithms());
        }
      }
      return absl::OkStatus();
    };
    return RunBlocking(runtime_, "ListAlgorithms", *context, std::nullopt, request->ByteSizeLong(),
                       work);
  }

 private:
  Runtime& runtime_;
  Streams& streams_;
};

}  // namespace

std::unique_ptr<grpc::Service> NewSigningService(Runtime& runtime, Streams& streams) {
  return std::make_unique<SigningService>(runtime, streams);
}

}  // namespace leafkeep
