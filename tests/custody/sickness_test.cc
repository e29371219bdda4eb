// A daemon whose stores or machine are unwell goes on where it can, and says where it cannot.

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <csignal>
#include <filesystem>
#include <list>

#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "base/file.h"
#include "tests/custody/custody_fixture.h"
#include "tests/custody/load.h"

namespace leafkeep::harness {
namespace {

class Sickness : public CustodyTest {
 protected:
  // The stores, with a daemon that `launcher` starts.
  Stores Under(const Strings& launcher) {
    if (stores_.keks.empty()) Install();
    Stores launched = stores_;
    launched.program = WriteFile(scripts_.emplace_back() / "leafkeepd",
                                 absl::StrCat("#!/bin/sh\nexec ", absl::StrJoin(launcher, " "), " ",
                                              DaemonProgram(), " \"$@\"\n"));
    std::filesystem::permissions(launched.program, std::filesystem::perms::owner_all);
    return launched;
  }

  static testing::AssertionResult Reports(const Daemon& daemon, std::string_view store, bool up) {
    return testing::AssertionResult(WaitUntil([&] {
             return daemon.Metric("leafkeep_store_up", {std::string(store)}) == (up ? 1 : 0) &&
                    daemon.Get("/readyz").status == (up ? 200 : 503);
           }))
           << store << "\n"
           << daemon.Log();
  }

  static std::list<Descriptor> IdleConnections(const Daemon& daemon, int count) {
    rlimit files{};
    getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
    // HTTP/2's greeting and empty settings, after which a connection may idle.
    constexpr char kGreeting[] = "PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n\0\0\0\4\0\0\0\0\0";
    std::list<Descriptor> connections;
    for (int i = 0; i < count; ++i) {
      SendAll(connections.emplace_back(Connect(daemon.address())).get(),
              {kGreeting, sizeof kGreeting - 1});
    }
    return connections;
  }

  TempDir folder_;
  std::list<TempDir> scripts_;
};

TEST_F(Sickness, AStoreThatIsReadOnlyOrLacksItsStandbyIsNotReady) {
  const Postgres& database = NewServer();
  const Postgres& witness = NewServer(Postgres::kWitness);
  Install(database.Uri(), witness.Uri());
  Replica& replica = StartWithKey(kLms32, {kSweepOften, kImpatient});

  for (const auto& [server, store] : {std::pair(&database, "database"), {&witness, "witness"}}) {
    for (const std::string setting :
         {"default_transaction_read_only = on", "synchronous_standby_names = absent"}) {
      SCOPED_TRACE(setting);
      Sql(server->Uri(), "ALTER SYSTEM SET " + setting);
      Sql(server->Uri(), "SELECT pg_reload_conf()");
      EXPECT_TRUE(Reports(replica, store, /*up=*/false));
      Sql(server->Uri(), "ALTER SYSTEM RESET ALL");
      Sql(server->Uri(), "SELECT pg_reload_conf()");
      EXPECT_TRUE(Reports(replica, store, /*up=*/true));
    }
  }
  EXPECT_EQ(SignNew(replica, 1), Range(0, 1));
}

TEST_F(Sickness, AMissingStandbyKeepsOnlyOneSessionWaiting) {
  const Postgres& server = NewServer();
  Install(server.Uri());
  Sql(server.Uri(), "ALTER SYSTEM SET synchronous_standby_names = absent");
  Sql(server.Uri(), "SELECT pg_reload_conf()");
  for (int i = 0; i < 3; ++i) EXPECT_TRUE(Reports(Start({kImpatient}), "database", /*up=*/false));
  EXPECT_EQ(
      SqlNumber(server.Uri(), "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'SyncRep'"),
      1);
}

TEST_F(Sickness, AReadOnlyWitnessFolderIsNotReady) {
  const Stores unprivileged = Under(Unprivileged({}));
  ClearShadows(stores_.witness);  // They are another user's.
  const Replica& replica = StartOn(unprivileged, {kSweepOften});
  chmod(stores_.witness.c_str(), 0500);
  EXPECT_TRUE(Reports(replica, "witness", /*up=*/false));
  chmod(stores_.witness.c_str(), 0700);
  EXPECT_TRUE(Reports(replica, "witness", /*up=*/true));
}

TEST_F(Sickness, AFullDiskIsNotReady) {
  // Both stores are on a small disk of their own, which is full for as long as the file "full"
  // exists.
  const std::string script = WriteFile(folder_ / "script", R"(
      mkdir disk && mount -t tmpfs -o size=200m tmpfs disk || exit
      setpriv --pdeathsig=KILL sh -c 'while sleep 0.1; do
        if [ -e full ]; then cat /dev/zero >>disk/filler; else rm -f disk/filler; fi
      done 2>/dev/null' &
      exec "$@" --dev --data-dir disk/data)");
  Stores launched = Under({"unshare", "--map-root-user", "--mount", "sh", script});
  const Daemon daemon({.program = launched.program}, {kSweepOften}, {.directory = folder_.path()});
  EXPECT_TRUE(Reports(daemon, "database", /*up=*/true));

  WriteFile(folder_ / "full", "");
  EXPECT_TRUE(Reports(daemon, "database", /*up=*/false));
  EXPECT_TRUE(Reports(daemon, "witness", /*up=*/false));
  EXPECT_TRUE(daemon.WaitForLog("Its disk is full"));
  std::filesystem::remove(folder_ / "full");
  EXPECT_TRUE(Reports(daemon, "database", /*up=*/true));
}

TEST_F(Sickness, AProbeAddsLittleToTheWriteAheadLog) {
  // With no other database on its server. A temporary file past this limit is no full disk.
  const Postgres server(Postgres::kDatabase, {"temp_file_limit = 0", "autovacuum = off"});
  const FreshStores stores(server.Uri());
  const Daemon daemon(stores, {kSweepOften});
  const auto read = [&](const char* query) { return SqlNumber(stores.database, query); };
  constexpr const char* kWritten = "SELECT pg_current_wal_lsn() - '0/0'";
  constexpr const char* kProbes = "SELECT xmax FROM installation";
  ASSERT_TRUE(WaitUntil([&] { return read(kProbes) > 0; }));
  const int64_t written = read(kWritten), first = read(kProbes);
  ASSERT_TRUE(WaitUntil([&] { return read(kProbes) >= first + 6; }));
  // There are 17,280 in a day.
  EXPECT_LT((read(kWritten) - written) / (read(kProbes) - first), 400);
  EXPECT_EQ(daemon.Get("/readyz").status, 200);
}

TEST_F(Sickness, ALogThatNobodyReadsStopsNothing) {
  StartWithKey(kLms32).Kill();
  const std::string pipe = folder_ / "pipe";
  ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
  Descriptor reader(open(pipe.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  ASSERT_GT(fcntl(reader.get(), F_SETPIPE_SZ, 4096), 0);
  const Stores launched = Under({"2>" + pipe});

  for (const bool reader_leaves : {false, true}) {
    const std::string address = FreeAddress();
    const std::string metrics = FreeAddress();
    Process daemon(launched.Command(
        "serve", {"--plaintext", "--listen", address, "--metrics-listen", metrics}));
    Client client(address, {.oracle = &oracle_});
    ASSERT_TRUE(client.WaitForConnection());
    for (int i = 0; i < 40; ++i)
      ASSERT_TRUE(Refused(Reason::kKeyNotFound, client.Sign("absent", "m")));
    EXPECT_TRUE(Ok(TrySign(client)));

    if (reader_leaves) {
      reader = Descriptor();
      EXPECT_TRUE(WaitUntil([&] {
        return !Mentions(HttpGet(metrics, "/metrics").body, "\nleafkeep_log_lines_dropped_total 0");
      }));
    }
    daemon.Signal(SIGTERM);
    EXPECT_EQ(daemon.Wait(kPatience).exit_code, 0);
  }
}

TEST_F(Sickness, ALowSoftLimitOnOpenFilesIsRaised) {
  const Replica& replica = StartOn(Under({"prlimit", "--nofile=1024:2048"}));
  const std::list<Descriptor> idle = IdleConnections(replica, 1030);
  ASSERT_TRUE(WaitUntil([&] { return replica.Metric("leafkeep_open_files") > 1030; }));

  Client late(replica.address(), {.oracle = &oracle_});
  EXPECT_TRUE(Ok(late.CreateAndWait("k", kLms32)));
  EXPECT_TRUE(Ok(TrySign(late)));
}

TEST_F(Sickness, ConnectionsCannotTakeTheFilesThatTheStoresNeed) {
  Replica& replica = StartOn(Under({"prlimit", "--nofile=1024:1024"}));
  Must(replica.CreateAndWait("k", kLms32));
  EXPECT_EQ(replica.Metric("leafkeep_connections_limit"), 640);
  std::list<Descriptor> idle = IdleConnections(replica, 1030);
  ASSERT_EQ(Receive(idle.back().get()), "");  // It was closed.

  EXPECT_TRUE(Ok(TrySign(replica)));
  EXPECT_EQ(replica.Get("/readyz").status, 200);
  idle.clear();
  EXPECT_TRUE(Client(replica.address()).WaitForConnection());
}

TEST_F(Sickness, AMistakeInTheDatabaseSetUpIsToldWithItsRemedy) {
  const Postgres& server = NewServer();
  Sql(server.Uri(), "CREATE ROLE guest LOGIN");
  const auto as = [&](const std::string& role, const std::string& database = "postgres") {
    return absl::StrReplaceAll(server.Uri(database), {{"user=leafkeep", "user=" + role}});
  };
  const auto init = [&](const std::string& uri) {
    return Stores{uri, folder_ / "witness", {folder_ / "kek"}}.Run("init").err;
  };
  EXPECT_TRUE(Mentions(init(as("leafkeep", "absent")), "createdb"));
  EXPECT_TRUE(Mentions(init("host=" + (folder_ / "absent")), "name the folder of its socket"));
  EXPECT_TRUE(Mentions(init(as("nobody")), "createuser"));
  EXPECT_TRUE(Mentions(init(as("guest")), "GRANT USAGE, CREATE ON SCHEMA"));

  Install(server.Uri());
  EXPECT_TRUE(Mentions(RefusalToServe(WithDatabase(as("guest"))), "role that owns"));
  Sql(server.Uri(), "REVOKE USAGE ON SCHEMA public FROM PUBLIC");
  EXPECT_TRUE(Mentions(RefusalToServe(WithDatabase(as("guest"))), "GRANT USAGE, CREATE ON SCHEMA"));
  Sql(server.Uri(), "REVOKE CONNECT ON DATABASE postgres FROM PUBLIC");
  EXPECT_TRUE(Mentions(RefusalToServe(WithDatabase(as("guest"))), "GRANT CONNECT"));
}

TEST_F(Sickness, ARoleThatMayMakeNoTemporaryTableIsStillReady) {
  const Postgres& server = NewServer();
  Sql(server.Uri(),
      "CREATE ROLE guest LOGIN; GRANT CREATE ON SCHEMA public TO guest; REVOKE TEMP ON DATABASE "
      "postgres FROM PUBLIC");
  Install(absl::StrReplaceAll(server.Uri(), {{"user=leafkeep", "user=guest"}}));
  EXPECT_EQ(Start().Get("/readyz").status, 200);
}

TEST_F(Sickness, PruneSaysWhereARowThatIsDatedAheadStoppedIt) {
  SignNew(StartWithKey(kLms32), 5);
  Sql(stores_.database, "UPDATE ledger SET at = at + '1 year' WHERE leaf = 2");
  const Outcome pruned = stores_.Run("prune", {"--keep-days=0", "--yes"});
  EXPECT_EQ(pruned.out, "Ledger entries pruned: 2\n");
  EXPECT_TRUE(Mentions(pruned.err, "key k version 1 stopped at leaf 2"));
  EXPECT_TRUE(Mentions(pruned.err, "in the future"));
}

TEST_F(Sickness, WhatOnlyTheEnvironmentChoseIsSaidAloud) {
  Install();
  const ProcessOptions left_over{.environment = {"LEAFKEEP_YES=1", "LEAFKEEP_PLAINTEXT=1"}};
  EXPECT_TRUE(Mentions(RunProgram(stores_.Command("reseed"), left_over).err, "LEAFKEEP_YES"));
  EXPECT_FALSE(
      Mentions(RunProgram(stores_.Command("reseed", {"--yes"}), left_over).err, "LEAFKEEP_YES"));

  const Process serve(
      stores_.Command("serve", {"--listen=127.0.0.1:0", "--metrics-listen=127.0.0.1:0"}),
      left_over);
  ASSERT_TRUE(WaitUntil([&] { return !!Mentions(serve.err(), "\"serving\""); }));
  EXPECT_TRUE(Mentions(serve.err(), "LEAFKEEP_PLAINTEXT"));
  EXPECT_FALSE(Mentions(Daemon(stores_, {}, left_over).Log(), "LEAFKEEP_PLAINTEXT"));
}

}  // namespace
}  // namespace leafkeep::harness
