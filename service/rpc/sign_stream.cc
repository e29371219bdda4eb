#include "service/rpc/sign_stream.h"

#include <optional>
#include <utility>

#include "absl/time/clock.h"
#include "grpcpp/server_context.h"
#include "grpcpp/support/server_callback.h"
#include "proto/api_limits.h"
#include "service/rpc/grpc_exchange.h"
#include "service/rpc/sign.h"
#include "service/wire/screened.h"

namespace leafkeep {
namespace {

constexpr size_t kSha256Size = 32;

absl::Status TooLong() {
  return Error(Reason::kBadRequest, "a stream may have at most 64 GiB. Sign a digest instead.");
}

}  // namespace

// One step is under way at a time: a read, the ledger's work or a task of a pool.
class Streams::Stream final : public Reactor {
 public:
  Stream(Streams& streams, grpc::CallbackServerContext& context, grpc::ByteBuffer& out)
      : streams_(streams),
        exchange_(context, *this),
        call_(streams.runtime_, "SignStream", exchange_),
        out_(out) {
    if (const absl::Status admitted = call_.AdmitWithoutKey(kSign); admitted.ok()) {
      ReadNext();
    } else {
      End(admitted);
    }
  }

  void End(const absl::Status& status) {
    leaf_.reset();
    call_.Finish(status);
  }

  void OnReadDone(bool ok) override {
    {
      const MutexLock lock(streams_.mutex_);
      if (streams_.waiting_.erase(this) == 0) return;  // Tick has ended the stream.
    }
    const absl::Status status = ok ? OnFrame() : OnClose();
    if (!status.ok()) End(status);
  }

  void OnDone() override { delete this; }

 private:
  // Each of these four either fails or starts the next step, after which `this` may be gone.
  absl::Status OnFrame() {
    RETURN_IF_ERROR(ParseScreened(read_, frame_));
    return leaf_ ? OnChunk() : OnHeader();
  }

  absl::Status OnHeader() {
    if (!frame_.has_header()) return NoHeader();
    header_ = std::move(*frame_.mutable_header());
    call_.NoteRequestId(header_.request_id());
    RETURN_IF_ERROR(call_.AuthorizeLate(header_.key()));
    if (header_.sha256().size() != kSha256Size) {
      return Error(Reason::kBadRequest, "the header needs the 32 bytes of the message's SHA-256.");
    }
    if (header_.size() > kMaxStreamSize) return TooLong();

    SpendRequest request = call_.NewSpendRequest(header_.version(), header_.request_id());
    request.stream_digest = ToBytes(AsView(header_.sha256()));
    request.file_name = header_.file_name();
    request.labels.insert(header_.labels().begin(), header_.labels().end());
    request.done = [this](absl::StatusOr<SpentLeaf> leaf) {
      if (!leaf.ok()) return End(leaf.status());
      leaf_ = *std::move(leaf);
      ReadNext();
    };
    call_.runtime().store.ledger().Spend(std::move(request));
    return absl::OkStatus();
  }

  absl::Status OnChunk() {
    if (!frame_.has_chunk()) {
      return Error(Reason::kBadRequest, "every frame after the header must be a chunk.");
    }
    RETURN_IF_ERROR(CheckSize("a chunk", frame_.chunk().size(), "Send smaller ones."));
    received_ += frame_.chunk().size();
    if (received_ > kMaxStreamSize) return TooLong();
    if (header_.has_size() && received_ > header_.size()) {
      return Error(Reason::kChecksumMismatch, "the stream is longer than its header says. Send it ",
                   "again with the same request id.");
    }
    call_.runtime().pools.hashing.Submit([this] {
      leaf_->Update(AsView(frame_.chunk()));
      ReadNext(/*progressed=*/!frame_.chunk().empty());
    });
    return absl::OkStatus();
  }

  // A stream that was cut looks the same here. Its digest will not match, so nothing is released.
  absl::Status OnClose() {
    RETURN_IF_ERROR(call_.CheckWanted());
    if (!leaf_) return NoHeader();
    call_.runtime().pools.signing.Submit([this] {
      v1::SignStreamResponse response;
      const absl::Status status =
          Release(call_, header_.key(), *std::move(leaf_), *response.mutable_response());
      LK_CHECK(Serialize(response, out_).ok());
      End(status);
    });
    return absl::OkStatus();
  }

  void ReadNext(bool progressed = true) {
    if (progressed) idle_at_ = Instant::Now() + streams_.idle_timeout_;
    const MutexLock lock(streams_.mutex_);
    streams_.waiting_[this] = idle_at_;
    StartRead(&read_);
  }

  static absl::Status NoHeader() {
    return Error(Reason::kBadRequest, "a stream must start with a header.");
  }

  Streams& streams_;
  GrpcExchange<Reactor> exchange_;
  Call call_;
  grpc::ByteBuffer& out_;
  grpc::ByteBuffer read_;
  v1::SignStreamRequest frame_;
  v1::SignStreamRequest::Header header_;
  std::optional<SpentLeaf> leaf_;
  uint64_t received_ = 0;
  Instant idle_at_;
};

Streams::Reactor* Streams::Start(grpc::CallbackServerContext& context, grpc::ByteBuffer& out) {
  return new Stream(*this, context, out);
}

// The lock keeps OnReadDone waiting, and with it the stream alive.
void Streams::Tick() {
  const Instant now = Instant::Now();
  const MutexLock lock(mutex_);
  std::erase_if(waiting_, [&](const auto& entry) {
    if (now < entry.second) return false;
    entry.first->End(absl::DeadlineExceededError(
        absl::StrCat("the stream sent nothing for ", absl::FormatDuration(idle_timeout_),
                     ". Send it again with the same request id.")));
    return true;
  });
}

}  // namespace leafkeep
