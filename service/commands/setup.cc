// leafkeepd setup. docs/install.md walks through it.

#include <algorithm>
#include <filesystem>
#include <iostream>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/substitute.h"
#include "base/address.h"
#include "base/armor.h"
#include "base/certificate.h"
#include "base/command/settings_file.h"
#include "base/file.h"
#include "service/commands/authority.h"
#include "service/commands/folder.h"
#include "service/commands/store_command.h"

namespace leafkeep {
namespace {

constexpr int kDefaultPort = 7450;
constexpr size_t kLongestClientName = 64;  // As of any common name.
constexpr size_t kMaxAuthoritySize = size_t{1} << 20;
constexpr size_t kLongestHostName = 253;
constexpr const char* kDaemonSettings = "leafkeepd.env";

constexpr const char* kPolicy = R"({"rules": [
  {"callers": ["admin"], "keys": ["*"], "rights": ["admin", "audit", "read", "sign"]}
]}
)";

// $0 and $1 are the settings of the daemon and of the admin, and $2 is the folder.
constexpr const char* kNextSteps = R"(
  leafkeepd init --config $0
  leafkeepd serve --config $0
  leafkeep --config $1 key create firmware --algorithm LMS-SHA256_M32_H15_W4 --exportable
  leafkeep --config $1 sign --key firmware FILE

--exportable lets the key's secret be handed to a recovery site, and cannot be added later. Leave it
out if the secret must never leave this site.

Back up the KEK that init makes, apart from the database. Whoever has ca.key can become any caller,
and only setup needs it. The certificates last two years. For another caller:

  leafkeepd setup --dir $2 --add-client NAME
)";

// $0 is the caller, $1 the policy and $2 the caller's settings.
constexpr const char* kClientSteps = R"(
It has no right yet. Add a rule like this to "rules" in $1; the daemon takes it up at once:

  {"callers": ["$0"], "keys": ["firmware"], "rights": ["read", "sign"], "leaves_per_day": 100}

Then try it. On another machine it needs these three files and ca.crt, and their paths there.

  leafkeep --config $2 whoami
)";

struct SetupOptions {
  std::string folder;
  std::vector<std::string> hosts;
  std::string client;  // With it, only that caller's files are made.
  // For the daemon's settings. Each may be empty.
  std::string database, witness, listen, http_listen, metrics_listen;
};

bool HasOnly(std::string_view text, std::string_view besides_alphanumerics) {
  return std::ranges::all_of(text, [=](char c) {
    return absl::ascii_isalnum(c) || besides_alphanumerics.find(c) != std::string_view::npos;
  });
}

bool IsName(std::string_view name, size_t longest, std::string_view punctuation) {
  return !name.empty() && name.size() <= longest && absl::ascii_isalnum(name.front()) &&
         HasOnly(name, punctuation);
}

std::string ForShell(const std::string& word) {
  return HasOnly(word, "/._-")
             ? word
             : absl::StrCat("'", absl::StrReplaceAll(word, {{"'", R"('\'')"}}), "'");
}

std::string DaemonValuesOf(const SetupOptions& options) {
  return options.database + options.witness + options.listen + options.http_listen +
         options.metrics_listen;
}

absl::Status Check(const SetupOptions& options) {
  if (options.folder.empty() || options.hosts.empty() == options.client.empty()) {
    return Invalid("give --dir, and either --host NAME for a new set-up or --add-client NAME.");
  }
  for (const std::string& host : options.hosts) {
    if (IsIpAddress(host) || IsName(host, kLongestHostName, ".-_")) continue;
    return Invalid("--host takes a DNS name or an IP address, with no port or scheme, not '", host,
                   "'.");
  }
  if (!options.client.empty() && !IsName(options.client, kLongestClientName, "._-@")) {
    return Invalid("--add-client takes 1 to 64 letters, digits, '.', '_', '-' and '@', and starts ",
                   "with a letter or a digit.");
  }
  if (std::ranges::any_of(options.folder + DaemonValuesOf(options), absl::ascii_iscntrl)) {
    return Invalid("a value has a line end or another control character.");
  }
  for (const std::string* address :
       {&options.listen, &options.http_listen, &options.metrics_listen}) {
    if (!address->empty()) RETURN_IF_ERROR(Address::Parse(*address).status());
  }
  return absl::OkStatus();
}

absl::StatusOr<KeyPair> ReadAuthority(const Folder& folder) {
  if (!folder.Has("ca.crt") || !folder.Has("ca.key")) {
    return Invalid("setup needs both ", folder.PathOf("ca.crt"),
                   " and ca.key, as `leafkeepd setup ",
                   "--host` wrote them. For a new CA, choose an empty --dir.");
  }
  const auto read = [&](const char* name) -> absl::StatusOr<Secret> {
    ASSIGN_OR_RETURN(const Secret file,
                     ReadSecretFile(folder.PathOf(name), "the CA", kMaxAuthoritySize));
    return DecodeText(file.view(), folder.PathOf(name));
  };
  ASSIGN_OR_RETURN(const Secret certificate, read("ca.crt"));
  ASSIGN_OR_RETURN(Secret key, read("ca.key"));
  if (FindKeyPairFlaw(AsText(certificate.view()), AsText(key.view()))) {
    return Invalid(folder.PathOf("ca.crt"),
                   " must start with a current certificate, and ca.key must ",
                   "be its key, not encrypted.");
  }
  return KeyPair{std::string(AsText(certificate.view())), std::move(key)};
}

void AddPair(Folder& folder, const std::string& name, const KeyPair& pair) {
  folder.AddPrivate(name + ".key", pair.key.view());
  folder.AddPublic(name + ".crt", pair.certificate);
}

void AddClient(Folder& folder, const KeyPair& authority, const std::string& name,
               const std::string& server) {
  AddPair(folder, name, IssueToClient(authority, name));
  std::string text = "# For `leafkeep --config`, LEAFKEEP_CONFIG or a shell's `.` command.\n";
  for (const auto& [variable, value] :
       Settings{{"LEAFKEEP_SERVER", server},
                {"LEAFKEEP_CA", folder.PathOf("ca.crt")},
                {"LEAFKEEP_CERT", folder.PathOf(name + ".crt")},
                {"LEAFKEEP_CERT_KEY", folder.PathOf(name + ".key")}}) {
    text += "export " + SettingLine(variable, value);
  }
  folder.AddPublic(name + ".env", text);
}

std::string DaemonSettings(const SetupOptions& options, const Folder& folder,
                           const Address& listen) {
  const bool witness_is_folder =
      !options.witness.empty() && options.witness.find("://") == std::string::npos;
  std::string text = "# For `leafkeepd --config`, or systemd's EnvironmentFile.\n";
  for (const auto& [variable, value] :
       Settings{{"LEAFKEEP_DATABASE", options.database},
                {"LEAFKEEP_WITNESS", witness_is_folder
                                         ? std::filesystem::absolute(options.witness).string()
                                         : options.witness},
                {"LEAFKEEP_KEK", folder.PathOf("kek")},
                {"LEAFKEEP_LISTEN", listen.ToString()},
                {"LEAFKEEP_HTTP_LISTEN", options.http_listen},
                {"LEAFKEEP_METRICS_LISTEN", options.metrics_listen},
                {"LEAFKEEP_TLS_CERT", folder.PathOf("tls.crt")},
                {"LEAFKEEP_TLS_KEY", folder.PathOf("tls.key")},
                {"LEAFKEEP_CLIENT_CA", folder.PathOf("ca.crt")},
                {"LEAFKEEP_POLICY", folder.PathOf("policy.json")}}) {
    text += (value.empty() ? "#" : "") + SettingLine(variable, value);
  }
  return text;
}

absl::StatusOr<std::string> MakeAll(const SetupOptions& options, Folder& folder) {
  const auto is_loopback = [](const std::string& host) { return Address{host}.IsLoopback(); };
  Address listen = {"0.0.0.0", kDefaultPort};
  if (options.hosts.front().find(':') != std::string::npos) listen.host = "::";
  if (std::ranges::all_of(options.hosts, is_loopback)) listen.host = options.hosts.front();
  if (!options.listen.empty()) {
    ASSIGN_OR_RETURN(listen, Address::Parse(options.listen));
  }

  const KeyPair authority = NewAuthority();
  AddPair(folder, "ca", authority);
  AddPair(folder, "tls", IssueToServer(authority, options.hosts));
  folder.AddPublic("policy.json", kPolicy);
  AddClient(folder, authority, "admin", Address{options.hosts.front(), listen.port}.ToString());
  // The Debian package brings its own, which names these same files in /etc/leafkeep.
  const bool kept = folder.Has(kDaemonSettings) && DaemonValuesOf(options).empty();
  if (!kept) folder.AddPrivate(kDaemonSettings, AsView(DaemonSettings(options, folder, listen)));

  ASSIGN_OR_RETURN(std::string text, folder.Write());
  if (kept) {
    text +=
        "\nleafkeepd.env was there, and is unchanged. Check its stores and its address. Then:\n";
  } else if (options.database.empty() || options.witness.empty()) {
    text += "\nSet LEAFKEEP_DATABASE and LEAFKEEP_WITNESS in leafkeepd.env. Then:\n";
  } else {
    text += "\nNext:\n";
  }
  return text + absl::Substitute(kNextSteps, ForShell(folder.PathOf(kDaemonSettings)),
                                 ForShell(folder.PathOf("admin.env")), ForShell(options.folder));
}

// The admin's settings know where the daemon is.
absl::StatusOr<std::string> ServerIn(const Folder& folder) {
  const std::string path = folder.PathOf("admin.env");
  ASSIGN_OR_RETURN(const Bytes file, ReadWholeFile(path));
  ASSIGN_OR_RETURN(const Settings settings, ParseSettings(file, path));
  for (const auto& [name, value] : settings) {
    if (name == "LEAFKEEP_SERVER") return value;
  }
  return Invalid(path, " has no LEAFKEEP_SERVER. Add that line, with the daemon's HOST:PORT.");
}

absl::StatusOr<std::string> MakeClient(const std::string& name, Folder& folder) {
  ASSIGN_OR_RETURN(const KeyPair authority, ReadAuthority(folder));
  if (folder.Has(name + ".env") && name != "leafkeepd") {  // A renewal.
    AddPair(folder, name, IssueToClient(authority, name));
    return folder.Write();
  }
  ASSIGN_OR_RETURN(const std::string server, ServerIn(folder));
  AddClient(folder, authority, name, server);
  ASSIGN_OR_RETURN(const std::string text, folder.Write());
  return text + absl::Substitute(kClientSteps, name, folder.PathOf("policy.json"),
                                 ForShell(folder.PathOf(name + ".env")));
}

// Never replaces a file, and writes nothing if one is in the way. Returns what to tell the user.
absl::StatusOr<std::string> SetUp(const SetupOptions& options) {
  RETURN_IF_ERROR(Check(options));
  Folder folder(options.folder);
  const bool is_new = options.client.empty() && !folder.Has("ca.crt") && !folder.Has("ca.key");
  if (is_new) return MakeAll(options, folder);
  if (!DaemonValuesOf(options).empty()) {
    return Invalid("the stores and the addresses are only for a new set-up, and setup never ",
                   "overwrites. Edit ", folder.PathOf(kDaemonSettings), ".");
  }
  if (!options.client.empty()) return MakeClient(options.client, folder);

  ASSIGN_OR_RETURN(const KeyPair authority, ReadAuthority(folder));  // A renewal.
  AddPair(folder, "tls", IssueToServer(authority, options.hosts));
  return folder.Write();
}

// It touches no store, and reads nothing from the environment.
class SetupCommand : public Command<Invocation> {
 public:
  void Declare(Parser& parser) override {
    parser.ReadNoMoreVariables();
    parser.Add("--dir", &options_.folder, "Where to write. No file is ever overwritten")
        .Shown("DIR")
        .Required();
    parser.Add("--host", &hosts_, "A name or address by which callers reach the daemon. Repeatable")
        .Shown("NAME");
    parser
        .Add("--add-client", &options_.client,
             "Make a certificate and settings for one more caller")
        .Shown("NAME");
    parser.Add("--database", &options_.database, "For the daemon's settings").Shown("CONNINFO");
    parser.Add("--witness", &options_.witness, "For the daemon's settings").Shown("DIR|URI");
    parser
        .Add("--listen", &options_.listen,
             "For both sides' settings. Default: port 7450, on every interface unless --host is "
             "loopback")
        .Shown("HOST:PORT");
    parser.Add("--http-listen", &options_.http_listen, "For the daemon's settings")
        .Shown("HOST:PORT");
    parser.Add("--metrics-listen", &options_.metrics_listen, "For the daemon's settings")
        .Shown("HOST:PORT");
  }

  absl::StatusOr<Exit> Run(Invocation& /*invocation*/) override {
    options_.hosts = absl::StrSplit(absl::StrJoin(hosts_, ","), ',', absl::SkipEmpty());
    ASSIGN_OR_RETURN(const std::string next_steps, SetUp(options_));
    std::cout << next_steps;
    return Exit::kDone;
  }

 private:
  SetupOptions options_;
  std::vector<std::string> hosts_;
};

}  // namespace

void AddSetupCommand(DaemonCommands& program) {
  program.AddCommand(
      "setup", std::make_unique<SetupCommand>(),
      "Write a private CA, certificates, a policy and both sides' settings",
      {"leafkeepd setup --dir ./leafkeep --host signer.example.org \\",
       "  --database postgresql://db/leafkeep --witness postgresql://elsewhere/witness",
       "leafkeepd setup --dir ./leafkeep --add-client release"});
}

}  // namespace leafkeep
