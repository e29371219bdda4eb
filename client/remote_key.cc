#include "client/remote_key.h"

#include <algorithm>
#include <atomic>
#include <numeric>

#include "absl/strings/ascii.h"
#include "base/crypto.h"
#include "client/connection.h"
#include "client/grpc_status.h"
#include "client/merger.h"
#include "client/watchdog.h"
#include "companions/ecdsa.h"
#include "core/framing.h"
#include "crc32c/crc32c.h"
#include "proto/api_limits.h"
#include "proto/request_id.h"

namespace leafkeep::client {
namespace {

using Signing = v1::SigningService::Stub;

constexpr size_t kChunkSize = size_t{256} << 10;
constexpr size_t kLongestMerged = size_t{4} << 10;  // So that a full batch fits one request.

size_t LongestWhole(const Algorithm& algorithm) {
  return algorithm.info().family->usage == Usage::kStateless ? kMaxStatelessMessageSize
                                                             : kMaxMessageSize;
}

std::string IdFor(const SignOptions& options) {
  return options.request_id.empty() ? NewRequestId() : options.request_id;
}

// One string that is not UTF-8 makes a whole request unreadable, and would fail the other threads.
bool MayShareACall(View message, const SignOptions& options) {
  const auto ascii = [](std::string_view text) {
    return std::ranges::all_of(text, absl::ascii_isascii);
  };
  return message.size() <= kLongestMerged && ascii(options.request_id) &&
         ascii(options.file_name) && std::ranges::all_of(options.labels, [&](const auto& label) {
           return ascii(label.first) && ascii(label.second);
         });
}

// `request` is a SignRequest or an item of a batch.
void FillRequest(View message, const SignOptions& options, const std::string& default_id,
                 auto& request) {
  request.set_message(AsText(message));
  request.set_message_crc32c(crc32c::Crc32c(request.message()));
  request.set_request_id(options.request_id.empty() ? default_id : options.request_id);
  request.set_context(AsText(options.context));
  request.set_prehash(options.prehash);
  request.set_file_name(options.file_name);
  request.set_fixed_width(options.fixed_width);
  request.mutable_labels()->insert(options.labels.begin(), options.labels.end());
}

absl::StatusOr<v1::SignResponse> OutcomeOf(v1::BatchSignResponse::Result& result) {
  if (result.has_response()) return std::move(*result.mutable_response());
  return FromBatchItem(result.error());
}

absl::StatusOr<v1::SignResponse> Or(const absl::Status& failure, v1::SignResponse response) {
  RETURN_IF_ERROR(failure);
  return response;
}

// Whether the daemon may have recorded a request that failed.
bool MayHaveSpent(const absl::Status& failure) {
  return absl::IsUnavailable(failure) || absl::IsDeadlineExceeded(failure) ||
         absl::IsCancelled(failure) || absl::IsUnknown(failure) || absl::IsInternal(failure) ||
         absl::IsDataLoss(failure);
}

// The attempts at one signing call. The last may be refused after an earlier one has spent the
// leaf.
class Attempts {
 public:
  Attempts(Connection& connection, bool waits) : connection_(connection), waits_(waits) {}

  absl::Status Run(absl::FunctionRef<absl::Status(Replica&)> attempt) {
    return connection_.Run(
        [&](Replica& replica) {
          absl::Status status = attempt(replica);
          unsettled_ |= MayHaveSpent(status);
          return status;
        },
        waits_);
  }
  bool unsettled() const { return unsettled_; }

 private:
  Connection& connection_;
  const bool waits_;
  bool unsettled_ = false;
};

// Returns the items to send again. The user learns of all the requests before the first wait.
std::vector<size_t> AwaitEach(ApprovalWait& wait,
                              std::span<absl::StatusOr<v1::SignResponse>> outcomes) {
  std::vector<size_t> expected;
  for (size_t i = 0; i < outcomes.size(); ++i) {
    if (wait.Expect(outcomes[i].status())) expected.push_back(i);
  }
  std::erase_if(expected, [&](size_t i) {
    const absl::Status awaited = wait.Await(outcomes[i].status());
    if (!awaited.ok()) outcomes[i] = awaited;
    return !awaited.ok();
  });
  return expected;
}

class InMemory final : public MessageSource {
 public:
  explicit InMemory(View bytes) : bytes_(bytes) {}
  uint64_t size() const override { return bytes_.size(); }
  absl::Status Read(Pass /*pass*/, Consumer consume) const override { return consume(bytes_); }

 private:
  View bytes_;
};

// Sets `unreadable` if the message failed, and not the daemon.
absl::Status Stream(Replica& replica, const v1::SignStreamRequest& header,
                    const MessageSource& message, v1::SignStreamResponse& response,
                    bool& unreadable) {
  grpc::ClientContext context;
  const auto stream = replica.signing.SignStream(&context, &response);
  // Pings show a daemon that is gone, but not one that answers them and reads nothing.
  std::atomic<bool> stuck = false;
  Watchdog watchdog(replica.patience, [&] {
    stuck = true;
    context.TryCancel();
  });
  bool open = stream->Write(header);
  v1::SignStreamRequest frame;
  absl::Status read = message.Read(MessageSource::Pass::kSending, [&](View piece) {
    for (size_t at = 0; open && at < piece.size(); at += kChunkSize) {
      frame.set_chunk(AsText(piece).substr(at, kChunkSize));
      open = stream->Write(frame);
      watchdog.Feed();
    }
    return open ? absl::OkStatus() : absl::CancelledError();
  });
  unreadable = open && !read.ok();
  if (unreadable) context.TryCancel();
  stream->WritesDone();
  const grpc::Status finished = stream->Finish();
  if (unreadable) return read;
  if (finished.ok() || !stuck) return replica.Outcome(finished);
  return replica.Outcome({grpc::DEADLINE_EXCEEDED, "the stream made no progress for " +
                                                       absl::FormatDuration(replica.patience)});
}

}  // namespace

absl::StatusOr<RemoteKey> RemoteKey::Open(Client client, std::string name, uint32_t version) {
  RemoteKey key(std::move(client), std::move(name));
  v1::GetPublicKeyRequest request;
  request.set_key(key.name_);
  request.set_version(version);
  ASSIGN_OR_RETURN(const v1::GetPublicKeyResponse response, key.client_.GetPublicKey(request));
  ASSIGN_OR_RETURN(key.algorithm_, key.client_.registry_->Find(response.algorithm()));
  key.version_ = response.version();
  key.public_key_ = ToBytes(AsView(response.public_key()));
  // A stateless signature takes so long that nobody should wait for another's.
  if (key.client_.connection_->merges_calls() &&
      key.algorithm_->info().family->usage != Usage::kStateless) {
    key.merger_ = std::make_shared<Merger>();
  }
  return key;
}

RemoteKey RemoteKey::WithoutWaiting() const {
  RemoteKey key = *this;
  key.waits_ = false;
  return key;
}

std::vector<absl::Status> RemoteKey::AwaitApprovals(std::vector<absl::Status> refusals) const {
  std::vector<absl::StatusOr<v1::SignResponse>> outcomes(refusals.begin(), refusals.end());
  ApprovalWait wait = client_.connection_->StartApprovalWait();
  const std::vector<size_t> ready = AwaitEach(wait, outcomes);
  for (size_t i = 0; i < refusals.size(); ++i) refusals[i] = outcomes[i].status();
  for (const size_t i : ready) refusals[i] = absl::OkStatus();
  return refusals;
}

absl::Status RemoteKey::Check(uint64_t message_size, const SignOptions& options) const {
  const AlgorithmInfo& info = algorithm_->info();
  RETURN_IF_ERROR(CheckRequestId(options.request_id));
  if (options.fixed_width && !companions::IsEcdsa(info)) {
    return Error(Reason::kBadRequest, "only ECDSA has a fixed-width form, and this is ", info.name,
                 ". Leave that option out.");
  }
  if (message_size > kMaxStatelessMessageSize && info.family->usage == Usage::kStateless &&
      !companions::IsEcdsa(info)) {
    return Error(Reason::kBadRequest, info.name, " signs at most 15 MiB whole. Sign a digest.");
  }
  RETURN_IF_ERROR(CheckLabels(options.labels));
  return FrameFor(info, options.context, options.prehash, message_size).status();
}

absl::StatusOr<Signature> RemoteKey::Sign(View message, const SignOptions& options) const {
  if (merger_ == nullptr || !MayShareACall(message, options)) return SignAlone(message, options);
  RETURN_IF_ERROR(Check(message.size(), options));
  return merger_->Sign({ToBytes(message), options},
                       [this](std::span<const SignItem> items) { return SignAll(items); });
}

absl::StatusOr<Signature> RemoteKey::SignAlone(View message, const SignOptions& options) const {
  if (message.size() > LongestWhole(*algorithm_)) return SignStream(InMemory(message), options);
  RETURN_IF_ERROR(Check(message.size(), options));
  v1::SignRequest request;
  request.set_key(name_);
  request.set_version(version_);
  FillRequest(message, options, IdFor(options), request);
  v1::SignResponse response;
  Attempts attempts(*client_.connection_, waits_);
  const absl::Status status = attempts.Run(
      [&](Replica& replica) { return replica.Call(&Signing::Sign, request, response); });
  return Accept(Or(status, std::move(response)), request.request_id(), attempts.unsettled());
}

absl::StatusOr<Signature> RemoteKey::Sign(const MessageSource& message,
                                          const SignOptions& options) const {
  if (message.size() > LongestWhole(*algorithm_)) return SignStream(message, options);
  Bytes whole;
  RETURN_IF_ERROR(message.Read(MessageSource::Pass::kSending, [&](View piece) {
    whole.insert(whole.end(), piece.begin(), piece.end());
    return absl::OkStatus();
  }));
  return Sign(whole, options);
}

absl::StatusOr<Signature> RemoteKey::SignStream(const MessageSource& message,
                                                const SignOptions& options) const {
  RETURN_IF_ERROR(Check(message.size(), options));
  if (companions::IsEcdsa(algorithm_->info())) return SignOwnDigest(message, options);
  Sha256Stream hash;
  RETURN_IF_ERROR(message.Read(MessageSource::Pass::kHashing, [&](View piece) {
    hash.Update(piece);
    return absl::OkStatus();
  }));
  v1::SignStreamRequest first;
  v1::SignStreamRequest::Header& header = *first.mutable_header();
  header.set_key(name_);
  header.set_version(version_);
  header.set_request_id(IdFor(options));
  header.set_sha256(AsText(hash.Finish()));
  header.set_file_name(options.file_name);
  header.set_size(message.size());
  header.mutable_labels()->insert(options.labels.begin(), options.labels.end());
  v1::SignStreamResponse response;
  Attempts attempts(*client_.connection_, waits_);
  bool unreadable = false;  // Then the header has spent the leaf.
  const absl::Status status = attempts.Run(
      [&](Replica& replica) { return Stream(replica, first, message, response, unreadable); });
  return Accept(Or(status, response.response()), header.request_id(),
                attempts.unsettled() || unreadable);
}

absl::StatusOr<Signature> RemoteKey::SignOwnDigest(const MessageSource& message,
                                                   SignOptions options) const {
  const std::unique_ptr<Digester> hash = companions::NewOwnHash(algorithm_->info());
  RETURN_IF_ERROR(message.Read(MessageSource::Pass::kHashing, [&](View piece) {
    hash->Update(piece);
    return absl::OkStatus();
  }));
  options.prehash = algorithm_->info().own_prehash;
  return SignAlone(hash->Finish(), options);
}

std::vector<absl::StatusOr<Signature>> RemoteKey::SignAll(std::span<const SignItem> items) const {
  std::vector<absl::StatusOr<Signature>> results;
  while (!items.empty()) {
    const size_t count = ItemsInNextCall(items, algorithm_->info().signature_size);
    if (count == 1) {
      results.push_back(SignAlone(items[0].message, items[0].options));
    } else {
      std::ranges::move(SignBatch(items.first(count)), std::back_inserter(results));
    }
    items = items.subspan(count);
  }
  return results;
}

std::vector<absl::StatusOr<Signature>> RemoteKey::SignBatch(std::span<const SignItem> items) const {
  std::vector<v1::BatchSignRequest::Item> requests(items.size());
  // Each item spells its id out, so that it keeps it when only some are sent again.
  const std::string batch_id = NewRequestId();
  for (size_t i = 0; i < items.size(); ++i)
    FillRequest(items[i].message, items[i].options, IdInBatch(batch_id, i), requests[i]);
  std::vector<absl::StatusOr<v1::SignResponse>> outcomes(items.size());
  std::vector<size_t> pending(items.size());
  std::iota(pending.begin(), pending.end(), 0);

  Attempts attempts(*client_.connection_, waits_);
  const auto send_pending = [&](Replica& replica) -> absl::Status {
    v1::BatchSignRequest request;
    request.set_key(name_);
    request.set_version(version_);
    for (const size_t i : pending) *request.add_items() = requests[i];
    v1::BatchSignResponse reply;
    RETURN_IF_ERROR(replica.Call(&Signing::BatchSign, request, reply));
    if (reply.results_size() != request.items_size()) {
      return absl::InternalError("the daemon's reply does not match the batch.");
    }
    auto result = reply.mutable_results()->begin();
    for (const size_t i : pending) outcomes[i] = OutcomeOf(*result++);
    std::erase_if(pending, [&](size_t i) { return !IsPassing(outcomes[i].status()); });
    return pending.empty() ? absl::OkStatus() : outcomes[pending.front()].status();
  };
  ApprovalWait wait = client_.connection_->StartApprovalWait();
  while (!pending.empty()) {
    const absl::Status last_failure = attempts.Run(send_pending);
    for (const size_t i : pending) outcomes[i] = last_failure;
    pending = waits_ ? AwaitEach(wait, outcomes) : std::vector<size_t>();
  }

  std::vector<absl::StatusOr<Signature>> results;
  results.reserve(items.size());
  for (size_t i = 0; i < items.size(); ++i) {
    results.push_back(Accept(outcomes[i], requests[i].request_id(), attempts.unsettled()));
  }
  return results;
}

absl::StatusOr<Signature> RemoteKey::Accept(const absl::StatusOr<v1::SignResponse>& response,
                                            const std::string& request_id,
                                            bool was_unsettled) const {
  absl::Status status = response.status();
  if (status.ok() && crc32c::Crc32c(response->signature()) != response->signature_crc32c()) {
    status = absl::DataLossError("the signature was damaged on its way here.");
  }
  if (!status.ok()) {
    return was_unsettled || MayHaveSpent(status) ? WithUnsettled(status, {version_, request_id})
                                                 : status;
  }
  Signature signature{.bytes = ToBytes(AsView(response->signature())),
                      .replayed = response->replayed(),
                      .request_id = request_id};
  if (response->has_leaf()) signature.leaf = response->leaf();
  if (response->has_remaining()) signature.remaining = response->remaining();
  return signature;
}

}  // namespace leafkeep::client
