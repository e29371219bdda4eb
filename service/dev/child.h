// Runs a program that refuses to be root, and that must not outlive this process.

#ifndef LEAFKEEP_SERVICE_DEV_CHILD_H_
#define LEAFKEEP_SERVICE_DEV_CHILD_H_

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

#include "core/status.h"

namespace leafkeep {

// Who a child is.
struct RunAs {
  // This process's own. Root becomes an ordinary user of a new user namespace; where the system
  // forbids those, or `owner` of the child's files is not root, it becomes that user or "nobody".
  static RunAs For(std::optional<uid_t> owner);

  bool in_namespace = false;
  std::optional<uid_t> other_user;
};

// Start it on the main thread, before there is another. It gets SIGQUIT if this process dies.
class Child {
 public:
  struct Options {
    std::vector<std::string> command;  // The first is a path.
    RunAs run_as;
    int output;     // Becomes standard output and error.
    int inherited;  // Stays open in the child, and in its children.
  };

  static absl::StatusOr<Child> Start(const Options& options);

  pid_t pid() const { return pid_; }
  bool Running();
  // Waits for it to end, and says whether it succeeded.
  bool Wait();
  void Stop(int signal);

 private:
  explicit Child(pid_t pid) : pid_(pid) {}
  void Reap(int flags);

  pid_t pid_;
  std::optional<int> status_;
};

}  // namespace leafkeep

#endif  // LEAFKEEP_SERVICE_DEV_CHILD_H_
