#include "service/telemetry/line_writer.h"

#include <poll.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <deque>
#include <string_view>

#include "base/condition.h"
#include "base/thread.h"
#include "core/mutex.h"

namespace leafkeep {
namespace {

constexpr std::chrono::milliseconds kBriefWait(50);
constexpr std::chrono::milliseconds kLastWait(1000);

bool WriteAll(int descriptor, std::string_view text) {
  while (!text.empty()) {
    const ssize_t count = write(descriptor, text.data(), text.size());
    if (count >= 0) {
      text.remove_prefix(count);
    } else if (errno == EAGAIN) {
      pollfd room{descriptor, POLLOUT, 0};
      poll(&room, 1, -1);
    } else {
      return false;
    }
  }
  return true;
}

}  // namespace

struct LineWriter::Shared {
  void Run(int descriptor) {
    while (const std::string* line = Next()) {
      if (!WriteAll(descriptor, *line)) ++dropped;
      const MutexLock lock(mutex);
      bytes -= line->size();
      backlog.pop_front();
      ++finished;
      changed.NotifyAll();
    }
  }

  // Null once there will be no more.
  const std::string* Next() {
    MutexLock lock(mutex);
    while (backlog.empty() && !stopping) changed.Wait(lock);
    return backlog.empty() ? nullptr : &backlog.front();
  }

  // Returns whether the lines that are queued now were written in time.
  bool Await(MutexLock& lock, std::chrono::milliseconds limit)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex) {
    changed.NotifyAll();
    const uint64_t goal = finished + backlog.size();
    const Instant deadline = Instant::Now() + absl::FromChrono(limit);
    while (finished < goal && changed.Wait(lock, deadline)) {
    }
    return finished >= goal;
  }

  Mutex mutex;
  Condition changed;
  std::deque<std::string> backlog ABSL_GUARDED_BY(mutex);  // The first is being written.
  size_t bytes ABSL_GUARDED_BY(mutex) = 0;
  uint64_t finished ABSL_GUARDED_BY(mutex) = 0;
  bool stopping ABSL_GUARDED_BY(mutex) = false;
  std::atomic<uint64_t> dropped = 0;
};

LineWriter::LineWriter(int descriptor) : shared_(std::make_shared<Shared>()) {
  // The thread inherits this mask, so a signal for the process never ends up there.
  sigset_t every;
  sigset_t before;
  sigfillset(&every);
  pthread_sigmask(SIG_SETMASK, &every, &before);
  thread_ = std::thread([shared = shared_, descriptor] {
    SetThreadName("lk-log");
    shared->Run(descriptor);
  });
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

LineWriter::~LineWriter() {
  MutexLock lock(shared_->mutex);
  shared_->stopping = true;
  const bool flushed = shared_->Await(lock, kLastWait);
  lock.unlock();
  flushed ? thread_.join() : thread_.detach();
}

void LineWriter::Write(std::string line) {
  MutexLock lock(shared_->mutex);
  if (shared_->bytes + line.size() > kMaxBacklog) {
    ++shared_->dropped;
    return;
  }
  shared_->bytes += line.size();
  shared_->backlog.push_back(std::move(line));
  if (shared_->backlog.size() == 1) shared_->Await(lock, kBriefWait);
}

uint64_t LineWriter::dropped() const { return shared_->dropped; }

}  // namespace leafkeep
