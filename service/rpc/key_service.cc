// KeyService: the calls on keys and their versions.

#include <utility>

#include "leafkeep/v1/key_service.pb.h"
#include "proto/api_limits.h"
#include "service/rpc/call.h"
#include "service/rpc/routes.h"
#include "service/rpc/services.h"
#include "service/wire/messages.h"
#include "service/wire/paging.h"
#include "storage/keys/key_manager.h"

namespace leafkeep {
namespace {

void FillWithApprovals(const Call& call, const KeyInfo& key, v1::Key& message) {
  Fill(key, message);
  message.set_approvals_to_sign(Policy::QuorumFor(call.policy(), key.name, Guarded::kSign).count);
  message.set_approvals_to_administer(
      Policy::QuorumFor(call.policy(), key.name, Guarded::kAdmin).count);
}

constexpr size_t kMaxSecretSize = 4096;  // Beyond any scheme's. Locked memory is scarce.

NewKey NewKeyOf(const auto& request) {
  return {request.key(), request.algorithm(), FromMessage(request.settings()),
          request.request_id()};
}

// The key's settings after an act, for the log.
std::string Describe(const KeyInfo& key) {
  const KeySettings& settings = key.settings;
  return absl::StrCat("algorithm=", key.versions.front().algorithm->info().name, " max_signatures=",
                      settings.max_signatures ? absl::StrCat(*settings.max_signatures) : "none",
                      " reserve=", settings.reserve.value_or(0),
                      " successor_at=", settings.successor_at.value_or(0),
                      " auto_promote=", settings.auto_promote.value_or(false) ? "true" : "false",
                      settings.exportable == true ? " exportable=true" : "",
                      settings.anchored == true ? " anchored=true" : "");
}

// The request belongs to this call alone; gRPC only hands it over as const.
Secret TakeSecret(const v1::ImportKeyRequest& request) {
  std::string& field = *const_cast<v1::ImportKeyRequest&>(request).mutable_secret();
  Secret secret = field.size() <= kMaxSecretSize ? Secret(AsView(field)) : Secret();
  Wipe({reinterpret_cast<uint8_t*>(field.data()), field.size()});
  return secret;
}

// A token is the name of a key that the caller has seen, so it tells of no other.
absl::Status ListVisibleKeys(Call& call, const v1::ListKeysRequest& request,
                             v1::ListKeysResponse& response) {
  ASSIGN_OR_RETURN(const size_t page_size, PageSize(request.page_size()));
  std::string after = request.page_token();
  if (!after.empty() && !CheckKeyName(after).ok()) return BadPageToken();
  for (size_t count = page_size + 1;; count = kMaxPageSize) {
    ASSIGN_OR_RETURN(const std::vector<KeyInfo> keys,
                     call.runtime().store.keys().List(after, count));
    for (const KeyInfo& key : keys) {
      if (!call.MaySee(key.name)) continue;
      if (std::cmp_equal(response.keys_size(), page_size)) {
        response.set_next_page_token(response.keys().rbegin()->name());
        return absl::OkStatus();
      }
      FillWithApprovals(call, key, *response.add_keys());
    }
    if (keys.size() < count) return absl::OkStatus();
    after = keys.back().name;
  }
}

class KeyService final : public Routes {
 public:
  explicit KeyService(Runtime& runtime)
      : Routes(runtime, kKeyService), keys_(runtime.store.keys()) {
    Route("CreateKey", &KeyService::CreateKey);
    Route("ImportKey", &KeyService::ImportKey);
    Route("GetKey", &KeyService::GetKey);
    Route("ListKeys", &KeyService::ListKeys);
    Route("UpdateKey", &KeyService::UpdateKey);
    Route("CreateKeyVersion", &KeyService::CreateKeyVersion);
    Route("PromoteKeyVersion", &KeyService::PromoteKeyVersion);
    Route("DisableKeyVersion", &KeyService::DisableKeyVersion);
    Route("EnableKeyVersion", &KeyService::EnableKeyVersion);
    Route("DestroyKeyVersion", &KeyService::DestroyKeyVersion);
    Route("AdvanceKeyVersion", &KeyService::AdvanceKeyVersion);
    Route("ConfirmKeyVersion", &KeyService::ConfirmKeyVersion);
  }

 private:
  void CreateKey(Exchange& exchange, const v1::CreateKeyRequest* request,
                 v1::CreateKeyResponse* response) {
    Run("CreateKey", exchange, request, [=, this](Call& call) -> absl::Status {
      if (!request->validate_only()) {
        return Reply(call, keys_.Create(NewKeyOf(*request), call.caller()), response);
      }
      ASSIGN_OR_RETURN(const absl::Duration estimate, keys_.EstimateCreate(NewKeyOf(*request)));
      call.NoteNoAct();
      response->set_estimated_seconds(absl::ToDoubleSeconds(estimate));
      return absl::OkStatus();
    });
  }

  void ImportKey(Exchange& exchange, const v1::ImportKeyRequest* request,
                 v1::ImportKeyResponse* response) {
    auto work = [=, this, secret = TakeSecret(*request)](Call& call) -> absl::Status {
      if (secret.size() != request->secret().size()) {
        return Error(Reason::kBadRequest, "the secret is too long to be a scheme's raw secret.");
      }
      if (!request->has_next_leaf()) {
        return Error(Reason::kBadRequest, "next_leaf is required: the first leaf that the old ",
                     "signer has not used, or 0 if it never signed.");
      }
      ImportedSecret imported{Secret(secret.view()), request->next_leaf(),
                              ToBytes(AsView(request->public_key())),
                              ToBytes(AsView(request->last_signature()))};
      imported.levels_known = request->levels_known();
      if (request->has_leaf_limit()) imported.leaf_limit = request->leaf_limit();
      return Reply(call, keys_.Import(NewKeyOf(*request), std::move(imported), call.caller()),
                   response, absl::StrCat(" next_leaf=", request->next_leaf()));
    };
    Run("ImportKey", exchange, request, std::move(work));
  }

  void GetKey(Exchange& exchange, const v1::GetKeyRequest* request, v1::GetKeyResponse* response) {
    Run("GetKey", exchange, request,
        [=, this](Call& call) { return Reply(call, keys_.Get(request->key()), response); });
  }

  void ListKeys(Exchange& exchange, const v1::ListKeysRequest* request,
                v1::ListKeysResponse* response) {
    RunWithoutKey("ListKeys", exchange, request,
                  [=](Call& call) { return ListVisibleKeys(call, *request, *response); });
  }

  void UpdateKey(Exchange& exchange, const v1::UpdateKeyRequest* request,
                 v1::UpdateKeyResponse* response) {
    Run("UpdateKey", exchange, request, [=, this](Call& call) {
      return Reply(call,
                   keys_.Update(request->key(), FromMessage(request->settings()), call.caller()),
                   response);
    });
  }

  void CreateKeyVersion(Exchange& exchange, const v1::CreateKeyVersionRequest* request,
                        v1::CreateKeyVersionResponse* response) {
    Run("CreateKeyVersion", exchange, request, [=, this](Call& call) {
      return Reply(call, keys_.Rotate(request->key(), call.caller(), request->request_id()),
                   response);
    });
  }

  void PromoteKeyVersion(Exchange& exchange, const v1::PromoteKeyVersionRequest* request,
                         v1::PromoteKeyVersionResponse* response) {
    Change("PromoteKeyVersion", &KeyManager::Promote, exchange, request, response);
  }

  void DisableKeyVersion(Exchange& exchange, const v1::DisableKeyVersionRequest* request,
                         v1::DisableKeyVersionResponse* response) {
    Change("DisableKeyVersion", &KeyManager::Disable, exchange, request, response);
  }

  void EnableKeyVersion(Exchange& exchange, const v1::EnableKeyVersionRequest* request,
                        v1::EnableKeyVersionResponse* response) {
    Change("EnableKeyVersion", &KeyManager::Enable, exchange, request, response);
  }

  void DestroyKeyVersion(Exchange& exchange, const v1::DestroyKeyVersionRequest* request,
                         v1::DestroyKeyVersionResponse* response) {
    Change("DestroyKeyVersion", &KeyManager::Destroy, exchange, request, response);
  }

  void AdvanceKeyVersion(Exchange& exchange, const v1::AdvanceKeyVersionRequest* request,
                         v1::AdvanceKeyVersionResponse* response) {
    Run("AdvanceKeyVersion", exchange, request, [=, this](Call& call) {
      const VersionRef ref{request->key(), request->version()};
      return Reply(call, keys_.Advance(ref, request->next_leaf(), call.caller()), response);
    });
  }

  void ConfirmKeyVersion(Exchange& exchange, const v1::ConfirmKeyVersionRequest* request,
                         v1::ConfirmKeyVersionResponse* response) {
    Run("ConfirmKeyVersion", exchange, request, [=, this](Call& call) -> absl::Status {
      const VersionRef ref{request->key(), request->version()};
      std::optional<uint64_t> next_leaf;
      if (request->has_next_leaf()) next_leaf = request->next_leaf();
      if (!request->validate_only()) {
        return Reply(call, keys_.Confirm(ref, next_leaf, request->stamps(), call.caller()),
                     response);
      }
      ASSIGN_OR_RETURN(const ConfirmationPlan plan, keys_.PlanConfirmation(ref, next_leaf));
      call.NoteNoAct();
      Fill(plan.version, *response->mutable_key_version());
      response->set_stamps(plan.stamps);
      response->set_next_leaf(plan.next_leaf);
      if (plan.last_signature.has_value()) {
        Fill(ref.key, {plan.version.version, plan.version.algorithm}, *plan.last_signature,
             *response->mutable_last_signature());
      }
      if (plan.last_event.has_value()) Fill(*plan.last_event, *response->mutable_last_event());
      return absl::OkStatus();
    });
  }

  void Change(MethodId method,
              absl::StatusOr<VersionInfo> (KeyManager::*act)(const VersionRef&, std::string_view),
              Exchange& exchange, const auto* request, auto* response) {
    Run(method, exchange, request, [=, this](Call& call) {
      return Reply(call, (keys_.*act)({request->key(), request->version()}, call.caller()),
                   response);
    });
  }

  static absl::Status Reply(Call& call, const absl::StatusOr<KeyInfo>& key, auto* response,
                            std::string_view more_detail = "") {
    RETURN_IF_ERROR(key.status());
    call.NoteDetail(absl::StrCat(Describe(*key), more_detail));
    FillWithApprovals(call, *key, *response->mutable_key());
    return absl::OkStatus();
  }

  static absl::Status Reply(Call& call, const absl::StatusOr<VersionInfo>& version,
                            auto* response) {
    RETURN_IF_ERROR(version.status());
    call.NoteVersion(version->version);
    call.NoteDetail(absl::StrCat("next_leaf=", version->next_leaf));
    Fill(*version, *response->mutable_key_version());
    return absl::OkStatus();
  }

  KeyManager& keys_;
};

}  // namespace

std::unique_ptr<Routes> NewKeyService(Runtime& runtime) {
  return std::make_unique<KeyService>(runtime);
}

}  // namespace leafkeep
