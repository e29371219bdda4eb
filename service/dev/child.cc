#include "service/dev/child.h"

#include <fcntl.h>
#include <grp.h>
#include <linux/capability.h>
#include <linux/securebits.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace leafkeep {
namespace {

constexpr uid_t kNobody = 65534;

bool WriteTo(const char* path, std::string_view text) {
  const int file = open(path, O_WRONLY | O_CLOEXEC);
  return file >= 0 && write(file, text.data(), text.size()) == std::ssize(text);
}

// Outside the namespace the process is still root, so it can reach all that root can.
bool EnterNamespace() {
  const std::string groups = absl::StrCat("1000 ", getegid(), " 1");
  return unshare(CLONE_NEWUSER) == 0 && WriteTo("/proc/self/uid_map", "1000 0 1") &&
         WriteTo("/proc/self/setgroups", "deny") && WriteTo("/proc/self/gid_map", groups);
}

// The program and its files may lie below a folder that only root may enter, such as root's home.
// So the user keeps the one capability that passes it, where the system lets it.
bool BecomeUser(uid_t user) {
  prctl(PR_SET_SECUREBITS, SECBIT_NO_SETUID_FIXUP);
  if (setgroups(0, nullptr) != 0 || setgid(kNobody) != 0 || setuid(user) != 0) return false;
  __user_cap_header_struct header{_LINUX_CAPABILITY_VERSION_3, 0};
  constexpr uint32_t kKept = CAP_TO_MASK(CAP_DAC_OVERRIDE);
  __user_cap_data_struct sets[2] = {{kKept, kKept, kKept}, {}};
  if (syscall(SYS_capset, &header, sets) == 0) {
    prctl(PR_CAP_AMBIENT, PR_CAP_AMBIENT_RAISE, CAP_DAC_OVERRIDE, 0, 0);
  }
  return true;
}

bool Assume(const RunAs& run_as) {
  if (run_as.in_namespace) return EnterNamespace();
  return !run_as.other_user || BecomeUser(*run_as.other_user);
}

bool NamespacesWork() {
  const pid_t pid = fork();
  if (pid == 0) _exit(EnterNamespace() ? 0 : 1);
  int status = 0;
  return pid > 0 && waitpid(pid, &status, 0) == pid && status == 0;
}

[[noreturn]] void Become(const Child::Options& options, pid_t parent) {
  std::vector<char*> arguments;
  arguments.reserve(options.command.size() + 1);
  for (const std::string& word : options.command) {
    arguments.push_back(const_cast<char*>(word.c_str()));
  }
  arguments.push_back(nullptr);
  sigset_t none;
  sigemptyset(&none);

  // In its own session, a Ctrl-C does not stop the child before its parent has drained. A change
  // of user clears the parent-death signal, so that is set afterwards.
  if (dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO) >= 0 &&
      dup2(options.output, STDOUT_FILENO) >= 0 && dup2(options.output, STDERR_FILENO) >= 0 &&
      fcntl(options.inherited, F_SETFD, 0) == 0 && setsid() >= 0 && chdir("/") == 0 &&
      pthread_sigmask(SIG_SETMASK, &none, nullptr) == 0 &&
      std::signal(SIGQUIT, SIG_DFL) != SIG_ERR && Assume(options.run_as) &&
      prctl(PR_SET_PDEATHSIG, SIGQUIT) == 0 && getppid() == parent) {
    execv(arguments[0], arguments.data());
  }
  std::perror(arguments[0]);
  _exit(EXIT_FAILURE);
}

}  // namespace

RunAs RunAs::For(std::optional<uid_t> owner) {
  if (geteuid() != 0) return {};
  if (owner.value_or(0) != 0) return {.other_user = owner};
  return NamespacesWork() ? RunAs{.in_namespace = true} : RunAs{.other_user = kNobody};
}

absl::StatusOr<Child> Child::Start(const Options& options) {
  const pid_t parent = getpid();
  const pid_t pid = fork();
  if (pid < 0) return absl::ErrnoToStatus(errno, "cannot start " + options.command.front());
  if (pid == 0) Become(options, parent);
  return Child(pid);
}

bool Child::Running() {
  Reap(WNOHANG);
  return !status_;
}

bool Child::Wait() {
  Reap(0);
  return status_ == 0;
}

void Child::Stop(int signal) {
  if (Running()) kill(pid_, signal);
  Wait();
}

void Child::Reap(int flags) {
  int status = -1;
  if (!status_ && TEMP_FAILURE_RETRY(waitpid(pid_, &status, flags)) != 0) status_ = status;
}

}  // namespace leafkeep
