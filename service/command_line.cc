#include "service/command_line.h"

#include <algorithm>
#include <iostream>
#include <map>
#include <optional>

#include "CLI/CLI.hpp"
#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_replace.h"
#include "absl/time/clock.h"
#include "base/decimal.h"
#include "base/settings_file.h"
#include "base/usage/usage_commands.h"
#include "base/version.h"

namespace leafkeep {
namespace {

constexpr double kDayInSeconds = 86400;

// Options that need more than CLI11's conversion. Their ranges are checked afterwards, because
// CLI11 silently drops a value from the environment that fails one of its own validators.
struct Raw {
  std::string config;  // It has been applied before parsing.
  bool dev = false;
  std::string cpu = "auto";
  std::string listen = "127.0.0.1:7450";
  std::string metrics_listen = "127.0.0.1:7451";
  std::string http_listen;
  int64_t tree_cache_mib = static_cast<int64_t>(StoreOptions().tree_cache_bytes >> 20);
  int64_t max_in_flight = static_cast<int64_t>(ServeOptions().max_in_flight);
  int64_t max_connections = static_cast<int64_t>(ServeOptions().max_connections);
  int64_t anchor_writes = StoreOptions().anchor_writes_per_day;
  std::string before;
  std::optional<int64_t> keep_days;
};

template <typename... Pieces>
absl::Status Invalid(const Pieces&... pieces) {
  return absl::InvalidArgumentError(absl::StrCat(pieces...));
}

void AddSeconds(CLI::App& command, const std::string& name, absl::Duration& value, double least,
                const std::string& help) {
  const auto set = [&value, name, least](const std::string& text) {
    const double seconds = ParseDecimal(text).value_or(-1);
    if (seconds < least || seconds > kDayInSeconds) {
      throw CLI::ValidationError(name, absl::StrCat("give ", least, " to 86400 seconds"));
    }
    value = absl::Seconds(seconds);
  };
  command.add_option_function<std::string>(name, set, help)
      ->type_name("SECONDS")
      ->default_str(absl::StrCat(absl::ToDoubleSeconds(value)));
}

void AddText(CLI::App& command, const char* name, const char* type, std::string& value,
             const char* help) {
  command.add_option(name, value, help)->type_name(type)->default_str(value);
}

// In decimal alone: CLI11 would take 0100 for 64, and an empty word for 0.
template <typename Number, typename Target>
CLI::Option* AddNumber(CLI::App& command, const std::string& name, Target& value,
                       const char* help) {
  const auto set = [&value, name](const std::string& text) {
    Number number = 0;
    if (!absl::SimpleAtoi(text, &number))
      throw CLI::ValidationError(name, "give a whole number, in digits alone");
    value = number;
  };
  return command.add_option_function<std::string>(name, set, help)->type_name("N");
}

void AddCount(CLI::App& command, const char* name, int64_t& value, const char* help) {
  AddNumber<int64_t>(command, name, value, help)->default_str(absl::StrCat(value));
}

void AddCommonOptions(CLI::App& command, Invocation& to, Raw& raw) {
  AddText(command, "--config", "FILE", raw.config,
          "A file of LEAFKEEP_ variables, as setup writes");
  AddText(command, "--database", "CONNINFO", to.stores.database,
          "PostgreSQL 15 or later, as libpq takes it. Default: the PG* variables");
  AddText(command, "--witness", "DIR|URI", to.stores.witness,
          "A folder for one node, or the postgresql:// URI of a second server");
  command
      .add_option("--kek", to.stores.keks,
                  "The key-encryption key: a file of 32 bytes or a pkcs11: URI. Repeatable: the "
                  "first wraps, any may unwrap")
      ->type_name("FILE|URI")
      ->allow_extra_args(false);
  AddText(command, "--anchor", "tpm:TCTI", to.stores.anchor,
          "The TPM that also records anchored keys, such as tpm:device:/dev/tpmrm0");
  command.add_flag("--dev", raw.dev,
                   "Run a private PostgreSQL, and keep it, a witness and a KEK in --data-dir");
  AddText(command, "--data-dir", "DIR", to.dev_folder, "The folder for --dev");
  command.add_flag("--yes", to.confirmed, "Do not ask for confirmation");
}

void AddServeOptions(CLI::App& command, Invocation& to, Raw& raw) {
  ServeOptions& serve = to.serve;
  AddText(command, "--listen", "HOST:PORT", raw.listen, "For gRPC. Port 0 picks a free one");
  AddText(command, "--metrics-listen", "HOST:PORT", raw.metrics_listen,
          "For /metrics, /healthz, /readyz and the status page, in plain HTTP");
  AddText(command, "--http-listen", "HOST:PORT", raw.http_listen,
          "Also serve the API as JSON over HTTPS, by the Connect protocol");
  AddText(command, "--tls-cert", "FILE", serve.tls_cert, "The server's certificate chain, in PEM");
  AddText(command, "--tls-key", "FILE", serve.tls_key, "Its private key, in PEM");
  AddText(command, "--client-ca", "FILE", serve.client_ca, "The CAs of callers, in PEM");
  AddText(command, "--policy", "FILE", serve.policy, "The rights of callers, in JSON");
  command.add_flag("--allow-tokens", serve.allow_tokens,
                   "Take an OIDC token of one of the policy's issuers in place of a certificate");
  command.add_flag("--plaintext", serve.plaintext,
                   "No TLS, and every right for everyone. Only on loopback");
  AddText(command, "--cpu", "auto|avx2|portable", raw.cpu, "The CPU features that kernels may use");
  AddCount(command, "--tree-cache-mib", raw.tree_cache_mib, "Memory for cached trees");
  AddCount(command, "--max-in-flight", raw.max_in_flight,
           "Signatures under way at once. More are refused as OVERLOADED");
  AddCount(command, "--max-connections", raw.max_connections,
           "gRPC connections at once. More are closed");
  AddCount(command, "--anchor-writes-per-day", raw.anchor_writes,
           "Batches of anchored keys in a day. More are refused, since a TPM wears out");
  AddSeconds(command, "--sweep-interval", to.stores.sweep_interval, 0.01,
             "How often the stores are compared, and the gauges read");
  AddSeconds(command, "--stall-timeout", to.stores.stall_timeout, 0.01,
             "How long a stalled daemon may keep a key locked");
  AddSeconds(command, "--stream-idle-timeout", serve.stream_idle_timeout, 0.01,
             "How long a stream may send nothing");
  AddSeconds(command, "--drain-delay", serve.drain_delay, 0,
             "After SIGTERM, how long calls are still taken while /readyz fails");
  AddSeconds(command, "--drain-timeout", serve.drain_timeout, 0,
             "After that, how long calls under way may take");
}

void AddKeyOption(CLI::App& command, Invocation& to, Raw& /*raw*/) {
  AddText(command, "--key", "NAME", to.key, "Only this key. Default: every key");
}

void AddPruneOptions(CLI::App& command, Invocation& to, Raw& raw) {
  AddKeyOption(command, to, raw);
  AddText(command, "--before", "DATE", raw.before,
          "Entries from before this day in UTC (2026-01-31), or an RFC 3339 time");
  AddNumber<int64_t>(command, "--keep-days", raw.keep_days, "Entries older than this many days");
}

CLI::Option* AddVersionOptions(CLI::App& command, Invocation& to, const char* help) {
  CLI::Option* key = command.add_option("--key", to.key, help)->type_name("NAME");
  AddNumber<uint32_t>(command, "--key-version", to.version, "Default: the primary version")
      ->needs(key);
  return key;
}

void AddReseedOptions(CLI::App& command, Invocation& to, Raw& /*raw*/) {
  CLI::Option* key = AddVersionOptions(command, to, "Bring only this key back, from a backup");
  key->needs(
      AddNumber<uint64_t>(command, "--next-leaf", to.next_leaf,
                          "You vouch that no leaf from this one on has signed or been handed over")
          ->needs(key));
}

void AddSiteOptions(CLI::App& command, Invocation& to, Raw& /*raw*/) {
  command.add_option("-o,--output", to.sites.output, "Where to write it")
      ->type_name("FILE")
      ->required();
}

void AddHandOverOptions(CLI::App& command, Invocation& to, Raw& raw) {
  SiteOptions& sites = to.sites;
  AddVersionOptions(command, to, "An exportable key")->required();
  CLI::Option* leaves = AddNumber<uint64_t>(command, "--leaves", sites.leaves,
                                            "How many signatures the other site may make");
  command.add_option("--to", sites.to, "What `leafkeepd site` wrote there")
      ->type_name("FILE")
      ->required();
  AddSiteOptions(command, to, raw);
  CLI::Option* again = command
                           .add_flag("--again", sites.again,
                                     "Write a lost package again, and give up no more leaves")
                           ->excludes(leaves);
  AddNumber<uint64_t>(command, "--from", sites.from,
                      "That package's first leaf. Default: the latest for that site")
      ->needs(again);
}

void AddReceiveOptions(CLI::App& command, Invocation& to, Raw& /*raw*/) {
  SiteOptions& sites = to.sites;
  command.add_option("--in", sites.package, "What `leafkeepd hand-over` wrote")
      ->type_name("FILE")
      ->required();
  command
      .add_option("--public-key", sites.public_key,
                  "Refuse unless the package is for this public key or certificate")
      ->type_name("FILE")
      ->check(CLI::ExistingPath.description(""));
  AddText(command, "--key", "NAME", to.key, "Its name here. Default: as at the other site");
  command.add_flag("--anchored", sites.anchored, "Anchor the whole key in this machine's TPM");
}

// It touches no store, and reads nothing from the environment.
void AddSetupCommand(CLI::App& program, Invocation& to) {
  SetupOptions& setup = to.setup;
  CLI::App& command = *program.add_subcommand(
      "setup", "Write a private CA, certificates, a policy and both sides' settings");
  command.footer(R"(Examples:
  leafkeepd setup --dir ./leafkeep --host signer.example.org \
    --database postgresql://db/leafkeep --witness postgresql://elsewhere/witness
  leafkeepd setup --dir ./leafkeep --add-client release)");
  command.callback([&to] { to.command = Command::kSetup; });
  command.add_option("--dir", setup.folder, "Where to write. No file is ever overwritten")
      ->type_name("DIR")
      ->required();
  command
      .add_option("--host", setup.hosts,
                  "A name or address by which callers reach the daemon. Repeatable")
      ->type_name("NAME")
      ->delimiter(',');
  AddText(command, "--add-client", "NAME", setup.client,
          "Make a certificate and settings for one more caller");
  AddText(command, "--database", "CONNINFO", setup.database, "For the daemon's settings");
  AddText(command, "--witness", "DIR|URI", setup.witness, "For the daemon's settings");
  AddText(
      command, "--listen", "HOST:PORT", setup.listen,
      "For both sides' settings. Default: port 7450, on every interface unless --host is loopback");
  AddText(command, "--http-listen", "HOST:PORT", setup.http_listen, "For the daemon's settings");
  AddText(command, "--metrics-listen", "HOST:PORT", setup.metrics_listen,
          "For the daemon's settings");
}

void ReadEnvironment(CLI::App& command) {
  for (CLI::Option* option : command.get_options()) {
    if (option == command.get_help_ptr()) continue;
    const std::string name = absl::StrReplaceAll(option->get_single_name(), {{"-", "_"}});
    option->envname("LEAFKEEP_" + absl::AsciiStrToUpper(name));
  }
}

void NoteWhatTheEnvironmentChose(const CLI::App& command, const Raw& raw, Invocation& to) {
  const auto typed = [&](const char* name) {
    return std::ranges::count(command.parse_order(), command.get_option_no_throw(name)) > 0;
  };
  to.confirmed_by_environment = to.confirmed && !typed("--yes");
  if ((raw.dev && typed("--dev")) || (to.serve.plaintext && typed("--plaintext"))) return;
  if (to.serve.plaintext) to.plaintext_variable = "LEAFKEEP_PLAINTEXT";
  if (raw.dev) to.plaintext_variable = "LEAFKEEP_DEV";
}

absl::Status CheckRange(std::string_view name, int64_t value, int64_t least, int64_t most) {
  if (value >= least && value <= most) return absl::OkStatus();
  return Invalid(name, " must be from ", least, " to ", most, ".");
}

absl::Status CheckStores(const Raw& raw, const Invocation& to) {
  const StoreOptions& stores = to.stores;
  if (raw.dev == to.dev_folder.empty()) {
    return Invalid("--dev and --data-dir go together, as in: --dev --data-dir ./leafkeep-data");
  }
  if (raw.dev && (!stores.database.empty() || !stores.witness.empty())) {
    return Invalid("--dev has its own stores. Leave out --database and --witness, and unset ",
                   "LEAFKEEP_DATABASE and LEAFKEEP_WITNESS.");
  }
  const bool lacks_witness = stores.witness.empty() && to.command != Command::kCheck;
  if (!raw.dev && (lacks_witness || stores.keks.empty())) {
    return Invalid(lacks_witness ? "--witness" : "--kek",
                   " is required. To try Leafkeep out: leafkeepd serve --dev --data-dir DIR");
  }
  return absl::OkStatus();
}

absl::Status FinishServe(const Raw& raw, Invocation& to) {
  RETURN_IF_ERROR(CheckRange("--tree-cache-mib", raw.tree_cache_mib, 0, 1 << 20));
  RETURN_IF_ERROR(CheckRange("--max-in-flight", raw.max_in_flight, 1, 1'000'000));
  RETURN_IF_ERROR(CheckRange("--max-connections", raw.max_connections, 1, 1'000'000));
  RETURN_IF_ERROR(CheckRange("--anchor-writes-per-day", raw.anchor_writes, 1, 1'000'000));
  to.stores.anchor_writes_per_day = raw.anchor_writes;
  to.stores.tree_cache_bytes = static_cast<size_t>(raw.tree_cache_mib) << 20;
  to.serve.max_in_flight = raw.max_in_flight;
  to.serve.max_connections = raw.max_connections;
  to.serve.plaintext |= raw.dev;
  ASSIGN_OR_RETURN(to.serve.listen, Address::Parse(raw.listen));
  ASSIGN_OR_RETURN(to.serve.metrics_listen, Address::Parse(raw.metrics_listen));
  if (!raw.http_listen.empty()) {
    ASSIGN_OR_RETURN(to.serve.http_listen, Address::Parse(raw.http_listen));
  }
  return to.serve.Check();
}

absl::Status FinishPrune(const Raw& raw, Invocation& to) {
  if (raw.before.empty() != raw.keep_days.has_value()) {
    return Invalid("give either --before DATE or --keep-days N.");
  }
  if (raw.keep_days) {
    RETURN_IF_ERROR(CheckRange("--keep-days", *raw.keep_days, 0, 36500));
    to.prune_before = absl::Now() - absl::Hours(24) * *raw.keep_days;
    return absl::OkStatus();
  }
  // Abseil would read "26-01-31" as the year 26, and "infinite-future" as a time.
  if (raw.before.find('-') == 4 &&
      (absl::ParseTime("%Y-%m-%d", raw.before, &to.prune_before, nullptr) ||
       absl::ParseTime(absl::RFC3339_full, raw.before, &to.prune_before, nullptr))) {
    return absl::OkStatus();
  }
  return Invalid("--before takes a day such as 2026-01-31 or a time such as ",
                 "2026-01-31T12:00:00Z, not '", raw.before, "'.");
}

absl::Status Finish(const Raw& raw, Invocation& to) {
  if (to.command == Command::kSetup) return absl::OkStatus();
  RETURN_IF_ERROR(CheckStores(raw, to));
  const std::optional<Cpu> cpu = Cpu::Masked(raw.cpu);
  if (!cpu) return Invalid("--cpu takes auto, avx2 or portable, not '", raw.cpu, "'.");
  to.serve.cpu = *cpu;
  if (to.command == Command::kServe) return FinishServe(raw, to);
  return to.command == Command::kPrune ? FinishPrune(raw, to) : absl::OkStatus();
}

int Refuse(const absl::Status& error) {
  std::cerr << "leafkeepd: " << error.message() << "\n";
  return kExitRefused;
}

}  // namespace

std::variant<Invocation, int> ParseCommandLine(int argc, char** argv) {
  const auto overridden = ApplySettingsFile(std::span(argv, argc));
  if (!overridden.ok()) return Refuse(overridden.status());
  Invocation invocation{.overridden = *overridden};
  Raw raw;
  CLI::App app("Holds hash-based signing keys, and spends each leaf once.", "leafkeepd");
  app.set_version_flag("--version", absl::StrCat("leafkeepd ", kVersion));
  app.require_subcommand(0, 1);
  app.get_formatter()->enable_footer_formatting(false);
  app.footer(R"(Examples:
  leafkeepd serve --dev --data-dir ./leafkeep-data
  leafkeepd serve --help

Options may also be set in the environment: --tls-cert as LEAFKEEP_TLS_CERT. Those that
only reseed, site, hand-over and receive have must be typed, as must all of setup.)");

  const auto add = [&](Command command, const char* name, const char* help,
                       std::string_view examples, void (*add_more)(CLI::App&, Invocation&, Raw&)) {
    CLI::App& sub = *app.add_subcommand(name, help);
    sub.footer(absl::StrCat("Examples:\n  ", absl::StrReplaceAll(examples, {{"\n", "\n  "}})));
    sub.callback([&invocation, command] { invocation.command = command; });
    AddCommonOptions(sub, invocation, raw);
    // A LEAFKEEP_KEY that is meant for the client must not choose whose leaves these give away.
    const bool typed_only = command == Command::kReseed || command >= Command::kSite;
    if (typed_only) ReadEnvironment(sub);
    if (add_more != nullptr) add_more(sub, invocation, raw);
    if (!typed_only) ReadEnvironment(sub);
  };
  AddSetupCommand(app, invocation);
  add(Command::kInit, "init", "Prepare the stores, and make the KEK file if there is none",
      "leafkeepd init --database postgresql://db/leafkeep --witness ./witness --kek ./kek",
      nullptr);
  add(Command::kServe, "serve", "Run the daemon",
      "leafkeepd serve --dev --data-dir ./leafkeep-data\n"
      "leafkeepd serve --database postgresql://db/leafkeep --witness ./witness --kek ./kek \\\n"
      "  --listen 0.0.0.0:7450 --tls-cert tls.crt --tls-key tls.key --client-ca ca.crt \\\n"
      "  --policy policy.json",
      AddServeOptions);
  add(Command::kReseed, "reseed",
      "Make a lost witness again from the database. Keys then need confirming",
      "leafkeepd reseed --database postgresql://db/leafkeep --witness ./witness --kek ./kek\n"
      "leafkeepd reseed --key firmware --next-leaf 5000",
      AddReseedOptions);
  add(Command::kRewrap, "rewrap", "Move every key to the first KEK, while signing goes on",
      "leafkeepd rewrap --database postgresql://db/leafkeep --witness ./witness \\\n"
      "  --kek ./new-kek --kek ./old-kek",
      nullptr);
  add(Command::kPrune, "prune", "Replace old ledger entries by one summary for each version",
      "leafkeepd prune --database postgresql://db/leafkeep --witness ./witness --kek ./kek \\\n"
      "  --keep-days 400",
      AddPruneOptions);
  add(Command::kWriteOff, "write-off", "Accept what a restore lost, so that audits pass again",
      "leafkeepd write-off --database postgresql://db/leafkeep --witness ./witness --kek ./kek",
      AddKeyOption);
  add(Command::kCheck, "check",
      "Tell whether the stores and the KEK fit together, changing nothing",
      "leafkeepd check --database postgresql://db/restored --kek ./kek", nullptr);
  add(Command::kSite, "site", "Write the file that another site needs to hand leaves to this one",
      "leafkeepd site -o site.pub", AddSiteOptions);
  add(Command::kHandOver, "hand-over", "Give a range of a key's leaves to another site, for good",
      "leafkeepd hand-over --key firmware --leaves 4096 --to site.pub -o package\n"
      "leafkeepd hand-over --key firmware --again --to site.pub -o package",
      AddHandOverOptions);
  add(Command::kReceive, "receive", "Take a range of leaves that another site handed over",
      "leafkeepd receive --in package --public-key firmware.pem", AddReceiveOptions);
  AddUsageCommands(app);

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kExitRefused;
  }
  if (app.get_subcommands().empty()) {
    std::cerr << app.help();
    return kExitRefused;
  }
  if (RunUsageCommand(app)) return 0;
  NoteWhatTheEnvironmentChose(*app.get_subcommands().front(), raw, invocation);
  if (const absl::Status status = Finish(raw, invocation); !status.ok()) return Refuse(status);
  return invocation;
}

}  // namespace leafkeep
