// A blocking client of the gRPC API. ReasonOf() gives the reason of any error that it returns.

#ifndef LEAFKEEP_TESTS_HARNESS_CLIENT_H_
#define LEAFKEEP_TESTS_HARNESS_CLIENT_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "leafkeep/v1/key_service.pb.h"
#include "leafkeep/v1/signing_service.pb.h"
#include "tests/harness/oracle.h"
#include "tests/harness/process.h"

namespace grpc {
class Channel;
}  // namespace grpc

namespace leafkeep::harness {

// A message from its text format, for whichever type is wanted:
//   client.UpdateKey(Proto("key: 'a' settings { reserve: 2 }"));
class Proto {
 public:
  template <typename... Pieces>
  explicit Proto(const Pieces&... pieces) : text_(absl::StrCat(pieces...)) {}

  template <std::derived_from<google::protobuf::Message> Message>
  operator Message() const {  // NOLINT(google-explicit-constructor)
    Message message;
    ParseInto(message);
    return message;
  }

 private:
  void ParseInto(google::protobuf::Message& message) const;

  std::string text_;
};

struct ClientOptions {
  // If set, it is shown every signature that arrives.
  Oracle* oracle = nullptr;
  // Files. Plaintext without `ca`.
  std::string ca;
  std::string cert;
  std::string cert_key;
  std::string token;              // A bearer token itself, for every call.
  bool resumes_sessions = false;  // Whether a new connection resumes the last one's TLS session.
  absl::Duration timeout = kPatience;  // For each call.
};

// Thread-safe, with a connection of its own. It never retries, and a call fails at once while the
// daemon is down.
class Client {
 public:
  explicit Client(const std::string& address, const ClientOptions& options = {});
  ~Client();

  absl::StatusOr<v1::SignResponse> Sign(const v1::SignRequest& request);
  absl::StatusOr<v1::BatchSignResponse> BatchSign(const v1::BatchSignRequest& request);
  absl::StatusOr<v1::VerifyResponse> Verify(const v1::VerifyRequest& request);
  absl::StatusOr<v1::GetPublicKeyResponse> GetPublicKey(const v1::GetPublicKeyRequest& request);
  absl::StatusOr<v1::CheckGenuineResponse> CheckGenuine(const v1::CheckGenuineRequest& request);
  absl::StatusOr<v1::ListAlgorithmsResponse> ListAlgorithms(
      const v1::ListAlgorithmsRequest& request);
  absl::StatusOr<v1::WhoAmIResponse> WhoAmI(const v1::WhoAmIRequest& request);
  absl::StatusOr<v1::CreateKeyResponse> CreateKey(const v1::CreateKeyRequest& request);
  absl::StatusOr<v1::ImportKeyResponse> ImportKey(const v1::ImportKeyRequest& request);
  absl::StatusOr<v1::GetKeyResponse> GetKey(const v1::GetKeyRequest& request);
  absl::StatusOr<v1::ListKeysResponse> ListKeys(const v1::ListKeysRequest& request);
  absl::StatusOr<v1::UpdateKeyResponse> UpdateKey(const v1::UpdateKeyRequest& request);
  absl::StatusOr<v1::CreateKeyVersionResponse> CreateKeyVersion(
      const v1::CreateKeyVersionRequest& request);
  absl::StatusOr<v1::PromoteKeyVersionResponse> PromoteKeyVersion(
      const v1::PromoteKeyVersionRequest& request);
  absl::StatusOr<v1::DisableKeyVersionResponse> DisableKeyVersion(
      const v1::DisableKeyVersionRequest& request);
  absl::StatusOr<v1::EnableKeyVersionResponse> EnableKeyVersion(
      const v1::EnableKeyVersionRequest& request);
  absl::StatusOr<v1::DestroyKeyVersionResponse> DestroyKeyVersion(
      const v1::DestroyKeyVersionRequest& request);
  absl::StatusOr<v1::AdvanceKeyVersionResponse> AdvanceKeyVersion(
      const v1::AdvanceKeyVersionRequest& request);
  absl::StatusOr<v1::ConfirmKeyVersionResponse> ConfirmKeyVersion(
      const v1::ConfirmKeyVersionRequest& request);
  absl::StatusOr<v1::ListLedgerEntriesResponse> ListLedgerEntries(
      const v1::ListLedgerEntriesRequest& request);
  absl::StatusOr<v1::CheckLedgerResponse> CheckLedger(const v1::CheckLedgerRequest& request);
  absl::StatusOr<v1::ListEventsResponse> ListEvents(const v1::ListEventsRequest& request);
  absl::StatusOr<v1::CheckEventsResponse> CheckEvents(const v1::CheckEventsRequest& request);
  absl::StatusOr<v1::ListApprovalsResponse> ListApprovals(const v1::ListApprovalsRequest& request);
  absl::StatusOr<v1::GetApprovalResponse> GetApproval(const v1::GetApprovalRequest& request);
  absl::StatusOr<v1::GrantApprovalResponse> GrantApproval(const v1::GrantApprovalRequest& request);
  absl::StatusOr<v1::DenyApprovalResponse> DenyApproval(const v1::DenyApprovalRequest& request);
  absl::StatusOr<v1::SignResponse> SignStream(const v1::SignStreamRequest::Header& header,
                                              const Strings& chunks);

  // Without an id, it makes one up, so that each call asks for a new leaf.
  absl::StatusOr<v1::SignResponse> Sign(std::string_view key, std::string_view message,
                                        std::string_view request_id = "");
  // Waits until the version, by default the newest, is enabled. Its failure is an error.
  absl::StatusOr<v1::KeyVersion> WaitForKey(std::string_view key, uint32_t version = 0);
  absl::StatusOr<v1::KeyVersion> CreateAndWait(std::string_view key, std::string_view algorithm,
                                               const v1::KeySettings& settings = {});
  // Both calls of a confirmation.
  absl::StatusOr<v1::KeyVersion> Confirm(std::string_view key, uint32_t version = 0,
                                         std::optional<uint64_t> next_leaf = std::nullopt);
  // Confirms each unconfirmed version at the leaf that the stores hold, and returns how many.
  absl::StatusOr<int> ConfirmAll();

  // Waits until there is a connection, as after the daemon's restart.
  [[nodiscard]] bool WaitForConnection();
  // The serialized google.rpc.Status of a failed call, if it carried one.
  static std::string DetailsOf(const absl::Status& status);
  // For tests that use gRPC themselves.
  std::shared_ptr<grpc::Channel> channel() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace leafkeep::harness

#endif  // LEAFKEEP_TESTS_HARNESS_CLIENT_H_
