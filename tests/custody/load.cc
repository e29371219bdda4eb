#include "tests/custody/load.h"

#include <atomic>
#include <random>
#include <utility>

#include "client/grpc_status.h"

namespace leafkeep::harness {
namespace {

// Marks an item that repeats a request id with another message.
constexpr std::string_view kAltered = "altered ";

v1::BatchSignRequest::Item ItemFor(std::string_view id, std::string_view prefix = "") {
  v1::BatchSignRequest::Item item;
  item.set_request_id(id);
  item.set_message(absl::StrCat(prefix, id));
  return item;
}

bool IsRetryable(const absl::Status& status) {
  return absl::IsUnavailable(status) || absl::IsDeadlineExceeded(status) ||
         absl::IsCancelled(status) || ReasonOf(status) == Reason::kOverloaded;
}

}  // namespace

std::string FreshMessage() {
  static std::atomic<uint64_t> count = 0;
  return absl::StrCat("message ", ++count);
}

Load::Load(std::vector<Client*> clients, LoadOptions options)
    : clients_(std::move(clients)), options_(std::move(options)), working_(options_.threads) {
  for (int i = 0; i < options_.threads; ++i) threads_.emplace_back(&Load::Work, this, i);
}

void Load::Allow(uint64_t requests) {
  const std::scoped_lock lock(mutex_);
  options_.allowance = requests;
  changed_.notify_all();
}

uint64_t Load::signed_requests() const {
  const std::scoped_lock lock(mutex_);
  return signed_;
}

bool Load::WaitFor(uint64_t signed_requests) {
  std::unique_lock lock(mutex_);
  while (signed_ < signed_requests && working_ > 0 &&
         changed_.wait_for(lock, absl::ToChronoSeconds(kPatience)) != std::cv_status::timeout) {
  }
  return signed_ >= signed_requests;
}

absl::Status Load::Finish() {
  {
    const std::scoped_lock lock(mutex_);
    finishing_ = true;
    changed_.notify_all();
  }
  threads_.clear();
  return error_;
}

bool Load::Admit() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return finishing_ || started_ < options_.allowance; });
  started_ += options_.batch;
  return !finishing_;
}

void Load::Work(size_t turn) {
  std::mt19937_64 random(turn);
  Strings earlier(64);
  absl::Status status;
  while (status.ok() && Admit()) {
    Items items;
    for (int i = 0; i < options_.batch; ++i) items.push_back(ItemFor(FreshMessage()));
    std::string& old_id = earlier[random() % earlier.size()];
    if (options_.repeats && !old_id.empty()) {
      items.push_back(ItemFor(old_id, random() % 2 ? kAltered : ""));
    }
    old_id = items.front().request_id();
    (void)WaitUntil([&] {
      status = Attempt(*clients_[turn++ % clients_.size()], items);
      return !IsRetryable(status);
    });
  }
  const std::scoped_lock lock(mutex_);
  if (ReasonOf(status) != Reason::kKeyExhausted) error_.Update(status);
  --working_;
  changed_.notify_all();
}

absl::Status Load::Attempt(Client& client, Items& items) {
  const std::vector<absl::StatusOr<v1::SignResponse>> replies = Send(client, items);
  Items again;
  absl::Status status;
  uint64_t done = 0;
  for (size_t i = 0; i < items.size(); ++i) {
    if (replies[i].ok()) {
      if (options_.inspect) options_.inspect(*replies[i]);
      ++done;
    } else if (!options_.repeats || ReasonOf(replies[i].status()) != Reason::kRequestIdReused) {
      if (status.ok() || IsRetryable(status)) status = replies[i].status();
      again.push_back(std::move(items[i]));
    }
  }
  items = std::move(again);
  const std::scoped_lock lock(mutex_);
  signed_ += done;
  changed_.notify_all();
  return status;
}

std::vector<absl::StatusOr<v1::SignResponse>> Load::Send(Client& client, const Items& items) const {
  if (items.size() == 1) {
    return {
        client.Sign(Proto("key: '", options_.key, "' version: ", options_.version, " message: '",
                          items[0].message(), "' request_id: '", items[0].request_id(), "'"))};
  }
  v1::BatchSignRequest request;
  request.set_key(options_.key);
  request.set_version(options_.version);
  request.mutable_items()->Assign(items.begin(), items.end());
  absl::StatusOr<v1::BatchSignResponse> reply = client.BatchSign(request);
  std::vector<absl::StatusOr<v1::SignResponse>> replies;
  if (!reply.ok()) {
    replies.assign(items.size(), reply.status());
    return replies;
  }
  for (v1::BatchSignResponse::Result& result : *reply->mutable_results()) {
    if (result.has_response()) {
      replies.emplace_back(std::move(*result.mutable_response()));
    } else {
      replies.emplace_back(client::FromBatchItem(result.error()));
    }
  }
  return replies;
}

}  // namespace leafkeep::harness
