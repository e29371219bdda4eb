// GuardKek, which kek.h describes.

#include <future>
#include <thread>

#include "base/condition.h"
#include "base/instant.h"
#include "base/lock_wait.h"
#include "base/thread.h"
#include "core/mutex.h"
#include "core/status.h"
#include "storage/kek/kek.h"

namespace leafkeep {
namespace {

// Starting a module and logging in may cross a network several times.
constexpr int kTimeoutsToLoad = 4;

absl::Status NoAnswer() {
  return Error(Reason::kKekUnavailable,
               "the HSM does not answer. Check it and its network. If it has recovered "
               "and this goes on, restart the daemon.");
}

class GuardedKek final : public Kek {
 public:
  explicit GuardedKek(absl::Duration timeout) : timeout_(timeout) {}

  // Closing a token can hang too.
  ~GuardedKek() override {
    Call<bool>(timeout_, [](std::unique_ptr<Kek>& kek) {
      kek.reset();
      return true;
    }).IgnoreError();
  }

  absl::Status Load(absl::AnyInvocable<absl::StatusOr<std::unique_ptr<Kek>>()> load) {
    auto work = [load =
                     std::move(load)](std::unique_ptr<Kek>& kek) mutable -> absl::StatusOr<Bytes> {
      ASSIGN_OR_RETURN(kek, load());
      return ToBytes(kek->id());
    };
    ASSIGN_OR_RETURN(id_, Call<Bytes>(kTimeoutsToLoad * timeout_, std::move(work)));
    return absl::OkStatus();
  }

  View id() const override { return id_; }

  absl::StatusOr<Bytes> Wrap(View aad, View plaintext) override {
    return Call<Bytes>(timeout_, [aad = ToBytes(aad), plaintext = Secret(plaintext)](auto& kek) {
      return kek->Wrap(aad, plaintext.view());
    });
  }

  absl::StatusOr<Secret> Unwrap(View aad, View wrapped) override {
    return Call<Secret>(timeout_, [aad = ToBytes(aad), wrapped = ToBytes(wrapped)](auto& kek) {
      return kek->Unwrap(aad, wrapped);
    });
  }

 private:
  // A thread that was left behind may outlive the guard.
  struct Shared {
    Mutex mutex;
    Condition freed;
    std::optional<Instant> busy_until ABSL_GUARDED_BY(mutex);  // When the call under way is late.
    std::unique_ptr<Kek> kek;                                  // Only that call uses it.
  };

  absl::Status TakeTurn(absl::Duration timeout) {
    const Instant limit = Instant::Now() + LockWait::AtMost(timeout);
    MutexLock lock(shared_->mutex);
    while (shared_->busy_until.has_value()) {
      const Instant now = Instant::Now();
      if (now >= *shared_->busy_until) return NoAnswer();
      if (now >= limit) return Held(NoAnswer());
      shared_->freed.Wait(lock, std::min(limit, *shared_->busy_until));
    }
    shared_->busy_until = Instant::Now() + timeout;
    return absl::OkStatus();
  }

  // `work` must own all that it uses.
  template <typename T>
  absl::StatusOr<T> Call(absl::Duration timeout,
                         absl::AnyInvocable<absl::StatusOr<T>(std::unique_ptr<Kek>&)> work) {
    RETURN_IF_ERROR(TakeTurn(timeout));
    std::packaged_task task([shared = shared_, work = std::move(work)]() mutable {
      SetThreadName("lk-hsm");
      absl::StatusOr<T> result = std::exchange(work, nullptr)(shared->kek);
      const MutexLock lock(shared->mutex);
      shared->busy_until.reset();
      shared->freed.NotifyAll();
      return result;
    });
    std::future<absl::StatusOr<T>> outcome = task.get_future();
    std::thread thread(std::move(task));
    if (outcome.wait_for(absl::ToChronoMicroseconds(timeout)) != std::future_status::ready) {
      thread.detach();
      return NoAnswer();
    }
    thread.join();
    return outcome.get();
  }

  const absl::Duration timeout_;
  const std::shared_ptr<Shared> shared_ = std::make_shared<Shared>();
  Bytes id_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Kek>> GuardKek(
    absl::AnyInvocable<absl::StatusOr<std::unique_ptr<Kek>>()> load, absl::Duration timeout) {
  auto guarded = std::make_unique<GuardedKek>(timeout);
  RETURN_IF_ERROR(guarded->Load(std::move(load)));
  return guarded;
}

}  // namespace leafkeep
