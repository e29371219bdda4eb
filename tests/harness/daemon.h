// Runs leafkeepd. The test needs `data = ["//service:leafkeepd"]`.

#ifndef LEAFKEEP_TESTS_HARNESS_DAEMON_H_
#define LEAFKEEP_TESTS_HARNESS_DAEMON_H_

#include <cstdlib>
#include <optional>
#include <string>
#include <string_view>

#include "tests/harness/postgres.h"
#include "tests/harness/process.h"
#include "tests/harness/sockets.h"

namespace leafkeep::harness {

// The absolute path of leafkeepd.
std::string DaemonProgram();

// What AddressSanitizer adds to a daemon's growth. The build hides its macro, but sets its options.
inline const size_t kSanitizerMiB = std::getenv("ASAN_OPTIONS") != nullptr ? 256 : 0;  // NOLINT

struct Stores {
  std::string database;
  std::string witness;
  Strings keks;
  std::string program = DaemonProgram();

  // The command line of `leafkeepd COMMAND` on these stores.
  Strings Command(const std::string& command, const Strings& flags = {}) const;
  Outcome Run(const std::string& command, const Strings& flags = {}) const {
    return RunProgram(Command(command, flags));
  }
};

// Stores on which `leafkeepd init` has run, with a new KEK.
class FreshStores : public Stores {
 public:
  // By default, a new database of Postgres::Shared() and a file witness.
  explicit FreshStores(std::string database_uri = "", std::string witness_uri = "");

 private:
  TempDir folder_;
};

// `leafkeepd serve`, until the object goes. Not thread-safe.
class Daemon {
 public:
  // Returns once it serves. Unless `flags` say otherwise: on free ports, and in plaintext.
  explicit Daemon(Stores stores, Strings flags = {}, ProcessOptions options = {});

  const std::string& address() const { return address_; }
  const std::string& metrics_address() const { return metrics_address_; }
  const std::string& http_address() const { return http_address_; }  // With --http-listen.
  Process& process() { return *process_; }

  void Signal(int signal) { process_->Signal(signal); }
  void Kill() { process_->Kill(); }
  int Stop();  // SIGTERM. Returns the exit code.
  // Kills it if it still runs, and starts it again at the same address, with an empty log.
  void Restart();

  std::string Log() const { return process_->err(); }
  [[nodiscard]] bool WaitForLog(std::string_view text) const;

  HttpReply Get(std::string_view path) const { return HttpGet(metrics_address_, path); }
  // The sum of the series called `name` that have all of `labels`, such as {"key=\"a\""}.
  // Nothing if there is none.
  std::optional<double> Metric(std::string_view name, const Strings& labels = {}) const;
  // How far its peak of resident memory has risen since it began to serve. A sanitizer's own memory
  // is there from the start.
  size_t GrowthMiB() const { return PeakMiB() - peak_at_start_; }

 private:
  size_t PeakMiB() const;

  Stores stores_;
  Strings flags_;
  ProcessOptions options_;
  std::string address_ = FreeAddress();
  std::string metrics_address_;
  std::string http_address_;
  std::optional<Process> process_;
  size_t peak_at_start_ = 0;
};

}  // namespace leafkeep::harness

#endif  // LEAFKEEP_TESTS_HARNESS_DAEMON_H_
