#include "tests/service/fixture.h"

#include <openssl/sha.h>

#include <future>

#include "absl/strings/match.h"
#include "absl/time/clock.h"
#include "client/grpc_status.h"
#include "grpcpp/generic/generic_stub.h"
#include "leafkeep/v1/signing_service.grpc.pb.h"

namespace leafkeep::harness {
namespace {

using client::FromGrpc;

void BePatient(grpc::ClientContext& context) {
  context.set_deadline(absl::ToChronoTime(absl::Now() + kPatience));
}

}  // namespace

std::string Result(const absl::Status& status) {
  if (status.ok()) return "OK";
  return ReasonOf(status) ? std::string(NameOf(*ReasonOf(status))) : status.ToString();
}

testing::AssertionResult Contains(std::string_view text, std::string_view part) {
  if (absl::StrContains(text, part)) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "no \"" << part << "\" in:\n" << text;
}

v1::KeyVersion FirstVersion(Client& client, std::string_view key) {
  return Must(client.GetKey(Proto("key: '", key, "'"))).key().versions(0);
}

v1::BatchSignRequest BatchOf(std::string_view key, int count) {
  v1::BatchSignRequest request;
  request.set_key(key);
  for (int i = 0; i < count; ++i) request.add_items()->set_message(absl::StrCat("item ", i));
  return request;
}

std::string Sha256Of(std::string_view message) {
  Bytes digest(SHA256_DIGEST_LENGTH);
  SHA256(AsView(message).data(), message.size(), digest.data());
  return std::string(AsText(digest));
}

v1::SignStreamRequest::Header HeaderFor(std::string_view key, std::string_view message,
                                        std::string_view request_id) {
  v1::SignStreamRequest::Header header;
  header.set_key(key);
  header.set_sha256(Sha256Of(message));
  header.set_request_id(request_id);
  return header;
}

struct OpenStream::Parts {
  v1::SigningService::Stub stub;
  grpc::ClientContext context;
  v1::SignStreamResponse reply;
  std::unique_ptr<grpc::ClientWriter<v1::SignStreamRequest>> writer;
};

OpenStream::OpenStream(const Client& client) : parts_(new Parts{{client.channel()}}) {
  BePatient(parts_->context);
  parts_->writer = parts_->stub.SignStream(&parts_->context, &parts_->reply);
}

OpenStream::~OpenStream() { parts_->context.TryCancel(); }

void OpenStream::Send(const v1::SignStreamRequest& frame) { parts_->writer->Write(frame); }

void OpenStream::Send(const v1::SignStreamRequest::Header& header) {
  v1::SignStreamRequest frame;
  *frame.mutable_header() = header;
  Send(frame);
}

void OpenStream::SendChunk(std::string_view chunk) {
  v1::SignStreamRequest frame;
  frame.set_chunk(chunk);
  Send(frame);
}

absl::StatusOr<v1::SignResponse> OpenStream::Close() {
  parts_->writer->WritesDone();
  return WaitForTheDaemonToEndIt();
}

absl::StatusOr<v1::SignResponse> OpenStream::WaitForTheDaemonToEndIt() {
  RETURN_IF_ERROR(FromGrpc(parts_->writer->Finish()));
  return parts_->reply.response();
}

std::vector<const google::protobuf::MethodDescriptor*> EveryRpc() {
  std::vector<const google::protobuf::MethodDescriptor*> methods;
  for (const auto* file :
       {v1::SignRequest::descriptor()->file(), v1::GetKeyRequest::descriptor()->file()}) {
    for (int i = 0; i < file->service_count(); ++i) {
      for (int j = 0; j < file->service(i)->method_count(); ++j) {
        methods.push_back(file->service(i)->method(j));
      }
    }
  }
  return methods;
}

std::string PathOf(const google::protobuf::MethodDescriptor& method) {
  return absl::StrCat("/", method.service()->full_name(), "/", method.name());
}

std::string RequestNaming(const std::string& key,
                          const google::protobuf::MethodDescriptor& method) {
  const std::unique_ptr<google::protobuf::Message> request(
      google::protobuf::MessageFactory::generated_factory()
          ->GetPrototype(method.input_type())
          ->New());
  if (const auto* field = method.input_type()->FindFieldByName("key")) {
    request->GetReflection()->SetString(request.get(), field, key);
  } else if (method.client_streaming()) {
    request->CopyFrom(v1::SignStreamRequest(Proto("header { key: '", key, "' }")));
  }
  return request->SerializeAsString();
}

bool HealthIsServing(const Client& client) {
  // HealthCheckResponse{status: SERVING}.
  return CallByName(client, "/grpc.health.v1.Health/Check", "").value_or("") == "\x08\x01";
}

absl::StatusOr<std::string> CallByName(const Client& client, const std::string& path,
                                       const std::string& request) {
  grpc::ClientContext context;
  BePatient(context);
  grpc::Slice slice(request);
  const grpc::ByteBuffer in(&slice, 1);
  grpc::ByteBuffer out;
  std::promise<grpc::Status> done;
  grpc::GenericStub stub(client.channel());
  stub.UnaryCall(&context, path, {}, &in, &out,
                 [&](const grpc::Status& status) { done.set_value(status); });
  RETURN_IF_ERROR(FromGrpc(done.get_future().get()));
  if (!out.DumpToSingleSlice(&slice).ok()) return "";
  return std::string(slice.begin(), slice.end());
}

StalledLedger::StalledLedger(const std::string& database)
    : database_(database), session_(database) {
  Must(session_.Run("BEGIN; LOCK TABLE ledger IN EXCLUSIVE MODE"));
}

bool StalledLedger::WaitForABatch() const {
  return WaitUntil([&] {
    return SqlNumber(database_,
                     "SELECT count(*) FROM pg_locks WHERE NOT granted AND "
                     "relation = 'ledger'::regclass") > 0;
  });
}

Daemon& SharedDaemonTest::daemon() {
  static const FreshStores stores;
  static Daemon daemon(stores);
  return daemon;
}

void SharedDaemonTest::Create(const char* algorithm, const std::string& settings) {
  Must(client_.CreateAndWait(key_, algorithm, Proto(settings)));
}

std::string SharedDaemonTest::NewKeyName() {
  static int count = 0;
  return absl::StrCat("key-", ++count);
}

}  // namespace leafkeep::harness
