#include "storage/postgres/conninfo.h"

#include <libpq-fe.h>

#include <array>
#include <cstdlib>
#include <map>
#include <memory>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "base/address.h"

namespace leafkeep::sql {
namespace {

using Settings = std::map<std::string, std::string>;

// libpq reads a service file only for a connection. It refuses this one, for its last setting,
// after it has gathered them all and before it opens a socket.
Settings Resolve(const std::string& conninfo) {
  const std::array<const char*, 3> names = {"dbname", "target_session_attrs", nullptr};
  const std::array<const char*, 3> values = {conninfo.c_str(), "none", nullptr};
  const std::unique_ptr<PGconn, decltype(&PQfinish)> refused(
      PQconnectStartParams(names.data(), values.data(), /*expand_dbname=*/1), PQfinish);
  const std::unique_ptr<PQconninfoOption, decltype(&PQconninfoFree)> options(
      PQconninfo(refused.get()), PQconninfoFree);
  Settings settings;
  for (const PQconninfoOption* it = options.get(); it != nullptr && it->keyword != nullptr; ++it) {
    if (it->val != nullptr) settings[it->keyword] = it->val;
  }
  return settings;
}

// An empty host, or one that starts with / or @, is a Unix socket.
bool IsOnThisMachine(const std::string& host) {
  return host.empty() || host.starts_with('/') || host.starts_with('@') ||
         Address{host, 0}.IsLoopback();
}

}  // namespace

const char* DefaultSslMode(const std::string& conninfo) {
  Settings settings = Resolve(conninfo);
  // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing here changes the environment.
  if (settings["sslmode"] != "prefer" || std::getenv("PGSSLMODE") != nullptr) return nullptr;
  std::vector<std::string> hosts = absl::StrSplit(settings["host"], ',');
  const std::vector<std::string> addresses = absl::StrSplit(settings["hostaddr"], ',');
  hosts.resize(std::max(hosts.size(), addresses.size()));
  for (size_t i = 0; i < hosts.size(); ++i) {
    const bool by_address = i < addresses.size() && !addresses[i].empty();
    if (!IsOnThisMachine(by_address ? addresses[i] : hosts[i])) return "verify-full";
  }
  return nullptr;
}

std::string Describe(const std::string& conninfo) {
  Settings settings = Resolve(conninfo);
  std::vector<std::string> shown;
  for (const char* name : {"dbname", "host", "hostaddr", "port", "user"}) {
    if (!settings[name].empty()) shown.push_back(absl::StrCat(name, "=", settings[name]));
  }
  return absl::StrJoin(shown, " ");
}

}  // namespace leafkeep::sql
