#include "service/rpc/sign.h"

#include <algorithm>
#include <atomic>
#include <memory>
#include <utility>
#include <vector>

#include "companions/ecdsa.h"
#include "crc32c/crc32c.h"
#include "proto/api_limits.h"
#include "proto/approval_id.h"
#include "proto/request_id.h"
#include "service/wire/caller_text.h"

namespace leafkeep {
namespace {

// More than a result takes beside its signature: two names, six numbers and their tags.
constexpr size_t kResultOverhead = 320;

// `Item` is a SignRequest or an item of a batch. The ledger checks the fields that this does not.
template <typename Item>
absl::StatusOr<SpendRequest> ToSpendRequest(const Call& call, uint32_t version, const Item& item,
                                            const std::string& request_id) {
  if (item.has_message_crc32c() && item.message_crc32c() != crc32c::Crc32c(item.message())) {
    return Error(Reason::kChecksumMismatch,
                 "the message does not match message_crc32c. Nothing was spent; send it again.");
  }
  SpendRequest request = call.NewSpendRequest(version, request_id);
  request.message = ToBytes(AsView(item.message()));
  request.context = ToBytes(AsView(item.context()));
  request.prehash = item.prehash();
  request.fixed_width = item.fixed_width();
  request.file_name = item.file_name();
  request.labels.insert(item.labels().begin(), item.labels().end());
  return request;
}

// What the ledger is to do with the leaf: have it signed, and give the outcome to `task.Done`.
// `Task` has a `call`, a `key` and a `response`.
template <typename Task>
auto SignLater(std::unique_ptr<Task> task, bool fixed_width) {
  return [task = std::move(task), fixed_width](absl::StatusOr<SpentLeaf> leaf) mutable {
    if (!leaf.ok()) return task->Done(leaf.status());
    Pools& pools = task->call.runtime().pools;
    const bool stateless = leaf->receipt().algorithm->info().family->usage == Usage::kStateless;
    (stateless ? pools.stateless_signing : pools.signing)
        .Submit([task = std::move(task), leaf = *std::move(leaf), fixed_width]() mutable {
          // A statement of its own, so that the leaf is gone before the call ends.
          const absl::Status status =
              Release(task->call, task->key, std::move(leaf), task->response, fixed_width);
          task->Done(status);
        });
  };
}

struct Single {
  Single(Runtime& runtime, Exchange& exchange, const std::string& key, v1::SignResponse& response)
      : call(runtime, "Sign", exchange), key(key), response(response) {}

  void Done(const absl::Status& status) { call.Finish(status); }

  Call call;
  const std::string& key;
  v1::SignResponse& response;
};

absl::StatusOr<SpendRequest> Accept(Call& call, const v1::SignRequest& request) {
  call.NoteRequestId(request.request_id());
  RETURN_IF_ERROR(call.Admit(request.key(), {.bytes = request.ByteSizeLong()}));
  return ToSpendRequest(call, request.version(), request, request.request_id());
}

absl::Status Accept(Call& call, const v1::BatchSignRequest& request) {
  const size_t count = request.items_size();
  const size_t size = request.ByteSizeLong();
  const size_t slots = std::clamp<size_t>(count, 1, kMaxBatchItems);
  call.NoteRequestId(request.request_id());
  RETURN_IF_ERROR(call.Admit(request.key(), {slots, size}));
  RETURN_IF_ERROR(CheckRequestId(request.request_id(), kMaxBatchIdSize));
  if (count < 1 || count > kMaxBatchItems) {
    return Error(Reason::kBadRequest, "the batch has ", count, " items. Send 1 to ", kMaxBatchItems,
                 ".");
  }
  // Before each item gets a copy of them.
  RETURN_IF_ERROR(CheckLabels({request.labels().begin(), request.labels().end()}));
  return CheckSize("the batch", size, "Split it.");
}

std::string IdOfItem(const v1::BatchSignRequest& request, int index) {
  const std::string& own = request.items(index).request_id();
  if (!own.empty() || request.request_id().empty()) return own;
  return IdInBatch(request.request_id(), index);
}

// Whether every item failed alike, for a cause that is none of theirs: the key, a store, or the
// size of the reply. Then the call fails, where a client's retry policy can see it.
bool FailedAsWhole(const std::vector<absl::Status>& outcomes) {
  const absl::Status& first = outcomes.front();
  if (first.ok() || std::ranges::count(outcomes, first) != std::ssize(outcomes)) return false;
  const std::optional<Reason> reason = ReasonOf(first);
  if (reason == Reason::kBadRequest) return outcomes.size() > 1;
  return reason != Reason::kChecksumMismatch && reason != Reason::kRequestIdReused &&
         reason != Reason::kKeyExhausted && reason != Reason::kQuotaExceeded &&
         reason != Reason::kApprovalRequired;
}

// Items finish on any thread, each in its own result. The last one replies.
struct Batch {
  Batch(Runtime& runtime, Exchange& exchange, const v1::BatchSignRequest& request,
        v1::BatchSignResponse& response)
      : call(runtime, "BatchSign", exchange), request(request), response(response) {}

  void Done(int index, const absl::Status& status) {
    outcomes[index] = status;
    if (--unfinished > 0) return;
    if (FailedAsWhole(outcomes)) {
      if (request.request_id().empty()) call.NoteRequestId(request.items(0).request_id());
      call.Finish(outcomes.front());
      return;
    }
    for (int i = 0; i < response.results_size(); ++i) {
      if (outcomes[i].ok()) continue;
      call.Refuse(outcomes[i], IdOfItem(request, i));
      v1::BatchSignResponse::Error& error = *response.mutable_results(i)->mutable_error();
      error.set_code(outcomes[i].raw_code());
      error.set_reason(ReasonNameOf(outcomes[i]));
      error.set_message(CallerText(outcomes[i]));
      error.set_approval_id(ApprovalIdOf(outcomes[i]));
    }
    call.Finish(absl::OkStatus());
  }

  Call call;
  const v1::BatchSignRequest& request;
  v1::BatchSignResponse& response;
  std::vector<absl::Status> outcomes;
  std::atomic<int> unfinished;
};

struct BatchItem {
  void Done(const absl::Status& status) const { batch->Done(index, status); }

  std::shared_ptr<Batch> batch;
  int index;
  const Call& call;
  const std::string& key;
  v1::SignResponse& response;
};

}  // namespace

absl::Status Release(const Call& call, const std::string& key, SpentLeaf leaf,
                     v1::SignResponse& response, bool fixed_width) {
  RETURN_IF_ERROR(call.CheckWanted());
  const SpentLeaf::Receipt receipt = leaf.receipt();
  ASSIGN_OR_RETURN(Bytes signature, std::move(leaf).Sign());
  const AlgorithmInfo& algorithm = receipt.algorithm->info();
  if (fixed_width) signature = companions::ToFixedWidth(algorithm, signature).value();
  response.set_signature(AsText(signature));
  response.set_signature_crc32c(crc32c::Crc32c(response.signature()));
  response.set_key(key);
  response.set_version(receipt.version);
  response.set_algorithm(algorithm.name);
  if (algorithm.family->usage == Usage::kStateful) response.set_leaf(receipt.leaf);
  if (receipt.remaining) response.set_remaining(*receipt.remaining);
  response.set_replayed(receipt.replayed);
  call.runtime().metrics.CountSignature(receipt.replayed);
  return absl::OkStatus();
}

void StartSign(Runtime& runtime, Exchange& exchange, const v1::SignRequest& request,
               v1::SignResponse& response) {
  auto task = std::make_unique<Single>(runtime, exchange, request.key(), response);
  absl::StatusOr<SpendRequest> spend = Accept(task->call, request);
  if (!spend.ok()) return task->call.Finish(spend.status());
  spend->done = SignLater(std::move(task), spend->fixed_width);
  runtime.store.ledger().Spend(*std::move(spend));
}

void StartBatchSign(Runtime& runtime, Exchange& exchange, const v1::BatchSignRequest& request,
                    v1::BatchSignResponse& response) {
  const auto batch = std::make_shared<Batch>(runtime, exchange, request, response);
  if (const absl::Status status = Accept(batch->call, request); !status.ok()) {
    return batch->call.Finish(status);
  }
  const int count = request.items_size();
  batch->outcomes.resize(count);
  batch->unfinished = count;

  std::vector<SpendRequest> spends;
  spends.reserve(count);
  for (int i = 0; i < count; ++i) {
    v1::SignResponse& result = *response.add_results()->mutable_response();
    absl::StatusOr<SpendRequest> spend =
        ToSpendRequest(batch->call, request.version(), request.items(i), IdOfItem(request, i));
    if (!spend.ok()) {
      batch->Done(i, spend.status());
      continue;
    }
    spend->labels.insert(request.labels().begin(), request.labels().end());
    spend->max_signature_size = kMaxMessageSize / count - kResultOverhead;
    spend->done =
        SignLater(std::make_unique<BatchItem>(batch, i, batch->call, request.key(), result),
                  spend->fixed_width);
    spends.push_back(*std::move(spend));
  }
  if (!spends.empty()) runtime.store.ledger().Spend(std::move(spends));
}

}  // namespace leafkeep
