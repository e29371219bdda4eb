#include "absl/strings/match.h"
#include "formats/identifiers.h"
#include "leafkeep/v1/signing_service.pb.h"
#include "proto/algorithm_message.h"
#include "service/rpc/routes.h"
#include "service/rpc/services.h"
#include "service/rpc/sign.h"
#include "service/rpc/verify.h"
#include "service/wire/messages.h"

namespace leafkeep {
namespace {

void Fill(const Policy::Grant& grant, v1::WhoAmIResponse::Grant& message) {
  message.mutable_keys()->Assign(grant.keys.begin(), grant.keys.end());
  for (const auto& [name, right] : kRightNames) {
    if ((grant.permissions.rights & right) != 0) message.add_rights(name);
  }
  const DailyQuotas& quotas = grant.permissions.quotas;  // One rule has at most one.
  if (quotas.own) message.set_leaves_per_day(*quotas.own);
  if (!quotas.shared.empty()) message.set_leaves_per_day(quotas.shared.begin()->second);
  message.set_quota_shared(!quotas.shared.empty());
}

void Fill(const Policy::ApprovalRule& rule, v1::WhoAmIResponse::ApprovalRule& message) {
  message.mutable_keys()->Assign(rule.keys.begin(), rule.keys.end());
  for (const Guarded kind : rule.kinds)
    message.add_calls(kind == Guarded::kSign ? "sign" : "admin");
  message.set_count(rule.count);
}

class SigningService final : public Routes {
 public:
  explicit SigningService(Runtime& runtime) : Routes(runtime, kSigningService) {
    Route("Sign", &SigningService::Sign);
    Route("BatchSign", &SigningService::BatchSign);
    Route("Verify", &SigningService::Verify);
    Route("GetPublicKey", &SigningService::GetPublicKey);
    Route("CheckGenuine", &SigningService::CheckGenuine);
    Route("ListAlgorithms", &SigningService::ListAlgorithms);
    Route("WhoAmI", &SigningService::WhoAmI);
  }

 private:
  void Sign(Exchange& exchange, const v1::SignRequest* request, v1::SignResponse* response) {
    StartSign(runtime(), exchange, *request, *response);
  }

  void BatchSign(Exchange& exchange, const v1::BatchSignRequest* request,
                 v1::BatchSignResponse* response) {
    StartBatchSign(runtime(), exchange, *request, *response);
  }

  void Verify(Exchange& exchange, const v1::VerifyRequest* request, v1::VerifyResponse* response) {
    StartVerify(runtime(), exchange, *request, *response);
  }

  void GetPublicKey(Exchange& exchange, const v1::GetPublicKeyRequest* request,
                    v1::GetPublicKeyResponse* response) {
    const auto work = [=, this](Call&) -> absl::Status {
      ASSIGN_OR_RETURN(const PublicKey key,
                       runtime().store.keys().GetPublicKey({request->key(), request->version()}));
      response->set_public_key(AsText(key.bytes));
      response->set_key(request->key());
      response->set_version(key.version);
      response->set_algorithm(key.algorithm->info().name);
      leafkeep::Fill(key.algorithm->info(), *response->mutable_parameters());
      response->set_subject_public_key_info(
          AsText(formats::SubjectPublicKeyInfo(*key.algorithm, key.bytes).value_or(Bytes())));
      return absl::OkStatus();
    };
    Run("GetPublicKey", exchange, request, work);
  }

  void CheckGenuine(Exchange& exchange, const v1::CheckGenuineRequest* request,
                    v1::CheckGenuineResponse* response) {
    const auto work = [=, this](Call&) -> absl::Status {
      RETURN_IF_ERROR(CheckSize("the message", request->message().size(),
                                "Only messages up to that size can be checked."));
      ASSIGN_OR_RETURN(const Genuineness verdict,
                       runtime().store.keys().CheckGenuine({request->key(), request->version()},
                                                           AsView(request->message()),
                                                           AsView(request->signature())));
      response->set_valid(verdict.valid);
      response->set_genuine(verdict.genuine);
      response->set_version(verdict.version);
      return absl::OkStatus();
    };
    Run("CheckGenuine", exchange, request, work);
  }

  void ListAlgorithms(Exchange& exchange, const v1::ListAlgorithmsRequest* request,
                      v1::ListAlgorithmsResponse* response) {
    const auto work = [=, this](Call&) {
      for (const Algorithm* algorithm : runtime().registry.All()) {
        if (absl::StrContainsIgnoreCase(algorithm->info().name, request->filter())) {
          leafkeep::Fill(algorithm->info(), *response->add_algorithms());
        }
      }
      return absl::OkStatus();
    };
    RunWithoutKey("ListAlgorithms", exchange, request, work);
  }

  void WhoAmI(Exchange& exchange, const v1::WhoAmIRequest* /*request*/,
              v1::WhoAmIResponse* response) {
    Call call(runtime(), "WhoAmI", exchange);
    const absl::StatusOr<std::vector<Policy::Grant>> grants = call.AdmitWithoutRight();
    if (grants.ok()) {
      response->set_caller(call.caller());
      if (!runtime().plaintext)
        leafkeep::Fill(call.caller_expiry(), *response->mutable_expire_time());
      for (const Policy::Grant& grant : *grants) Fill(grant, *response->add_grants());
      for (const Policy::ApprovalRule& rule : call.policy()->ApprovalRulesFor(*grants)) {
        Fill(rule, *response->add_approval_rules());
      }
    }
    call.Finish(grants.status());
  }
};

}  // namespace

std::unique_ptr<Routes> NewSigningService(Runtime& runtime) {
  return std::make_unique<SigningService>(runtime);
}

}  // namespace leafkeep
