#include "client/client.h"

#include "absl/cleanup/cleanup.h"
#include "base/crypto.h"
#include "client/connection.h"
#include "companions/algorithms.h"
#include "core/secret.h"

namespace leafkeep::client {
namespace {

using Signing = v1::SigningService::Stub;
using Keys = v1::KeyService::Stub;

template <typename Request>
Request WithId(Request request) {
  if (request.request_id().empty()) request.set_request_id(NewRequestId());
  return request;
}

}  // namespace

std::string NewRequestId() {
  std::array<uint8_t, 16> id{};
  FillRandom(id);
  return ToHex(id);
}

Client::Client(std::shared_ptr<Connection> connection)
    : connection_(std::move(connection)),
      registry_(std::make_shared<Registry>(Cpu::Detect(), companions::Algorithms())) {}

absl::StatusOr<Client> Client::Create(const Options& options) {
  ASSIGN_OR_RETURN(std::unique_ptr<Connection> connection, Connection::Create(options));
  return Client(std::move(connection));
}

absl::StatusOr<v1::VerifyResponse> Client::Verify(const v1::VerifyRequest& request) const {
  return connection_->Call(&Signing::Verify, request);
}

absl::StatusOr<v1::GetPublicKeyResponse> Client::GetPublicKey(
    const v1::GetPublicKeyRequest& request) const {
  return connection_->Call(&Signing::GetPublicKey, request);
}

absl::StatusOr<v1::CheckGenuineResponse> Client::CheckGenuine(
    const v1::CheckGenuineRequest& request) const {
  return connection_->Call(&Signing::CheckGenuine, request);
}

absl::StatusOr<v1::ListAlgorithmsResponse> Client::ListAlgorithms(
    const v1::ListAlgorithmsRequest& request) const {
  return connection_->Call(&Signing::ListAlgorithms, request);
}

absl::StatusOr<v1::WhoAmIResponse> Client::WhoAmI(const v1::WhoAmIRequest& request) const {
  return connection_->Call(&Signing::WhoAmI, request);
}

absl::StatusOr<v1::GetKeyResponse> Client::GetKey(const v1::GetKeyRequest& request) const {
  return connection_->Call(&Keys::GetKey, request);
}

absl::StatusOr<v1::ListKeysResponse> Client::ListKeys(const v1::ListKeysRequest& request) const {
  return connection_->Call(&Keys::ListKeys, request);
}

absl::StatusOr<v1::ListLedgerEntriesResponse> Client::ListLedgerEntries(
    const v1::ListLedgerEntriesRequest& request) const {
  return connection_->Call(&Keys::ListLedgerEntries, request);
}

absl::StatusOr<v1::CheckLedgerResponse> Client::CheckLedger(
    const v1::CheckLedgerRequest& request) const {
  return connection_->Call(&Keys::CheckLedger, request);
}

absl::StatusOr<v1::UpdateKeyResponse> Client::UpdateKey(const v1::UpdateKeyRequest& request) const {
  return connection_->Call(&Keys::UpdateKey, request);
}

absl::StatusOr<v1::PromoteKeyVersionResponse> Client::PromoteKeyVersion(
    const v1::PromoteKeyVersionRequest& request) const {
  return connection_->Call(&Keys::PromoteKeyVersion, request);
}

absl::StatusOr<v1::DisableKeyVersionResponse> Client::DisableKeyVersion(
    const v1::DisableKeyVersionRequest& request) const {
  return connection_->Call(&Keys::DisableKeyVersion, request);
}

absl::StatusOr<v1::EnableKeyVersionResponse> Client::EnableKeyVersion(
    const v1::EnableKeyVersionRequest& request) const {
  return connection_->Call(&Keys::EnableKeyVersion, request);
}

absl::StatusOr<v1::DestroyKeyVersionResponse> Client::DestroyKeyVersion(
    const v1::DestroyKeyVersionRequest& request) const {
  return connection_->Call(&Keys::DestroyKeyVersion, request);
}

absl::StatusOr<v1::AdvanceKeyVersionResponse> Client::AdvanceKeyVersion(
    const v1::AdvanceKeyVersionRequest& request) const {
  return connection_->Call(&Keys::AdvanceKeyVersion, request);
}

absl::StatusOr<v1::ConfirmKeyVersionResponse> Client::ConfirmKeyVersion(
    const v1::ConfirmKeyVersionRequest& request) const {
  return connection_->Call(&Keys::ConfirmKeyVersion, request);
}

absl::StatusOr<v1::ListEventsResponse> Client::ListEvents(
    const v1::ListEventsRequest& request) const {
  return connection_->Call(&Keys::ListEvents, request);
}

absl::StatusOr<v1::CheckEventsResponse> Client::CheckEvents(
    const v1::CheckEventsRequest& request) const {
  return connection_->Call(&Keys::CheckEvents, request);
}

absl::StatusOr<v1::ListApprovalsResponse> Client::ListApprovals(
    const v1::ListApprovalsRequest& request) const {
  return connection_->Call(&Keys::ListApprovals, request);
}

absl::StatusOr<v1::GetApprovalResponse> Client::GetApproval(
    const v1::GetApprovalRequest& request) const {
  return connection_->Call(&Keys::GetApproval, request);
}

absl::StatusOr<v1::GrantApprovalResponse> Client::GrantApproval(
    const v1::GrantApprovalRequest& request) const {
  return connection_->Call(&Keys::GrantApproval, request);
}

absl::StatusOr<v1::DenyApprovalResponse> Client::DenyApproval(
    const v1::DenyApprovalRequest& request) const {
  return connection_->Call(&Keys::DenyApproval, request);
}

absl::StatusOr<v1::CreateKeyResponse> Client::CreateKey(const v1::CreateKeyRequest& request) const {
  return connection_->Call(&Keys::CreateKey, WithId(request));
}

absl::StatusOr<v1::ImportKeyResponse> Client::ImportKey(const v1::ImportKeyRequest& request) const {
  v1::ImportKeyRequest copy = WithId(request);
  const absl::Cleanup wipe = [&secret = *copy.mutable_secret()] {
    Wipe({reinterpret_cast<uint8_t*>(secret.data()), secret.size()});
  };
  return connection_->Call(&Keys::ImportKey, copy);
}

absl::StatusOr<v1::CreateKeyVersionResponse> Client::CreateKeyVersion(
    const v1::CreateKeyVersionRequest& request) const {
  return connection_->Call(&Keys::CreateKeyVersion, WithId(request));
}

absl::StatusOr<std::shared_ptr<grpc::Channel>> Client::Connect() const {
  std::shared_ptr<grpc::Channel> channel;
  RETURN_IF_ERROR(connection_->Run([&](Replica& replica) {
    channel = replica.channel;
    return absl::OkStatus();
  }));
  return channel;
}

}  // namespace leafkeep::client
