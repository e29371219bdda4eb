// A client of the Leafkeep daemon. docs/clients.md has an example.

#ifndef LEAFKEEP_CLIENT_CLIENT_H_
#define LEAFKEEP_CLIENT_CLIENT_H_

#include <memory>
#include <utility>

#include "client/errors.h"
#include "client/options.h"
#include "core/schemes/registry.h"
#include "leafkeep/v1/key_service.pb.h"
#include "leafkeep/v1/signing_service.pb.h"

namespace grpc {
class Channel;
}  // namespace grpc

namespace leafkeep::client {

class Connection;

// Each call blocks, and is repeated across the servers for as long as Options says. The proto files
// describe the calls, and errors.h their errors. To sign, use RemoteKey.
//
// Thread-safe, and cheap to copy: copies share their connections. It changes nothing that belongs
// to the whole process, such as signals or logging.
class Client {
 public:
  template <typename Request, typename Response>
  using Method = absl::StatusOr<Response> (Client::*)(const Request&) const;

  // Checks the options. The first call connects.
  static absl::StatusOr<Client> Create(const Options& options);

  absl::StatusOr<v1::VerifyResponse> Verify(const v1::VerifyRequest& request) const;
  absl::StatusOr<v1::GetPublicKeyResponse> GetPublicKey(
      const v1::GetPublicKeyRequest& request) const;
  absl::StatusOr<v1::CheckGenuineResponse> CheckGenuine(
      const v1::CheckGenuineRequest& request) const;
  absl::StatusOr<v1::ListAlgorithmsResponse> ListAlgorithms(
      const v1::ListAlgorithmsRequest& request) const;
  absl::StatusOr<v1::WhoAmIResponse> WhoAmI(const v1::WhoAmIRequest& request) const;
  absl::StatusOr<v1::GetKeyResponse> GetKey(const v1::GetKeyRequest& request) const;
  absl::StatusOr<v1::ListKeysResponse> ListKeys(const v1::ListKeysRequest& request) const;
  absl::StatusOr<v1::ListLedgerEntriesResponse> ListLedgerEntries(
      const v1::ListLedgerEntriesRequest& request) const;
  absl::StatusOr<v1::CheckLedgerResponse> CheckLedger(const v1::CheckLedgerRequest& request) const;
  absl::StatusOr<v1::UpdateKeyResponse> UpdateKey(const v1::UpdateKeyRequest& request) const;
  absl::StatusOr<v1::PromoteKeyVersionResponse> PromoteKeyVersion(
      const v1::PromoteKeyVersionRequest& request) const;
  absl::StatusOr<v1::DisableKeyVersionResponse> DisableKeyVersion(
      const v1::DisableKeyVersionRequest& request) const;
  absl::StatusOr<v1::EnableKeyVersionResponse> EnableKeyVersion(
      const v1::EnableKeyVersionRequest& request) const;
  absl::StatusOr<v1::DestroyKeyVersionResponse> DestroyKeyVersion(
      const v1::DestroyKeyVersionRequest& request) const;
  absl::StatusOr<v1::AdvanceKeyVersionResponse> AdvanceKeyVersion(
      const v1::AdvanceKeyVersionRequest& request) const;
  absl::StatusOr<v1::ConfirmKeyVersionResponse> ConfirmKeyVersion(
      const v1::ConfirmKeyVersionRequest& request) const;
  absl::StatusOr<v1::ListEventsResponse> ListEvents(const v1::ListEventsRequest& request) const;
  absl::StatusOr<v1::CheckEventsResponse> CheckEvents(const v1::CheckEventsRequest& request) const;
  absl::StatusOr<v1::ListApprovalsResponse> ListApprovals(
      const v1::ListApprovalsRequest& request) const;
  absl::StatusOr<v1::GetApprovalResponse> GetApproval(const v1::GetApprovalRequest& request) const;
  absl::StatusOr<v1::GrantApprovalResponse> GrantApproval(
      const v1::GrantApprovalRequest& request) const;
  absl::StatusOr<v1::DenyApprovalResponse> DenyApproval(
      const v1::DenyApprovalRequest& request) const;

  // A request without an id gets a random one, so that a retry makes no second version.
  absl::StatusOr<v1::CreateKeyResponse> CreateKey(const v1::CreateKeyRequest& request) const;
  absl::StatusOr<v1::ImportKeyResponse> ImportKey(const v1::ImportKeyRequest& request) const;
  absl::StatusOr<v1::CreateKeyVersionResponse> CreateKeyVersion(
      const v1::CreateKeyVersionRequest& request) const;

  // An open channel, for a caller that makes asynchronous calls of its own.
  absl::StatusOr<std::shared_ptr<grpc::Channel>> Connect() const;

 private:
  friend class RemoteKey;
  explicit Client(std::shared_ptr<Connection> connection);

  std::shared_ptr<Connection> connection_;
  std::shared_ptr<const Registry> registry_;
};

// 128 random bits in hex.
std::string NewRequestId();

}  // namespace leafkeep::client

#endif  // LEAFKEEP_CLIENT_CLIENT_H_
