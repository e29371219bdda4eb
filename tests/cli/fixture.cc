#include "tests/cli/fixture.h"

#include <cstdlib>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "absl/strings/match.h"

namespace leafkeep::harness {

std::string Field(const std::string& json, const std::string& pointer) {
  const auto root = nlohmann::json::parse(json, nullptr, /*allow_exceptions=*/false);
  if (root.is_discarded()) return "not JSON: " + json;
  const nlohmann::json::json_pointer path(pointer);
  if (!root.contains(path)) return "absent";
  return root[path].is_string() ? root[path].get<std::string>() : root[path].dump();
}

std::string Sha256Hex(const std::string& bytes) {
  return MustRun({"sha256sum"}, {.input = bytes}).substr(0, 64);
}

testing::AssertionResult Ends(const Outcome& outcome, int exit_code, std::string_view words) {
  const bool as_expected =
      outcome.exit_code == exit_code && absl::StrContains(outcome.out + outcome.err, words);
  return testing::AssertionResult(as_expected)
         << "exit status " << outcome.exit_code << "\nout: " << outcome.out.substr(0, 2000)
         << "\nerr: " << outcome.err;
}

Daemon& CliTest::SharedDaemon() {
  static const FreshStores stores;
  static Daemon daemon(stores);
  return daemon;
}

std::string CliTest::NewKeyName() {
  static int count = 0;
  return absl::StrCat("key-", ++count);
}

ProcessOptions CliTest::Options() const {
  // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing changes the environment.
  const char* const path = std::getenv("PATH");
  return {
      .environment = {absl::StrCat("PATH=", std::filesystem::absolute("cli").string(), ":", path),
                      "LEAFKEEP_SERVER=" + server_, "LEAFKEEP_PLAINTEXT=1", "KEY=" + key_},
      .directory = folder_.path()};
}

std::string CliTest::Ok(const std::string& line) const {
  const Outcome outcome = Run(line);
  EXPECT_TRUE(Ends(outcome, 0)) << line;
  return outcome.out;
}

void CliTest::CreateKey(const std::string& algorithm) const {
  Ok("leafkeep key create $KEY --algorithm " + algorithm);
}

std::string CliTest::Spent() const {
  return Field(Ok("leafkeep key show $KEY --json"), "/versions/0/next_leaf");
}

Strings CliTest::MakeTlsFiles() const {
  Write(
      "policy",
      R"({"rules": [{"callers": ["alice"], "keys": ["*"], "rights": ["admin", "read", "sign"]}]})");
  Ok(R"(set -e
    make() {
      openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -subj /CN=$1 \
        -keyout $1.key -out $1.pem "${@:2}"
    }
    make ca; make stranger
    make alice -CA ca.pem -CAkey ca.key
    make daemon -CA ca.pem -CAkey ca.key -addext subjectAltName=IP:127.0.0.1 \
      -addext basicConstraints=CA:FALSE)");
  return {"--tls-cert=" + folder_ / "daemon.pem", "--tls-key=" + folder_ / "daemon.key",
          "--client-ca=" + folder_ / "ca.pem", "--policy=" + folder_ / "policy"};
}

void CliTest::Write(std::string_view name, std::string_view content) const {
  WriteFile(folder_ / name, content);
}

}  // namespace leafkeep::harness
