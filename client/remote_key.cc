#include "client/remote_key.h"

#include <openssl/rand.h>

#include <array>
#include <csignal>
#include <numeric>

#include "absl/crc/crc32c.h"
#include "cli/shell/console.h"
#include "cli/shell/json.h"
#include "core/framing.h"
#include "leafkeep/v1/signing_service.pb.h"

namespace leafkeep::cli {
namespace {

constexpr size_t kMaxRequestIdSize = 128;
// More than the other fields of a batch's item or result can take.
constexpr size_t kItemOverhead = 1024;

uint32_t Crc(View bytes) { return static_cast<uint32_t>(absl::ComputeCrc32c(AsText(bytes))); }

std::string IdFor(const SignOptions& options) {
  return options.request_id.empty() ? NewRequestId() : options.request_id;
}

// `request` is a SignRequest or an item of a batch.
void FillRequest(View message, const SignOptions& options, auto& request) {
  request.set_message(AsText(message));
  request.set_message_crc32c(Crc(message));
  request.set_request_id(IdFor(options));
  request.set_context(AsText(options.context));
  request.set_prehash(options.prehash);
}

absl::StatusOr<v1::SignResponse> OutcomeOf(const v1::BatchSignResponse::Result& result) {
  if (result.has_response()) return result.response();
  const int code = result.error().code();
  return absl::Status(code == 0 ? absl::StatusCode::kUnknown : static_cast<absl::StatusCode>(code),
                      result.error().message());
}

// Whether the daemon may have recorded a request that failed.
bool MayHaveSpent(const absl::Status& failure) {
  return absl::IsUnavailable(failure) || absl::IsDeadlineExceeded(failure) ||
         absl::IsCancelled(failure) || absl::IsUnknown(failure) || absl::IsInternal(failure) ||
         absl::IsDataLoss(failure);
}

}  // namespace

std::string NewRequestId() {
  std::array<uint8_t, 16> id{};
  LK_CHECK(RAND_bytes(id.data(), id.size()) == 1);
  return ToHex(id);
}

absl::StatusOr<RemoteKey> RemoteKey::Open(Session& session, const std::string& name,
                                          uint32_t version) {
  // From here on, output that cannot be written must be reported: it may have cost a leaf.
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  RemoteKey key;
  ASSIGN_OR_RETURN(key.client_, session.client());
  v1::GetPublicKeyRequest request;
  request.set_key(name);
  request.set_version(version);
  ASSIGN_OR_RETURN(const auto response, key.client_->Call<v1::GetPublicKeyResponse>(request));
  ASSIGN_OR_RETURN(key.algorithm_, session.registry().Find(response.algorithm()));
  key.name_ = name;
  key.version_ = response.version();
  key.public_key_ = ToBytes(AsView(response.public_key()));
  return key;
}

absl::Status RemoteKey::Check(uint64_t message_size, const SignOptions& options) const {
  const AlgorithmInfo& info = algorithm_->info();
  if (options.request_id.size() > kMaxRequestIdSize) {
    return Error(Reason::kBadRequest, "the request id has ", options.request_id.size(),
                 " bytes. Use at most ", kMaxRequestIdSize, ".");
  }
  if (message_size > kMaxMessageSize && info.family->usage == Usage::kStateless) {
    const bool has_prehash = info.family->framing == Framing::kContextOrPrehash;
    return Error(Reason::kBadRequest, info.name, " signs at most 4 MiB whole. Add ",
                 has_prehash ? "--prehash sha512" : "--digest sha512", ", also when verifying.");
  }
  return FrameFor(info, options.context, options.prehash, message_size).status();
}

absl::StatusOr<Signature> RemoteKey::Sign(View message, const SignOptions& options) const {
  RETURN_IF_ERROR(Check(message.size(), options));
  v1::SignRequest request;
  request.set_key(name_);
  request.set_version(version_);
  FillRequest(message, options, request);
  return Accept(client_->Call<v1::SignResponse>(request), request.request_id());
}

absl::StatusOr<Signature> RemoteKey::SignFile(const InputFile& file,
                                              const SignOptions& options) const {
  if (file.size() <= kMaxMessageSize) {
    ASSIGN_OR_RETURN(const Bytes message, file.ReadAll());
    return Sign(message, options);
  }
  RETURN_IF_ERROR(Check(file.size(), options));
  ASSIGN_OR_RETURN(const Bytes digest, file.Digest("sha256"));
  v1::SignStreamRequest request;
  v1::SignStreamRequest::Header& header = *request.mutable_header();
  header.set_key(name_);
  header.set_version(version_);
  header.set_request_id(IdFor(options));
  header.set_sha256(AsText(digest));
  header.set_size(file.size());
  return Accept(client_->SignStream(request, file), header.request_id());
}

std::vector<absl::StatusOr<Signature>> RemoteKey::SignAll(std::span<const Item> items) const {
  std::vector<absl::StatusOr<Signature>> results;
  while (!items.empty()) {
    size_t count = 0;
    for (size_t request = 0, reply = 0; count < std::min(items.size(), kMaxBatchItems); ++count) {
      request += items[count].message.size() + kItemOverhead;
      reply += algorithm_->info().signature_size + kItemOverhead;
      if (std::max(request, reply) > kMaxMessageSize) break;
    }
    if (count <= 1) {
      results.push_back(Sign(items[0].message, items[0].options));
    } else {
      std::ranges::move(SignBatch(items.first(count)), std::back_inserter(results));
    }
    items = items.subspan(std::max<size_t>(count, 1));
  }
  return results;
}

std::vector<absl::StatusOr<Signature>> RemoteKey::SignBatch(std::span<const Item> items) const {
  std::vector<v1::BatchSignRequest::Item> requests(items.size());
  for (size_t i = 0; i < items.size(); ++i) {
    FillRequest(items[i].message, items[i].options, requests[i]);
  }
  std::vector<absl::StatusOr<v1::SignResponse>> outcomes(items.size());
  std::vector<size_t> pending(items.size());
  std::iota(pending.begin(), pending.end(), 0);

  const absl::Status last_failure = client_->WithRetries(Retry::kAlways, [&]() -> absl::Status {
    v1::BatchSignRequest request;
    request.set_key(name_);
    request.set_version(version_);
    for (const size_t i : pending) *request.add_items() = requests[i];
    ASSIGN_OR_RETURN(const auto reply,
                     client_->Call<v1::BatchSignResponse>(request, Retry::kNever));
    if (reply.results_size() != request.items_size()) {
      return absl::InternalError("the daemon's reply does not match the batch.");
    }
    auto result = reply.results().begin();
    for (const size_t i : pending) outcomes[i] = OutcomeOf(*result++);
    std::erase_if(pending, [&](size_t i) { return !IsPassing(outcomes[i].status()); });
    return pending.empty() ? absl::OkStatus() : outcomes[pending.front()].status();
  });
  for (const size_t i : pending) outcomes[i] = last_failure;

  std::vector<absl::StatusOr<Signature>> results;
  results.reserve(items.size());
  for (size_t i = 0; i < items.size(); ++i) {
    results.push_back(Accept(outcomes[i], requests[i].request_id()));
  }
  return results;
}

absl::StatusOr<Signature> RemoteKey::Accept(const absl::StatusOr<v1::SignResponse>& response,
                                            const std::string& request_id) const {
  absl::Status status = response.status();
  if (status.ok() && Crc(AsView(response->signature())) != response->signature_crc32c()) {
    status = absl::DataLossError("the signature was damaged on its way here.");
  }
  if (MayHaveSpent(status)) {
    return absl::Status(status.code(),
                        absl::StrCat(status.message(), "\n", HowToRepeat(request_id)));
  }
  RETURN_IF_ERROR(status);
  Signature signature{.bytes = ToBytes(AsView(response->signature())),
                      .replayed = response->replayed(),
                      .request_id = request_id};
  if (response->has_leaf()) signature.leaf = response->leaf();
  if (response->has_remaining()) signature.remaining = response->remaining();
  return signature;
}

std::string RemoteKey::HowToRepeat(const std::string& request_id) const {
  return absl::StrCat("To sign the same bytes again without spending a second leaf, use ",
                      "--key-version ", version_, " --request-id ", request_id);
}

std::string RemoteKey::ToJson(const Signature& signature) const {
  v1::SignResponse response;
  response.set_signature(AsText(signature.bytes));
  response.set_key(name_);
  response.set_version(version_);
  response.set_algorithm(algorithm_->info().name);
  if (signature.leaf) response.set_leaf(*signature.leaf);
  if (signature.remaining) response.set_remaining(*signature.remaining);
  response.set_replayed(signature.replayed);
  response.set_signature_crc32c(Crc(signature.bytes));
  return JsonObject({{"request_id", signature.request_id}}, cli::ToJson(response));
}

std::string RemoteKey::Describe(const Signature& signature) const {
  std::string text = absl::StrCat(name_, " version ", version_);
  if (signature.leaf) absl::StrAppend(&text, ", leaf ", *signature.leaf);
  if (signature.replayed) text += ", a repeat that spent nothing";
  if (signature.remaining) {
    absl::StrAppend(&text, ", ", FormatCount(*signature.remaining, "signature"), " left");
  }
  return text;
}

}  // namespace leafkeep::cli
