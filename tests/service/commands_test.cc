// leafkeepd's command line, its refusals to start, and --dev.

#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>

#include "absl/strings/match.h"
#include "absl/time/clock.h"
#include "base/version.h"
#include "tests/harness/authority.h"
#include "tests/service/fixture.h"

namespace leafkeep::harness {
namespace {

namespace fs = std::filesystem;

const Strings kFreePorts = {"--listen=127.0.0.1:0", "--metrics-listen=127.0.0.1:0"};

testing::AssertionResult Refused(const Outcome& outcome, std::string_view reason) {
  if (outcome.exit_code == 2) return Contains(outcome.err, reason);
  return testing::AssertionFailure() << "exit code " << outcome.exit_code << ": " << outcome.err;
}

TEST(Commands, EachHasHelpWithExamples) {
  EXPECT_EQ(MustRun({DaemonProgram(), "--version"}), absl::StrCat("leafkeepd ", kVersion, "\n"));
  for (const std::string command : {"init", "serve", "reseed", "rewrap", "prune"}) {
    const std::string help = MustRun({DaemonProgram(), command, "--help"});
    EXPECT_TRUE(Contains(help, "Examples:\n  leafkeepd " + command));
    EXPECT_TRUE(Contains(help, "LEAFKEEP_DATABASE"));
  }
  EXPECT_TRUE(Refused(RunProgram({DaemonProgram()}), "serve"));
}

TEST(Commands, WrongOptionsAreNamed) {
  // Stores that do not exist, so that nothing is served even if an option gets through.
  const TempDir empty;
  const Stores stores{SocketUri(empty.path()), empty / "witness", {empty / "kek"}};
  const auto serve = [&](const Strings& flags, const Strings& environment = {}) {
    return RunProgram(stores.Command("serve", Join(flags, {kFreePorts[1]})),
                      {.environment = environment});
  };
  EXPECT_TRUE(Refused(serve({}), "--tls-cert, --tls-key, --client-ca, --policy"));
  EXPECT_TRUE(Refused(serve({"--plaintext", "--listen=0.0.0.0:0"}), "loopback"));
  EXPECT_TRUE(Refused(serve({"--plaintext", "--policy=p"}), "would ignore --policy"));
  EXPECT_TRUE(Refused(serve({"--plaintext", "--listen=7450"}), "HOST:PORT"));
  EXPECT_TRUE(Refused(serve({"--plaintext", "--drain-delay=nan"}), "--drain-delay"));
  EXPECT_TRUE(Refused(serve({"--plaintext"}, {"LEAFKEEP_CPU=sse"}), "--cpu"));
  EXPECT_TRUE(Refused(serve({"--plaintext"}, {"LEAFKEEP_MAX_IN_FLIGHT=0"}), "--max-in-flight"));
  EXPECT_TRUE(Refused(serve({"--plaintext"}, {"LEAFKEEP_STALL_TIMEOUT=0"}), "--stall-timeout"));
  EXPECT_TRUE(Refused(serve({}, {"LEAFKEEP_PLAINTEXT=false"}), "mutual TLS needs"));
  EXPECT_TRUE(Refused(serve({"--dev"}), "--data-dir"));
  EXPECT_TRUE(Refused(serve({"--dev", "--data-dir", empty / "dev"}), "Leave out --database"));
  EXPECT_TRUE(Refused(stores.Run("prune", {"--yes"}), "--before DATE or --keep-days"));
  for (const char* day : {"26-01-31", "01/02/2026", "2026-02-30", "infinite-future"}) {
    EXPECT_TRUE(Refused(stores.Run("prune", {"--yes", "--before", day}), "such as 2026-01-31"));
  }
}

TEST(Commands, ServeRefusesStoresThatAreNotItsOwn) {
  const FreshStores good;
  const FreshStores other;
  const Strings flags = Join(kFreePorts, {"--plaintext"});
  {
    const Daemon daemon(good);
    Must(Client(daemon.address()).CreateAndWait("k", kTiny));
    for (const Strings& ports :
         {Strings{"--listen=" + daemon.address(), kFreePorts[1]},
          Strings{"--metrics-listen=" + daemon.metrics_address(), kFreePorts[0]}}) {
      EXPECT_TRUE(Refused(good.Run("serve", Join(ports, {"--plaintext"})), "cannot listen"));
    }
  }
  const TempDir empty;
  EXPECT_TRUE(
      Refused(Stores{good.database, good.witness, other.keks}.Run("serve", flags), "WRONG_KEK"));
  EXPECT_TRUE(Refused(Stores{good.database, empty / "w", good.keks}.Run("serve", flags),
                      "WITNESS_UNAVAILABLE"));
  EXPECT_TRUE(Refused(Stores{SocketUri(empty.path()), good.witness, good.keks}.Run("serve", flags),
                      "DATABASE_UNAVAILABLE"));
}

TEST(Commands, OptionsComeFromTheEnvironmentAndNoCoreIsDumped) {
  const FreshStores stores;
  Daemon daemon({stores.database}, {},
                {.environment = {"LEAFKEEP_WITNESS=" + stores.witness,
                                 "LEAFKEEP_KEK=" + stores.keks[0], "LEAFKEEP_CPU=portable"}});
  EXPECT_TRUE(Contains(daemon.Log(), "portable"));
  EXPECT_FALSE(absl::StrContains(daemon.Log(), "avx2"));
  const std::string limits = absl::StrCat("/proc/", daemon.process().pid(), "/limits");
  EXPECT_EQ(RunProgram({"grep", "-E", "^Max core file size +0 +0 ", limits}).exit_code, 0);
}

TEST(Commands, WhatCannotBeUndoneNeedsConfirmation) {
  const FreshStores stores;
  const Daemon daemon(stores);
  Client client(daemon.address());
  Must(client.CreateAndWait("k", kTiny));
  Must(client.BatchSign(BatchOf("k", 3)));
  const auto pruned = [&] { return Must(client.CheckLedger(Proto("key: 'k'"))).pruned_leaves(); };

  EXPECT_TRUE(Refused(stores.Run("reseed"), "--yes"));
  EXPECT_TRUE(Refused(stores.Run("prune", {"--keep-days=0"}), "--yes"));
  MustRun(stores.Command("prune", {"--keep-days=1", "--yes"}));
  MustRun(stores.Command("prune", {"--before=2000-01-31", "--yes"}));
  EXPECT_EQ(pruned(), 0);
  MustRun(stores.Command("prune", {"--key=k", "--keep-days=0", "--yes"}));
  EXPECT_EQ(pruned(), 3);
  EXPECT_TRUE(Contains(MustRun(stores.Command("reseed", {"--yes"})), "Marks raised: 0\n"));
}

TEST(Commands, EveryNumberIsDecimal) {
  const FreshStores stores;
  const std::string day = absl::FormatTime("from before %Y-%m-%d",
                                           absl::Now() - absl::Hours(30 * 24), absl::UTCTimeZone());
  const std::string next_day = absl::FormatTime(
      "from before %Y-%m-%d", absl::Now() - absl::Hours(30 * 24) + kPatience, absl::UTCTimeZone());
  const Outcome asked = stores.Run("prune", {"--keep-days", "030"});
  EXPECT_TRUE(Refused(asked, day) || Refused(asked, next_day)) << asked.err;

  const Daemon daemon(stores, {}, {.environment = {"LEAFKEEP_MAX_CONNECTIONS=0100"}});
  EXPECT_EQ(daemon.Metric("leafkeep_connections_limit"), 100);
  for (const std::string option : {"--tree-cache-mib", "--max-in-flight", "--max-connections",
                                   "--anchor-writes-per-day", "--drain-delay"}) {
    EXPECT_TRUE(Refused(Stores().Run("serve", {option, "0x10"}), option));
  }
}

TEST(Commands, CheckSaysWhatItCheckedAndWhatTheFileOverrode) {
  const FreshStores stores;
  const TempDir folder;
  WriteFile(folder / "settings",
            absl::StrCat("LEAFKEEP_DATABASE='", stores.database,
                         "&password=s3cret'\nLEAFKEEP_WITNESS=", stores.witness,
                         "\nLEAFKEEP_KEK=", stores.keks[0], "\n"));
  const Outcome outcome =
      RunProgram({DaemonProgram(), "check", "--config", folder / "settings"},
                 {.environment = {"LEAFKEEP_KEK=wrong", "LEAFKEEP_WITNESS=" + stores.witness}});
  EXPECT_EQ(outcome.exit_code, 0);
  for (const std::string& part :
       {"host=" + Postgres::Shared().socket_folder(), stores.witness, stores.keks[0]}) {
    EXPECT_TRUE(Contains(outcome.out, part));
  }
  EXPECT_TRUE(Contains(outcome.err, "overrides LEAFKEEP_KEK"));
  EXPECT_FALSE(Contains(outcome.err, "LEAFKEEP_WITNESS"));
  EXPECT_FALSE(Contains(outcome.out, "s3cret"));
}

TEST(Commands, CheckShowsNoPin) {
  const FreshStores stores;
  for (const char* uri : {"pkcs11:token=t;pin-value=sesame", "pkcs11:token=t?pin-value=sesame"}) {
    const Outcome outcome = Stores{stores.database, stores.witness, {uri}}.Run("check");
    EXPECT_EQ(outcome.exit_code, 2);
    EXPECT_NE(outcome.out.find("pkcs11:token=t"), std::string::npos);
    EXPECT_EQ((outcome.out + outcome.err).find("sesame"), std::string::npos);
  }
}

TEST(Commands, AKekFileThatEveryUserMayReadIsRefused) {
  const FreshStores stores;
  const std::string& kek = stores.keks[0];
  fs::permissions(kek, fs::perms::others_read, fs::perm_options::add);
  EXPECT_TRUE(
      Refused(stores.Run("serve", Join(kFreePorts, {"--plaintext"})), "`chmod o-rwx " + kek));

  // As in a Kubernetes Secret.
  const TempDir folder;
  fs::permissions(kek, fs::perms::owner_read | fs::perms::group_read);
  fs::create_symlink(kek, folder / "link");
  MustRun(Stores{stores.database, stores.witness, {folder / "link"}}.Command("check"));
}

// 127.1 reaches loopback too, but as a host name that the resolver has to read.
TEST(Commands, AServerOnTheNetworkMustShowItsCertificate) {
  Authority authority;
  const std::string stem = authority.Issue("/CN=server", "DNS:127.1");
  const std::string address = FreeAddress();
  const std::string port = address.substr(address.find(':') + 1);
  Postgres server;
  server.Stop();
  Process listening(Unprivileged(
      {"postgres", "-D", server.data_folder(), "-k", "", "-h", "127.0.0.1", "-p", port, "--ssl=on",
       "--ssl_cert_file=" + stem + ".crt", "--ssl_key_file=" + stem + ".key"}));
  ASSERT_TRUE(WaitUntil([&] { return absl::StrContains(listening.err(), "ready to accept"); }));

  const TempDir home;
  const std::string rest = absl::StrCat(" port=", port, " user=leafkeep dbname=postgres ");
  WriteFile(home / ".pg_service.conf", "[named]\nhost=127.1\n[lax]\nhost=127.1\nsslmode=require\n");
  const auto init = [&](const std::string& settings, const Strings& environment = {}) {
    const Stores stores{settings + rest, home / "witness", {home / "kek"}};
    return RunProgram(stores.Command("init"),
                      {.environment = Join(environment, {"HOME=" + home.path()})});
  };
  const Authority stranger;
  for (const Outcome& outcome :
       {init("host=127.1"), init("", {"PGHOST=127.1"}), init("service=named"),
        init("host=127.1 sslrootcert=" + stranger.certificate())}) {
    EXPECT_TRUE(Refused(outcome, "Name its CA with sslrootcert=FILE"));
  }
  for (const Outcome& outcome : {init("host=127.1 sslrootcert=" + authority.certificate()),
                                 init("host=127.0.0.1"), init("host=127.1 sslmode=prefer"),
                                 init("host=127.1", {"PGSSLMODE=prefer"}), init("service=lax")}) {
    EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
  }
  listening.Signal(SIGINT);
  listening.Wait();
}

// Whether a PostgreSQL process works in `folder`. A zombie has no working folder.
bool ServerRunsIn(const std::string& folder) {
  std::error_code ignored;
  for (const auto& process : fs::directory_iterator("/proc")) {
    if (fs::read_symlink(process.path() / "cwd", ignored) == folder + "/postgres") return true;
  }
  return false;
}

// Signs, and then crashes and stops the daemon in turn.
void ExpectDevSurvivesRestarts(const std::string& folder) {
  const Strings dev = {"--dev", "--data-dir", folder};
  Daemon daemon({}, dev, {.environment = {"PGPORT=1", "PGUSER=someone"}});
  EXPECT_TRUE(Contains(daemon.Log(), "Every user of this machine can sign"));
  Must(Client(daemon.address()).CreateAndWait("k", kTiny));
  const auto next_leaf = [&] { return Must(Client(daemon.address()).Sign("k", "m")).leaf(); };
  EXPECT_EQ(next_leaf(), 0);
  EXPECT_TRUE(Refused(Stores().Run("serve", Join(dev, kFreePorts)), "in use"));
  EXPECT_TRUE(ServerRunsIn(folder));

  daemon.Signal(SIGKILL);
  EXPECT_TRUE(WaitUntil([&] { return !ServerRunsIn(folder); }));
  daemon.Restart();
  EXPECT_EQ(next_leaf(), 1);

  EXPECT_EQ(daemon.Stop(), 0);
  EXPECT_FALSE(ServerRunsIn(folder));
  daemon.Restart();
  EXPECT_EQ(next_leaf(), 2);
  EXPECT_EQ(daemon.Stop(), 0);
}

TEST(Dev, KeepsItsKeysAcrossRestartsInAFolderTooLongForASocket) {
  const TempDir parent;
  const std::string folder = parent / ("it's new/" + std::string(120, 'd'));
  ExpectDevSurvivesRestarts(folder);
  EXPECT_EQ(fs::status(folder).permissions(), fs::perms::owner_all);
}

// Root changes user in the same way where user namespaces are forbidden.
TEST(Dev, RootRunsPostgresAsTheOwnerOfItsFolder) {
  const TempDir folder;
  fs::create_directory(folder / "postgres");
  if (chown((folder / "postgres").c_str(), 65534, 65534) != 0) GTEST_SKIP() << "needs root";
  ExpectDevSurvivesRestarts(folder.path());
  struct stat made{};
  ASSERT_EQ(stat((folder / "postgres/PG_VERSION").c_str(), &made), 0);
  EXPECT_EQ(made.st_uid, 65534);
}

}  // namespace
}  // namespace leafkeep::harness
