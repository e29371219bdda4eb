#include "client/plugin/helper.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <system_error>

#include "client/plugin/frames.h"

namespace leafkeep::plugin {
namespace {

constexpr int kAttempts = 4;

Outcome<std::array<int, 2>> NewPair(int type) {
  std::array<int, 2> ends = {};
  if (socketpair(AF_UNIX, type | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    return Failure{"UNAVAILABLE",
                   "cannot make a socket: " + std::generic_category().message(errno) + "."};
  }
  for (int& end : ends) {  // The host may have closed a standard stream, and yet write to it.
    if (end <= STDERR_FILENO)
      close(std::exchange(end, fcntl(end, F_DUPFD_CLOEXEC, STDERR_FILENO + 1)));
  }
  return ends;
}

ino_t InodeOfSocket(int descriptor) {
  struct stat status = {};
  return fstat(descriptor, &status) == 0 && S_ISSOCK(status.st_mode) ? status.st_ino : 0;
}

}  // namespace

Helper::~Helper() {
  const MutexLock lock(fork_lock);
  Stop();
}

Outcome<std::vector<std::string>> Helper::Call(std::initializer_list<std::string_view> request) {
  std::vector<std::string_view> fields = {kProtocol};
  fields.insert(fields.end(), request);
  for (int attempt = 0; attempt < kAttempts; ++attempt) {
    Outcome<Line> line = Dial();
    if (!line.ok()) return line.failure();
    auto reply = SendFrame(line->socket, fields) ? ReceiveFrame(line->socket) : std::nullopt;
    close(line->socket);
    if (reply && reply->size() >= 2) {
      if (!reply->front().empty()) return Failure{(*reply)[0], (*reply)[1]};
      reply->erase(reply->begin(), reply->begin() + 2);
      return *std::move(reply);
    }
    if (HangUp(line->run)) break;
  }
  return Failure{
      "UNAVAILABLE",
      "`leafkeep helper` ended without an answer. If it knows why, that is on standard error."};
}

// Under the lock, so that no child of a fork holds the helper's end, and hides its death from us.
Outcome<Helper::Line> Helper::Dial() {
  const MutexLock lock(fork_lock);
  if (parent_ != getpid() || !HasControl()) {
    Stop();
    Outcome<std::array<int, 2>> control = NewPair(SOCK_SEQPACKET);
    if (!control.ok()) return control.failure();
    Outcome<pid_t> pid = SpawnHelper(surroundings_, options_, (*control)[1]);
    close((*control)[1]);
    if (!pid.ok()) {
      close((*control)[0]);
      return pid.failure();
    }
    ++run_;
    pid_ = *pid;
    parent_ = getpid();
    control_ = (*control)[0];
    control_inode_ = InodeOfSocket(control_);
  }
  Outcome<std::array<int, 2>> call = NewPair(SOCK_STREAM);
  if (!call.ok()) return call.failure();
  SendSocket(control_, (*call)[1]);  // If it fails, the call finds its socket closed.
  close((*call)[1]);
  return Line{(*call)[0], run_};
}

bool Helper::HangUp(uint64_t run) {
  const MutexLock lock(fork_lock);
  return run == run_ && Stop();
}

// A host that closes all its files may have given the number to another.
bool Helper::HasControl() const {
  return control_ >= 0 && InodeOfSocket(control_) == control_inode_;
}

bool Helper::Stop() {
  const bool had_control = HasControl();
  const int control = std::exchange(control_, -1);
  const pid_t pid = std::exchange(pid_, 0);
  int status = 0;
  // If the host has reaped it, the number is no longer ours to signal.
  if (pid != 0 && parent_ == getpid() && waitpid(pid, &status, WNOHANG) == 0) {
    kill(pid, SIGKILL);
    while (waitpid(pid, &status, 0) < 0 && errno == EINTR) {
    }
  }
  if (had_control) close(control);
  return WIFEXITED(status) && WEXITSTATUS(status) != 0;
}

}  // namespace leafkeep::plugin
