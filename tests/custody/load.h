// Clients that sign without pause, and retry as the API tells them to.

#ifndef LEAFKEEP_TESTS_CUSTODY_LOAD_H_
#define LEAFKEEP_TESTS_CUSTODY_LOAD_H_

#include <condition_variable>
#include <cstdint>
#include <functional>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "tests/harness/client.h"

namespace leafkeep::harness {

// A message that no other call in this program returns. It also serves as a request id.
std::string FreshMessage();

struct LoadOptions {
  std::string key = "k";
  uint32_t version = 0;
  int threads = 4;
  int batch = 1;  // Above 1, it calls BatchSign.
  // Whether each batch also repeats an earlier request id, with its own message or another.
  bool repeats = false;
  uint64_t allowance = UINT64_MAX;  // How many requests may start, until Allow says more.
  std::function<void(const v1::SignResponse&)> inspect;  // Sees each reply, on any thread.
};

// Each request goes to the clients in turn until it is signed. A thread ends when the key is
// exhausted, or at an error that no retry can cure.
class Load {
 public:
  Load(std::vector<Client*> clients, LoadOptions options);
  ~Load() { Finish().IgnoreError(); }

  void Allow(uint64_t requests);
  uint64_t signed_requests() const;
  // Both say whether the count was reached before the load stalled or ended.
  [[nodiscard]] bool WaitFor(uint64_t signed_requests);
  [[nodiscard]] bool WaitForMore(uint64_t more) { return WaitFor(signed_requests() + more); }

  // Completes the requests under way, and returns the first error that no retry cured.
  absl::Status Finish();

 private:
  using Items = std::vector<v1::BatchSignRequest::Item>;

  void Work(size_t turn);
  bool Admit();
  // Tries once, and leaves in `items` those to try again. Returns why there are any.
  absl::Status Attempt(Client& client, Items& items);
  std::vector<absl::StatusOr<v1::SignResponse>> Send(Client& client, const Items& items) const;

  const std::vector<Client*> clients_;
  LoadOptions options_;
  mutable std::mutex mutex_;
  std::condition_variable changed_;
  uint64_t started_ = 0;
  uint64_t signed_ = 0;
  int working_;
  bool finishing_ = false;
  absl::Status error_;
  std::vector<std::jthread> threads_;
};

}  // namespace leafkeep::harness

#endif  // LEAFKEEP_TESTS_CUSTODY_LOAD_H_
