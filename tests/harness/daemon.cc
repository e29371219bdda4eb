#include "tests/harness/daemon.h"

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"

namespace leafkeep::harness {
namespace {

// A string field of the log's "serving" line. Empty until that line is there.
std::string ServingField(std::string_view log, std::string_view name) {
  const std::string opening = absl::StrCat("\"", name, "\":\"");
  for (const std::string_view line : absl::StrSplit(log.substr(0, log.rfind('\n') + 1), '\n')) {
    const size_t at = line.find(opening);
    if (at == std::string_view::npos || !absl::StrContains(line, R"("event":"serving")")) continue;
    const std::string_view rest = line.substr(at + opening.size());
    return std::string(rest.substr(0, rest.find('"')));
  }
  return "";
}

}  // namespace

std::string DaemonProgram() { return std::filesystem::absolute("service/leafkeepd"); }

Strings Stores::Command(const std::string& command, const Strings& flags) const {
  Strings line = {program, command};
  if (!database.empty()) line = Join(line, {"--database", database});
  if (!witness.empty()) line = Join(line, {"--witness", witness});
  for (const std::string& kek : keks) line = Join(line, {"--kek", kek});
  return Join(line, flags);
}

FreshStores::FreshStores(std::string database_uri, std::string witness_uri) {
  database = database_uri.empty() ? Postgres::Shared().NewDatabase() : std::move(database_uri);
  witness = witness_uri.empty() ? folder_ / "witness" : std::move(witness_uri);
  keks = {folder_ / "kek"};
  MustRun(Command("init"));
}

Daemon::Daemon(Stores stores, Strings flags, ProcessOptions options)
    : stores_(std::move(stores)), flags_(std::move(flags)), options_(std::move(options)) {
  Restart();
}

int Daemon::Stop() {
  Signal(SIGTERM);
  return process_->Wait().exit_code;
}

void Daemon::Restart() {
  const auto given = [&](std::string_view name) {
    return std::ranges::any_of(flags_, [&](auto& flag) { return flag.starts_with(name); });
  };
  Strings flags = flags_;
  if (!given("--listen")) flags = Join(flags, {"--listen", address_});
  if (!given("--metrics-listen")) flags = Join(flags, {"--metrics-listen", "127.0.0.1:0"});
  if (!given("--tls-cert") && !given("--plaintext")) flags.emplace_back("--plaintext");
  process_.emplace(stores_.Command("serve", flags), options_);
  if (!WaitUntil([&] { return !process_->Running() || !ServingField(Log(), "listen").empty(); }) ||
      !process_->Running()) {
    Fail(absl::StrCat("leafkeepd does not serve:\n", Log()));
  }
  address_ = ServingField(Log(), "listen");
  metrics_address_ = ServingField(Log(), "metrics_listen");
  http_address_ = ServingField(Log(), "http_listen");
  peak_at_start_ = PeakMiB();
}

size_t Daemon::PeakMiB() const {
  const std::string status = ReadFile(absl::StrCat("/proc/", process_->pid(), "/status"));
  const size_t field = status.find("VmHWM:");  // One that has ended has none.
  return field == std::string::npos ? SIZE_MAX : std::stoul(status.substr(field + 6)) >> 10;
}

bool Daemon::WaitForLog(std::string_view text) const {
  return WaitUntil([&] { return absl::StrContains(Log(), text); });
}

std::optional<double> Daemon::Metric(std::string_view name, const Strings& labels) const {
  const std::string page = Get("/metrics").body;
  std::optional<double> sum;
  for (const std::string_view line : absl::StrSplit(page, '\n')) {
    double value = 0;
    if (line.substr(0, line.find_first_of("{ ")) == name &&
        std::ranges::all_of(labels, [&](auto& label) { return absl::StrContains(line, label); }) &&
        absl::SimpleAtod(line.substr(line.rfind(' ')), &value)) {
      sum = sum.value_or(0) + value;
    }
  }
  return sum;
}

}  // namespace leafkeep::harness
