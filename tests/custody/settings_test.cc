// Whatever a server's settings, nothing is released that it or its synchronous standby could lose.

#include <future>

#include "tests/custody/custody_fixture.h"

namespace leafkeep::harness {
namespace {

void Set(const Postgres& server, const std::string& name, const std::string& value) {
  Sql(server.Uri(), absl::StrCat("ALTER SYSTEM SET ", name, " = '", value, "'"));
  Sql(server.Uri(), "SELECT pg_reload_conf()");
  ASSERT_TRUE(WaitUntil([&] { return Sql(server.Uri(), "SHOW " + name)[0][0] == value; }));
}

// One of the stores has a synchronous standby, which has stopped, and hides its warnings.
class StandbyDown : public CustodyTest {
 protected:
  void SetUpFor(Postgres::Lineage store) {
    primary_ = &NewServer(store, Strings{"client_min_messages = error"});
    standby_ = &NewServer(Postgres::StandbyOf{*primary_});
    const std::string both = SocketUri(primary_->socket_folder() + "," + standby_->socket_folder());
    store == Postgres::kDatabase ? Install(both) : Install("", both);
    replica_ = &StartWithKey(kLms32);
    Set(*primary_, "synchronous_standby_names", "*");
    ASSERT_TRUE(WaitUntil([&] {
      return Sql(primary_->Uri(), "SELECT sync_state FROM pg_stat_replication") == Table{{"sync"}};
    }));
    ASSERT_EQ(SignNew(*replica_, 2), Range(0, 2));
    standby_->Stop();
  }

  // Cancels each wait for the standby that `call` runs into.
  absl::Status WithWaitsCancelled(const std::function<absl::Status()>& call) {
    auto outcome = std::async(std::launch::async, call);
    EXPECT_TRUE(WaitUntil([&] {
      Sql(primary_->Uri(),
          "SELECT pg_cancel_backend(pid) FROM pg_stat_activity WHERE wait_event = 'SyncRep'");
      return outcome.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
    }));
    return outcome.get();
  }

  Postgres* primary_ = nullptr;
  Postgres* standby_ = nullptr;
  Replica* replica_ = nullptr;
};

TEST_F(StandbyDown, GrantThatTheWitnessDidNotReplicateSignsNothing) {
  SetUpFor(Postgres::kWitness);
  const std::string dump = Dump(stores_.database);
  EXPECT_TRUE(Refused(Reason::kWitnessUnavailable,
                      WithWaitsCancelled([&] { return TrySign(*replica_).status(); })));
  replica_->Kill();
  primary_->Kill();
  standby_->Start();
  standby_->Promote();
  Restore(stores_.database, dump);
  replica_->Relaunch();
  Must(replica_->Confirm("k"));
  EXPECT_EQ(SignNew(*replica_, 2), Range(2, 2));
}

TEST_F(StandbyDown, RepeatedOrderWaitsThoughTheWitnessShowsItAsDone) {
  SetUpFor(Postgres::kWitness);
  for (int attempt = 0; attempt < 2; ++attempt) {
    EXPECT_TRUE(Refused(Reason::kWitnessUnavailable, WithWaitsCancelled([&] {
                          return replica_->DisableKeyVersion(Proto("key: 'k'")).status();
                        })));
  }
}

class DatabaseStandbyDown : public StandbyDown, public testing::WithParamInterface<WitnessKind> {
 protected:
  WitnessKind witness_kind() const override { return GetParam(); }
};
INSTANTIATE_TEST_SUITE_P(Custody, DatabaseStandbyDown, kEachWitness, NameOfWitness);

TEST_P(DatabaseStandbyDown, ReplayWaitsUntilTheStandbyHasItsRow) {
  SetUpFor(Postgres::kDatabase);
  const auto sign = [&] { return replica_->Sign("k", "m", "id"); };
  for (int attempt = 0; attempt < 2; ++attempt) {
    EXPECT_TRUE(
        Refused(Reason::kDatabaseUnavailable, WithWaitsCancelled([&] { return sign().status(); })));
    ASSERT_EQ(SqlNumber(primary_->Uri(), "SELECT next_leaf FROM key_version"), 3);
  }
  standby_->Start();
  EXPECT_TRUE(Must(Insist(sign)).replayed());
}

TEST_F(CustodyTest, FsyncTurnedOffUnderOpenConnectionsStopsSigning) {
  const Postgres& database = NewServer();
  const Postgres& witness = NewServer(Postgres::kWitness);
  Install(database.Uri(), witness.Uri());
  Replica& replica = StartWithKey(kLms32);
  for (const Postgres* server : {&database, &witness}) {
    ASSERT_EQ(SignNew(replica, 1).size(), 1);
    Set(*server, "fsync", "off");
    EXPECT_TRUE(absl::IsUnavailable(TrySign(replica).status()));
    Set(*server, "fsync", "on");
  }
  EXPECT_EQ(SignNew(replica, 1).size(), 1);
}

TEST_F(CustodyTest, ServersLimitOnStatementsFailsNoCommit) {
  const Postgres& database = NewServer();
  Install(database.Uri());
  Replica& replica = StartWithKey(kLms32);
  Sql(stores_.database, R"(
      CREATE FUNCTION slow() RETURNS trigger LANGUAGE plpgsql AS
          'BEGIN PERFORM pg_sleep(1); RETURN NEW; END';
      CREATE TRIGGER slow BEFORE INSERT ON ledger FOR EACH ROW EXECUTE FUNCTION slow())");
  Set(database, "statement_timeout", "700ms");
  EXPECT_TRUE(Ok(TrySign(replica)));
}

}  // namespace
}  // namespace leafkeep::harness
