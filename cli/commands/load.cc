#include "cli/commands/load.h"

#include <grpcpp/channel.h>
#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/impl/proto_utils.h>

#include <atomic>
#include <chrono>
#include <optional>
#include <thread>

#include "cli/shell/console.h"
#include "core/mutex.h"
#include "leafkeep/v1/signing_service.pb.h"

namespace leafkeep::cli {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

// Calls have no deadlines, which would cost a timer on each side. Silence this long ends the run.
constexpr Seconds kMaxSilence(120);

// Keeps calls in flight on one completion queue. Only a batch's reply is parsed.
class Generator {
 public:
  Generator(const std::shared_ptr<grpc::Channel>& channel, const Load& load)
      : load_(load),
        stub_(channel),
        method_(load.key.empty()  ? "/grpc.health.v1.Health/Check"
                : load.batch == 0 ? "/leafkeep.v1.SigningService/Sign"
                                  : "/leafkeep.v1.SigningService/BatchSign") {
    single_.set_key(load.key);
    single_.set_version(load.version);
    batch_.set_key(load.key);
    batch_.set_version(load.version);
  }

  LoadResult Run() && {
    ProgressBar bar("Measuring");
    std::vector<Call> calls(load_.concurrency);
    std::vector<Call*> idle;
    idle.reserve(calls.size());
    for (Call& call : calls) idle.push_back(&call);
    const Clock::time_point start = Clock::now();
    const auto elapsed = [&] { return Seconds(Clock::now() - start); };

    while (started_ < load_.count || idle.size() < calls.size()) {
      const bool may_start = started_ < load_.count && !idle.empty();
      const Seconds wait = may_start ? NextDue() - elapsed() : kMaxSilence;
      if (wait <= Seconds(0)) {
        Start(*idle.back());
        idle.pop_back();
        if (started_ == load_.count) result_.seconds_to_offer = elapsed().count();
      } else if (Call* call = Await(wait)) {
        Record(*call);
        idle.push_back(call);
        bar.Set(static_cast<double>(started_) / static_cast<double>(load_.count));
      } else if (!may_start) {
        GiveUp(calls);
      }
    }
    result_.seconds = elapsed().count();
    return std::move(result_);
  }

 private:
  struct Call {
    std::optional<grpc::ClientContext> context;
    grpc::ByteBuffer reply;
    grpc::Status status;
    uint64_t items = 0;
    Clock::time_point start;
  };

  // Serves as a message, and as a request id.
  std::string Unique(uint64_t number) const {
    std::string text = run_id_;
    for (auto digit = text.rbegin(); digit != text.rbegin() + 16; ++digit, number >>= 4) {
      *digit = "0123456789abcdef"[number & 15];
    }
    return text;
  }

  grpc::Slice RequestFor(uint64_t items) {
    if (load_.key.empty()) return {};
    if (load_.batch == 0) {
      single_.set_message(Unique(started_));
      single_.set_request_id(single_.message());
      return {single_.SerializeAsString()};
    }
    batch_.set_request_id(Unique(started_));
    batch_.clear_items();
    for (uint64_t i = 0; i < items; ++i) {
      v1::BatchSignRequest::Item& item = *batch_.add_items();
      item.set_message(Unique(started_ + i));
      if (load_.id_for_each) item.set_request_id(item.message());
    }
    return {batch_.SerializeAsString()};
  }

  Seconds NextDue() const {
    return Seconds(load_.rate == 0 ? 0 : static_cast<double>(started_) / load_.rate);
  }

  void Start(Call& call) {
    call.items = std::min<uint64_t>(std::max(load_.batch, 1U), load_.count - started_);
    const grpc::Slice request = RequestFor(call.items);
    started_ += call.items;
    call.start = Clock::now();
    const auto reader = stub_.PrepareUnaryCall(&call.context.emplace(), method_,
                                               grpc::ByteBuffer(&request, 1), &queue_);
    reader->StartCall();
    reader->Finish(&call.reply, &call.status, &call);
  }

  // Returns null if no call ends in time.
  Call* Await(Seconds wait) {
    void* tag = nullptr;
    bool ok = false;
    const auto deadline =
        std::chrono::system_clock::now() + std::chrono::ceil<std::chrono::microseconds>(wait);
    const bool ended = queue_.AsyncNext(&tag, &ok, deadline) == grpc::CompletionQueue::GOT_EVENT;
    return ended ? static_cast<Call*>(tag) : nullptr;
  }

  void GiveUp(std::vector<Call>& calls) {
    result_.Count(absl::DeadlineExceededError("the daemon stopped answering."),
                  load_.count - started_);
    started_ = load_.count;
    for (Call& call : calls) {
      if (call.context) call.context->TryCancel();
    }
  }

  void Record(Call& call) {
    const std::chrono::duration<float, std::milli> latency = Clock::now() - call.start;
    const uint64_t done_before = result_.done, refused_before = result_.refused;
    if (!call.status.ok() || load_.batch == 0) {
      result_.Count(
          {static_cast<absl::StatusCode>(call.status.error_code()), call.status.error_message()},
          call.items);
    } else if (!grpc::SerializationTraits<v1::BatchSignResponse>::Deserialize(&call.reply, &reply_)
                    .ok() ||
               static_cast<uint64_t>(reply_.results_size()) != call.items) {
      result_.Count(absl::InternalError("the daemon's reply does not match the batch."),
                    call.items);
    } else {
      for (const auto& result : reply_.results()) {
        result_.Count(
            {static_cast<absl::StatusCode>(result.error().code()), result.error().message()}, 1);
      }
    }
    if (result_.done > done_before) {
      result_.latencies_ms.push_back(latency.count());
    } else if (result_.refused > refused_before) {
      result_.refusal_latencies_ms.push_back(latency.count());
    }
  }

  const Load& load_;
  const std::string run_id_ = client::NewRequestId();
  v1::SignRequest single_;
  v1::BatchSignRequest batch_;
  v1::BatchSignResponse reply_;
  grpc::GenericStub stub_;
  grpc::CompletionQueue queue_;
  const std::string method_;
  uint64_t started_ = 0;
  LoadResult result_;
};

}  // namespace

void LoadResult::Count(const absl::Status& status, uint64_t items) {
  if (status.ok()) {
    done += items;
  } else if (absl::IsResourceExhausted(status)) {
    refused += items;
  } else {
    errors += items;
    first_error.Update(status);
  }
}

LoadResult RunThreads(const client::RemoteKey& key, const Load& load) {
  LoadResult result;
  Mutex mutex;
  std::atomic<uint64_t> started = 0;
  const auto sign = [&] {
    while (started++ < load.count) {
      const std::string message = client::NewRequestId();
      const Clock::time_point start = Clock::now();
      const absl::Status status = key.Sign(AsView(message)).status();
      const std::chrono::duration<float, std::milli> latency = Clock::now() - start;
      const MutexLock lock(mutex);
      result.Count(status, 1);
      if (status.ok()) result.latencies_ms.push_back(latency.count());
    }
  };
  const Clock::time_point start = Clock::now();
  std::vector<std::jthread> threads(load.concurrency);
  for (std::jthread& thread : threads) thread = std::jthread(sign);
  threads.clear();
  result.seconds = Seconds(Clock::now() - start).count();
  return result;
}

absl::StatusOr<LoadResult> RunLoad(const client::Client& client, const Load& load) {
  // Connecting is not part of the measurement.
  ASSIGN_OR_RETURN(const std::shared_ptr<grpc::Channel> channel, client.Connect());
  return Generator(channel, load).Run();
}

}  // namespace leafkeep::cli
