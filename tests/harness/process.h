// Child processes, none of which outlives the test, even if the test is killed.

#ifndef LEAFKEEP_TESTS_HARNESS_PROCESS_H_
#define LEAFKEEP_TESTS_HARNESS_PROCESS_H_

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/time/time.h"
#include "tests/harness/files.h"

namespace leafkeep::harness {

using Strings = std::vector<std::string>;
Strings Join(Strings first, const Strings& second);

// How long the harness waits for anything. Only a failing test waits it out.
inline constexpr absl::Duration kPatience = absl::Seconds(60);

// Polls until `condition` holds, and says whether it did in time.
[[nodiscard]] bool WaitUntil(absl::FunctionRef<bool()> condition,
                             absl::Duration timeout = kPatience);

struct ProcessOptions {
  std::string input;      // All of standard input.
  Strings environment;    // NAME=value, added to the test's own.
  std::string directory;  // Empty: the test's own.
};

struct Outcome {
  int exit_code;  // After a signal, 128 plus its number.
  std::string out;
  std::string err;
};

// A running program, which the destructor kills. Not thread-safe.
class Process {
 public:
  // A program without a slash is looked up in PATH.
  explicit Process(const Strings& command, const ProcessOptions& options = {});
  ~Process();

  pid_t pid() const { return pid_; }
  bool Running();
  void Signal(int signal);
  // SIGKILL for the process and its descendants. Returns when they are gone.
  void Kill();
  Outcome Wait(absl::Duration timeout = 5 * kPatience);

  // What it has written so far.
  std::string out() const { return ReadFile(files_ / "out"); }
  std::string err() const { return ReadFile(files_ / "err"); }

 private:
  TempDir files_;
  std::string name_;
  pid_t pid_ = 0;
  std::optional<int> exit_code_;
};

Outcome RunProgram(const Strings& command, const ProcessOptions& options = {});
// Returns the standard output of a program that has to succeed.
std::string MustRun(const Strings& command, const ProcessOptions& options = {});

// For programs that refuse to run as root: root becomes user 1000 of a user namespace.
Strings Unprivileged(const Strings& command);

}  // namespace leafkeep::harness

#endif  // LEAFKEEP_TESTS_HARNESS_PROCESS_H_
