// The helper process, which makes a plug-in's calls to the daemon.

#ifndef LEAFKEEP_CLIENT_PLUGIN_HELPER_H_
#define LEAFKEEP_CLIENT_PLUGIN_HELPER_H_

#include <sys/types.h>

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "client/plugin/fork_lock.h"
#include "client/plugin/outcome.h"
#include "client/plugin/spawn.h"

namespace leafkeep::plugin {

// Thread-safe. The first call starts the process, and so does the first in a child after a fork.
class Helper {
 public:
  // `options` are the command line's, such as "--server=host:7450".
  explicit Helper(std::vector<std::string> options) : options_(std::move(options)) {}
  Helper(const Helper&) = delete;
  Helper& operator=(const Helper&) = delete;
  ~Helper();

  // frames.h lists the requests. If the helper is killed meanwhile, a new one gets the same
  // request.
  Outcome<std::vector<std::string>> Call(std::initializer_list<std::string_view> request);

 private:
  struct Line {
    int socket;
    uint64_t run;  // Which of the helpers so far it leads to.
  };

  Outcome<Line> Dial();
  // Ends that run, unless another call has. Says whether the helper gave up by itself.
  bool HangUp(uint64_t run);
  bool HasControl() const ABSL_EXCLUSIVE_LOCKS_REQUIRED(fork_lock);
  bool Stop() ABSL_EXCLUSIVE_LOCKS_REQUIRED(fork_lock);

  const std::vector<std::string> options_;
  const Surroundings surroundings_ = Surroundings::Current();
  uint64_t run_ ABSL_GUARDED_BY(fork_lock) = 0;
  pid_t pid_ ABSL_GUARDED_BY(fork_lock) = 0;
  pid_t parent_ ABSL_GUARDED_BY(fork_lock) = 0;  // The process that started it.
  int control_ ABSL_GUARDED_BY(fork_lock) = -1;
  ino_t control_inode_ ABSL_GUARDED_BY(fork_lock) = 0;
};

}  // namespace leafkeep::plugin

#endif  // LEAFKEEP_CLIENT_PLUGIN_HELPER_H_
