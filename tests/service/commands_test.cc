// leafkeepd's command line, its refusals to start, and --dev.

#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>

#include "absl/strings/match.h"
#include "base/version.h"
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
  EXPECT_EQ(MustRun(stores.Command("reseed", {"--yes"})), "Marks raised: 0\n");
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
  EXPECT_TRUE(Contains(daemon.Log(), "second signer"));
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
