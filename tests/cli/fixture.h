// Runs leafkeep as a user would, in a folder of its own and against a real daemon.

#ifndef LEAFKEEP_TESTS_CLI_FIXTURE_H_
#define LEAFKEEP_TESTS_CLI_FIXTURE_H_

#include <string>
#include <string_view>

#include "gtest/gtest.h"
#include "tests/harness/daemon.h"

namespace leafkeep::harness {

inline constexpr const char* kTinyAlgorithm = "LMS-SHA256_M32_H5_W4";  // 32 leaves.
inline constexpr size_t kMiB = size_t{1} << 20;

// The value at a JSON Pointer: a string as it is, anything else as JSON, "absent" if there is none.
std::string Field(const std::string& json, const std::string& pointer);
std::string Sha256Hex(const std::string& bytes);

// Whether a run ended with this exit status, and its output or its errors contain `words`.
testing::AssertionResult Ends(const Outcome& outcome, int exit_code, std::string_view words = "");

class CliTest : public testing::Test {
 protected:
  // One daemon serves all the tests that do not harm it.
  static Daemon& SharedDaemon();

  // Runs a line of shell with leafkeep on the PATH and `server_` as its server. $KEY is a key name
  // that no other test uses.
  Outcome Run(const std::string& line) const { return RunProgram(Shell(line), Options()); }
  // Returns the standard output of a line that has to succeed.
  std::string Ok(const std::string& line) const;
  static Strings Shell(const std::string& line) { return {"bash", "-o", "pipefail", "-c", line}; }
  ProcessOptions Options() const;

  void CreateKey(const std::string& algorithm = kTinyAlgorithm) const;
  // How many leaves version 1 of $KEY has spent.
  std::string Spent() const;

  // Makes NAME.pem and NAME.key for "ca", for the caller "alice" under it and for a self-signed
  // "stranger". Returns the flags of a daemon that lets alice in.
  Strings MakeTlsFiles() const;

  void Write(std::string_view name, std::string_view content) const;
  std::string Read(std::string_view name) const { return ReadFile(folder_ / name); }

  TempDir folder_;
  std::string server_ = SharedDaemon().address();

 private:
  std::string key_ = NewKeyName();
  static std::string NewKeyName();
};

}  // namespace leafkeep::harness

#endif  // LEAFKEEP_TESTS_CLI_FIXTURE_H_
