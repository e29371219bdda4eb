#include "tests/harness/client.h"

#include <google/protobuf/text_format.h>
#include <grpc/grpc_security.h>
#include <grpcpp/grpcpp.h>

#include <atomic>

#include "absl/strings/cord.h"
#include "absl/strings/str_join.h"
#include "absl/time/clock.h"
#include "client/grpc_status.h"
#include "core/framing.h"
#include "leafkeep/v1/key_service.grpc.pb.h"
#include "leafkeep/v1/signing_service.grpc.pb.h"

namespace leafkeep::harness {
namespace {

constexpr std::string_view kDetails = "type.googleapis.com/google.rpc.Status";

std::shared_ptr<grpc::Channel> NewChannel(const std::string& address,
                                          const ClientOptions& options) {
  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  arguments.SetInt(GRPC_ARG_ENABLE_RETRIES, 0);
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, 100);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 100);
  arguments.SetMaxReceiveMessageSize(-1);
  const std::unique_ptr<grpc_ssl_session_cache, void (*)(grpc_ssl_session_cache*)> sessions(
      grpc_ssl_session_cache_create_lru(1), grpc_ssl_session_cache_destroy);
  if (options.resumes_sessions) {
    arguments.SetSslTargetNameOverride("server");  // gRPC keeps sessions by name, not by address.
    const grpc_arg cache = grpc_ssl_session_cache_create_channel_arg(sessions.get());
    arguments.SetPointerWithVtable(cache.key, cache.value.pointer.p, cache.value.pointer.vtable);
  }
  const auto read = [](const std::string& path) { return path.empty() ? "" : ReadFile(path); };
  auto credentials =
      options.ca.empty()
          ? grpc::InsecureChannelCredentials()
          : grpc::SslCredentials({read(options.ca), read(options.cert_key), read(options.cert)});
  if (!options.token.empty()) {
    credentials =
        grpc::CompositeChannelCredentials(credentials, grpc::AccessTokenCredentials(options.token));
  }
  return grpc::CreateCustomChannel(address, credentials, arguments);
}

absl::Status Convert(const grpc::Status& from) {
  absl::Status status = client::FromGrpc(from);
  if (!from.error_details().empty()) status.SetPayload(kDetails, absl::Cord(from.error_details()));
  return status;
}

}  // namespace

void Proto::ParseInto(google::protobuf::Message& message) const {
  if (!google::protobuf::TextFormat::ParseFromString(text_, &message)) {
    Fail(absl::StrCat("not a ", message.GetTypeName(), ": ", text_));
  }
}

struct Client::Parts {
  template <typename Stub, typename Request, typename Response>
  absl::StatusOr<Response> Call(Stub& stub,
                                grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&,
                                                             Response*),
                                const Request& request) {
    grpc::ClientContext context;
    context.set_deadline(Deadline());
    Response response;
    RETURN_IF_ERROR(Convert((stub.*method)(&context, request, &response)));
    return response;
  }

  std::chrono::system_clock::time_point Deadline() const {
    return absl::ToChronoTime(absl::Now() + options.timeout);
  }

  std::string PublicKeyOf(std::string_view key, uint32_t version, bool refresh) {
    const std::string name = absl::StrCat(key, "/", version);
    if (auto known = options.oracle->Recall(name); known && !refresh) return *known;
    absl::StatusOr<v1::GetPublicKeyResponse> reply;
    const v1::GetPublicKeyRequest request = Proto("key: '", key, "' version: ", version);
    (void)WaitUntil([&] {
      reply = Call(signing, &v1::SigningService::Stub::GetPublicKey, request);
      return !absl::IsUnavailable(reply.status()) && !absl::IsDeadlineExceeded(reply.status());
    });
    options.oracle->Remember(name, Must(reply).public_key());
    return reply->public_key();
  }

  void Show(const v1::SignResponse& response, std::string_view message,
            std::string_view context = "", std::string_view prehash = "") {
    if (options.oracle == nullptr) return;
    const Bytes frame = Must(FrameFor(Must(FindAlgorithm(response.algorithm()))->info(),
                                      AsView(context), prehash, message.size()));
    const std::optional<uint64_t> leaf = options.oracle->Record(
        response.algorithm(), PublicKeyOf(response.key(), response.version(), false),
        absl::StrCat(AsText(frame), message), response.signature());
    if (leaf && *leaf != response.leaf()) {
      Fail(absl::StrCat("a reply names leaf ", response.leaf(), " and is signed by ", *leaf));
    }
  }

  const ClientOptions options;
  const std::shared_ptr<grpc::Channel> channel;
  v1::SigningService::Stub signing{channel};
  v1::KeyService::Stub keys{channel};
};

Client::Client(const std::string& address, const ClientOptions& options)
    : parts_(std::make_unique<Parts>(options, NewChannel(address, options))) {}

Client::~Client() = default;

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names.
#define LK_PLAIN_RPC(stub, Name)                                                      \
  absl::StatusOr<v1::Name##Response> Client::Name(const v1::Name##Request& request) { \
    return parts_->Call(parts_->stub, &decltype(Parts::stub)::Name, request);         \
  }
// NOLINTEND(bugprone-macro-parentheses)
LK_PLAIN_RPC(signing, Verify)
LK_PLAIN_RPC(signing, GetPublicKey)
LK_PLAIN_RPC(signing, CheckGenuine)
LK_PLAIN_RPC(signing, ListAlgorithms)
LK_PLAIN_RPC(signing, WhoAmI)
LK_PLAIN_RPC(keys, CreateKey)
LK_PLAIN_RPC(keys, ImportKey)
LK_PLAIN_RPC(keys, GetKey)
LK_PLAIN_RPC(keys, ListKeys)
LK_PLAIN_RPC(keys, UpdateKey)
LK_PLAIN_RPC(keys, CreateKeyVersion)
LK_PLAIN_RPC(keys, PromoteKeyVersion)
LK_PLAIN_RPC(keys, DisableKeyVersion)
LK_PLAIN_RPC(keys, EnableKeyVersion)
LK_PLAIN_RPC(keys, DestroyKeyVersion)
LK_PLAIN_RPC(keys, AdvanceKeyVersion)
LK_PLAIN_RPC(keys, ConfirmKeyVersion)
LK_PLAIN_RPC(keys, ListLedgerEntries)
LK_PLAIN_RPC(keys, CheckLedger)
LK_PLAIN_RPC(keys, ListEvents)
LK_PLAIN_RPC(keys, CheckEvents)
LK_PLAIN_RPC(keys, ListApprovals)
LK_PLAIN_RPC(keys, GetApproval)
LK_PLAIN_RPC(keys, GrantApproval)
LK_PLAIN_RPC(keys, DenyApproval)
#undef LK_PLAIN_RPC

absl::StatusOr<v1::SignResponse> Client::Sign(const v1::SignRequest& request) {
  ASSIGN_OR_RETURN(v1::SignResponse response,
                   parts_->Call(parts_->signing, &v1::SigningService::Stub::Sign, request));
  parts_->Show(response, request.message(), request.context(), request.prehash());
  return response;
}

absl::StatusOr<v1::BatchSignResponse> Client::BatchSign(const v1::BatchSignRequest& request) {
  ASSIGN_OR_RETURN(v1::BatchSignResponse response,
                   parts_->Call(parts_->signing, &v1::SigningService::Stub::BatchSign, request));
  if (response.results_size() != request.items_size()) Fail("not one result for each item");
  for (int i = 0; i < request.items_size(); ++i) {
    const v1::BatchSignRequest::Item& item = request.items(i);
    if (!response.results(i).has_response()) continue;
    parts_->Show(response.results(i).response(), item.message(), item.context(), item.prehash());
  }
  return response;
}

absl::StatusOr<v1::SignResponse> Client::SignStream(const v1::SignStreamRequest::Header& header,
                                                    const Strings& chunks) {
  grpc::ClientContext context;
  context.set_deadline(parts_->Deadline());
  v1::SignStreamResponse reply;
  const auto writer = parts_->signing.SignStream(&context, &reply);
  v1::SignStreamRequest frame;
  *frame.mutable_header() = header;
  bool open = writer->Write(frame);
  for (const std::string& chunk : chunks) {
    frame.set_chunk(chunk);
    open = open && writer->Write(frame);
  }
  writer->WritesDone();
  RETURN_IF_ERROR(Convert(writer->Finish()));
  if (parts_->options.oracle != nullptr) parts_->Show(reply.response(), absl::StrJoin(chunks, ""));
  return reply.response();
}

absl::StatusOr<v1::SignResponse> Client::Sign(std::string_view key, std::string_view message,
                                              std::string_view request_id) {
  v1::SignRequest request;
  request.set_key(key);
  request.set_message(message);
  static std::atomic<uint64_t> calls = 0;
  request.set_request_id(request_id.empty() ? absl::StrCat("call ", ++calls)
                                            : std::string(request_id));
  return Sign(request);
}

absl::StatusOr<v1::KeyVersion> Client::WaitForKey(std::string_view key, uint32_t version) {
  absl::StatusOr<v1::GetKeyResponse> reply;
  v1::KeyVersion found;
  (void)WaitUntil([&] {
    reply = GetKey(Proto("key: '", key, "'"));
    if (!reply.ok()) return true;
    for (const v1::KeyVersion& candidate : reply->key().versions()) {
      if (version == 0 || candidate.version() == version) found = candidate;
    }
    return found.state() > v1::KEY_STATE_PENDING_GENERATION;
  });
  RETURN_IF_ERROR(reply.status());
  if (found.state() != v1::KEY_STATE_ENABLED) {
    return absl::FailedPreconditionError(
        absl::StrCat(key, " is ", v1::KeyState_Name(found.state()), ": ", found.failure()));
  }
  if (parts_->options.oracle != nullptr) parts_->PublicKeyOf(key, found.version(), true);
  return found;
}

absl::StatusOr<v1::KeyVersion> Client::CreateAndWait(std::string_view key,
                                                     std::string_view algorithm,
                                                     const v1::KeySettings& settings) {
  v1::CreateKeyRequest request;
  request.set_key(key);
  request.set_algorithm(algorithm);
  *request.mutable_settings() = settings;
  RETURN_IF_ERROR(CreateKey(request).status());
  return WaitForKey(key);
}

absl::StatusOr<v1::KeyVersion> Client::Confirm(std::string_view key, uint32_t version,
                                               std::optional<uint64_t> next_leaf) {
  v1::ConfirmKeyVersionRequest request = Proto("key: '", key, "' version: ", version);
  if (next_leaf.has_value()) request.set_next_leaf(*next_leaf);
  request.set_validate_only(true);
  ASSIGN_OR_RETURN(const v1::ConfirmKeyVersionResponse shown, ConfirmKeyVersion(request));
  request.set_validate_only(false);
  request.set_stamps(shown.stamps());
  ASSIGN_OR_RETURN(const v1::ConfirmKeyVersionResponse done, ConfirmKeyVersion(request));
  return done.key_version();
}

absl::StatusOr<int> Client::ConfirmAll() {
  ASSIGN_OR_RETURN(const v1::ListKeysResponse listed, ListKeys(Proto("page_size: 1000")));
  int count = 0;
  for (const v1::Key& key : listed.keys()) {
    for (const v1::KeyVersion& version : key.versions()) {
      if (!version.unconfirmed()) continue;
      RETURN_IF_ERROR(Confirm(key.name(), version.version()).status());
      ++count;
    }
  }
  return count;
}

bool Client::WaitForConnection() {
  // A channel can still look ready after its peer has died, so only a call tells.
  return WaitUntil([&] {
    const absl::Status status = ListAlgorithms(Proto("filter: 'none'")).status();
    return !absl::IsUnavailable(status) && !absl::IsDeadlineExceeded(status);
  });
}

std::string Client::DetailsOf(const absl::Status& status) {
  return std::string(status.GetPayload(kDetails).value_or(absl::Cord()));
}

std::shared_ptr<grpc::Channel> Client::channel() const { return parts_->channel; }

}  // namespace leafkeep::harness
