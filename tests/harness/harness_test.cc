#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <csignal>
#include <filesystem>
#include <future>
#include <thread>

#include "tests/harness/postgres.h"
#include "tests/harness/proxy.h"

namespace leafkeep::harness {
namespace {

TEST(Process, GetsItsInputAndEnvironmentAndGivesItsOutput) {
  const Outcome outcome =
      RunProgram({"sh", "-c", "cat; echo $WORD $PWD >&2; exit 3"}, {"in", {"WORD=at"}, "/usr"});
  EXPECT_EQ(outcome.exit_code, 3);
  EXPECT_EQ(outcome.out, "in");
  EXPECT_EQ(outcome.err, "at /usr\n");
}

TEST(Process, DiesWithAKilledTest) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const std::string note = testing::TempDir() + "child";
  const auto start_child_and_die = [&] {
    Process child(Unprivileged({"sh", "-c", "echo started; exec sleep 600"}));
    ASSERT_TRUE(WaitUntil([&] { return !child.out().empty(); }));
    WriteFile(note, absl::StrCat("/proc/", child.pid(), "/exe"));
    Fail("on purpose");
  };
  EXPECT_EXIT(start_child_and_die(), testing::KilledBySignal(SIGABRT), "on purpose");
  EXPECT_TRUE(WaitUntil([&] { return !std::filesystem::exists(ReadFile(note)); }));
}

TEST(Postgres, KeepsACommitThroughAKillAndPassesItToAStandby) {
  Postgres primary;
  Sql(primary.Uri(), "CREATE TABLE t AS SELECT 1 AS n");
  primary.Kill();
  primary.Start();
  const Postgres standby(Postgres::StandbyOf{primary});
  Sql(primary.Uri(), "UPDATE t SET n = n + 1");
  standby.CatchUpWith(primary);
  standby.Promote();
  EXPECT_EQ(SqlNumber(standby.Uri(), "UPDATE t SET n = n + 1 RETURNING n"), 3);
}

TEST(Postgres, RestoresADump) {
  const std::string uri = Postgres::Shared().NewDatabase();
  Sql(uri, "CREATE TABLE t AS SELECT 1 AS n");
  const std::string dump = Dump(uri);
  Sql(uri, "UPDATE t SET n = 2");
  Restore(uri, dump);
  EXPECT_EQ(SqlNumber(uri, "SELECT n FROM t"), 1);
}

TEST(Proxy, LosesOrHoldsTheChosenRequestOrReply) {
  const std::string direct = Postgres::Shared().Uri();
  Proxy proxy(Postgres::Shared().socket_folder());
  const auto add = [&] { return SqlSession(SocketUri(proxy.address())).Run("UPDATE t SET n=n+1"); };
  const auto count = [&] { return SqlNumber(direct, "SELECT n FROM t"); };
  Sql(direct, "CREATE TABLE t AS SELECT 0 AS n");

  proxy.Trap(Proxy::kDropRequest, {"UPDATE", "n+1"});
  EXPECT_FALSE(add().ok());
  EXPECT_EQ(count(), 0);

  proxy.Trap(Proxy::kDropReply, {"UPDATE"});
  EXPECT_FALSE(add().ok());
  EXPECT_EQ(count(), 1);

  proxy.Trap(Proxy::kHoldRequest, {"UPDATE"});
  auto held = std::async(std::launch::async, add);
  ASSERT_TRUE(proxy.WaitForTrap());
  EXPECT_EQ(count(), 1);
  proxy.Release();
  EXPECT_TRUE(held.get().ok());
  EXPECT_EQ(count(), 2);
}

}  // namespace
}  // namespace leafkeep::harness
