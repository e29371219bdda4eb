#include "service/rpc/verify.h"

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "companions/ecdsa.h"
#include "core/verifier.h"

namespace leafkeep {
namespace {

struct Task {
  Task(Runtime& runtime, Exchange& exchange, const v1::VerifyRequest& request,
       v1::VerifyResponse& response)
      : call(runtime, "Verify", exchange), request(request), response(response) {}

  Call call;
  const v1::VerifyRequest& request;
  v1::VerifyResponse& response;
  std::vector<PublicKey> keys;                // All of one algorithm.
  std::shared_ptr<const Algorithm> borrowed;  // That algorithm, if the request names it.
};

absl::Status Accept(Task& task) {
  const v1::VerifyRequest& request = task.request;
  const bool named = !request.key().empty();
  const Load load{.bytes = request.ByteSizeLong()};
  RETURN_IF_ERROR(named ? task.call.Admit(request.key(), load)
                        : task.call.AdmitWithoutKey(kEveryRight, load));
  if (named ? !request.algorithm().empty() || !request.public_key().empty()
            : request.algorithm().empty() || request.version() != 0) {
    return Error(Reason::kBadRequest,
                 "give either key, with or without version, or algorithm and public_key.");
  }
  return CheckSize("the message", request.message().size(),
                   "Verify offline, with `leafkeep verify --algorithm`.");
}

// Blocks only if the request names a key.
absl::Status FindKeys(Task& task) {
  RETURN_IF_ERROR(task.call.CheckWanted());
  const v1::VerifyRequest& request = task.request;
  Runtime& runtime = task.call.runtime();
  if (request.key().empty()) {
    ASSIGN_OR_RETURN(task.borrowed, runtime.registry.Borrow(request.algorithm()));
    task.keys = {{0, task.borrowed.get(), ToBytes(AsView(request.public_key()))}};
  } else {
    ASSIGN_OR_RETURN(task.keys,
                     runtime.store.keys().VerifyingKeys({request.key(), request.version()}));
  }
  return absl::OkStatus();
}

// In the scheme's own encoding. One that is malformed becomes empty, and so not valid.
absl::StatusOr<Bytes> SignatureIn(const v1::VerifyRequest& request, const AlgorithmInfo& info) {
  const View given = AsView(request.signature());
  if (!request.fixed_width())
    return ToBytes(given.first(std::min(given.size(), info.signature_size + 1)));
  if (companions::IsEcdsa(info)) return companions::FromFixedWidth(info, given).value_or(Bytes());
  return Error(Reason::kBadRequest, "only ECDSA has a fixed-width form, and this is ", info.name,
               ". Leave out fixed_width.");
}

absl::Status Judge(Task& task) {
  if (task.request.key().empty()) RETURN_IF_ERROR(FindKeys(task));
  const v1::VerifyRequest& request = task.request;
  const VerifyOptions options{AsView(request.context()), request.prehash()};
  for (const PublicKey& key : task.keys) {
    RETURN_IF_ERROR(task.call.CheckWanted());
    ASSIGN_OR_RETURN(const Bytes signature, SignatureIn(request, key.algorithm->info()));
    const Verdict verdict =
        Verifier(*key.algorithm, key.bytes, signature, options).Finish(AsView(request.message()));
    if (!verdict.refusal.empty()) return Error(Reason::kBadRequest, verdict.refusal);
    if (!verdict.valid) continue;
    task.response.set_valid(true);
    task.response.set_version(key.version);
    if (verdict.leaf) task.response.set_leaf(*verdict.leaf);
    break;
  }
  return absl::OkStatus();
}

void JudgeLater(std::unique_ptr<Task> task) {
  WorkerPool& pool = task->call.runtime().pools.hashing;
  pool.Submit([task = std::move(task)] { task->call.Finish(Judge(*task)); });
}

}  // namespace

void StartVerify(Runtime& runtime, Exchange& exchange, const v1::VerifyRequest& request,
                 v1::VerifyResponse& response) {
  auto task = std::make_unique<Task>(runtime, exchange, request, response);
  if (const absl::Status status = Accept(*task); !status.ok()) return task->call.Finish(status);
  if (request.key().empty()) {
    JudgeLater(std::move(task));
    return;
  }
  runtime.pools.reading.Submit([task = std::move(task)]() mutable {
    if (const absl::Status found = FindKeys(*task); found.ok()) {
      JudgeLater(std::move(task));
    } else {
      task->call.Finish(found);
    }
  });
}

}  // namespace leafkeep
