#include "tests/harness/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <future>
#include <sstream>

#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "absl/time/clock.h"
#include "base/worker_pool.h"

namespace leafkeep::harness {
namespace {

pid_t Spawn(Strings command, const TempDir& files) {
  std::vector<char*> argv;
  for (std::string& word : command) argv.push_back(word.data());
  argv.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, 0, (files / "in").c_str(), O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, 1, (files / "out").c_str(), O_WRONLY | O_APPEND, 0);
  posix_spawn_file_actions_addopen(&actions, 2, (files / "err").c_str(), O_WRONLY | O_APPEND, 0);

  // The kernel sends the parent-death signal when the spawning thread ends, so this one never does.
  static auto* const spawner = new WorkerPool("spawner", 1);
  std::promise<pid_t> promise;
  std::future<pid_t> spawned = promise.get_future();
  spawner->Submit([&, promise = std::move(promise)]() mutable {
    pid_t pid = 0;
    promise.set_value(posix_spawnp(&pid, argv[0], &actions, nullptr, argv.data(), environ) ? 0
                                                                                           : pid);
  });
  const pid_t pid = spawned.get();
  posix_spawn_file_actions_destroy(&actions);
  if (pid == 0) Fail(absl::StrCat("cannot start ", absl::StrJoin(command, " ")));
  return pid;
}

struct Stat {
  char state = 'X';  // As for a process that is gone.
  pid_t parent = 0;
};

// The file reads "pid (name) state parent ...", and the name may hold anything.
Stat StatOf(pid_t pid) {
  std::string line;
  std::getline(std::ifstream(absl::StrCat("/proc/", pid, "/stat")), line);
  Stat stat;
  std::istringstream(line.substr(line.rfind(')') + 1)) >> stat.state >> stat.parent;
  return stat;
}

bool IsIn(pid_t pid, std::string_view states) {
  return states.find(StatOf(pid).state) != std::string_view::npos;
}

// Stops each process before it looks for its children, so that none is born or reaped meanwhile.
// PostgreSQL's children leave the process group, which is why a group signal will not do.
void StopFamily(pid_t parent, std::vector<pid_t>& family) {
  kill(parent, SIGSTOP);
  family.push_back(parent);
  (void)WaitUntil([&] { return IsIn(parent, "TZX"); }, absl::Seconds(1));
  for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
    pid_t pid = 0;
    if (absl::SimpleAtoi(entry.path().filename().string(), &pid) && StatOf(pid).parent == parent) {
      StopFamily(pid, family);
    }
  }
}

}  // namespace

Strings Join(Strings first, const Strings& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

bool WaitUntil(absl::FunctionRef<bool()> condition, absl::Duration timeout) {
  const absl::Time deadline = absl::Now() + timeout;
  for (absl::Duration pause = absl::Milliseconds(1); !condition(); pause *= 1.5) {
    if (absl::Now() > deadline) return false;
    pause = std::min(pause, absl::Milliseconds(25));
    absl::SleepFor(pause);
  }
  return true;
}

Process::Process(const Strings& command, const ProcessOptions& options)
    : name_(absl::StrJoin(command, " ")) {
  WriteFile(files_ / "in", options.input);
  WriteFile(files_ / "out", "");
  WriteFile(files_ / "err", "");
  const Strings launcher = {"setpriv", "--pdeathsig=KILL", "env", "-C",
                            options.directory.empty() ? "." : options.directory};
  pid_ = Spawn(Join(Join(launcher, options.environment), command), files_);
}

Process::~Process() { Kill(); }

bool Process::Running() {
  int status = 0;
  if (!exit_code_ && waitpid(pid_, &status, WNOHANG) == pid_) {
    exit_code_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  }
  return !exit_code_;
}

void Process::Signal(int signal) {
  if (Running()) kill(pid_, signal);
}

void Process::Kill() {
  if (!Running()) return;
  std::vector<pid_t> family;
  StopFamily(pid_, family);
  for (const pid_t pid : family) kill(pid, SIGKILL);
  const auto gone = [](pid_t pid) { return IsIn(pid, "ZX"); };
  if (!WaitUntil([&] { return !Running() && std::ranges::all_of(family, gone); })) {
    Fail(absl::StrCat("cannot kill ", name_));
  }
}

Outcome Process::Wait(absl::Duration timeout) {
  if (!WaitUntil([&] { return !Running(); }, timeout)) {
    Fail(absl::StrCat(name_, " does not end. It wrote:\n", out(), err()));
  }
  return {*exit_code_, out(), err()};
}

Outcome RunProgram(const Strings& command, const ProcessOptions& options) {
  return Process(command, options).Wait();
}

std::string MustRun(const Strings& command, const ProcessOptions& options) {
  Outcome outcome = RunProgram(command, options);
  if (outcome.exit_code != 0) {
    Fail(absl::StrCat(absl::StrJoin(command, " "), " ended with ", outcome.exit_code, ":\n",
                      outcome.out, outcome.err));
  }
  return std::move(outcome.out);
}

Strings Unprivileged(const Strings& command) {
  if (geteuid() != 0) return command;
  return Join({"unshare", "--map-user=1000", "--map-group=1000"}, command);
}

}  // namespace leafkeep::harness
