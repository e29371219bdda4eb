// The database goes back in time, or forks. The witness stays intact.

#include <future>

#include "tests/custody/custody_fixture.h"

namespace leafkeep::harness {
namespace {

TEST_P(EitherWitness, RestoredDumpSkipsAheadAndForgetsTheLostRequestIds) {
  Replica& replica = StartWithKey(kLms1024);
  ASSERT_EQ(SignNew(replica, 5), Range(0, 5));
  const std::string dump = Dump(stores_.database);
  ASSERT_EQ(Must(replica.Sign("k", "lost", "lost")).leaf(), 5);
  ASSERT_EQ(SignNew(replica, 4), Range(6, 4));

  Restore(stores_.database, dump);
  EXPECT_EQ(SignNew(replica, 5), Range(10, 5));
  EXPECT_EQ(Must(replica.Sign("k", "another", "lost")).leaf(), 15);
  EXPECT_EQ(Version(replica).skipped(), 5);
  ExpectSoundLedger(replica, {"leaves 5 to 9"});
}

TEST_F(CustodyTest, SweepCatchesUpWithTheWitnessAndRaisesTheAlarm) {
  Replica& replica = StartWithKey(kLms1024, {kSweepOften});
  const std::string dump = Dump(stores_.database);
  Load load({&replica}, {.batch = 50, .allowance = 300});
  ASSERT_TRUE(load.WaitFor(300));
  ASSERT_EQ(replica.Metric("leafkeep_rollbacks_seen_total"), 0);

  Restore(stores_.database, dump);
  EXPECT_TRUE(WaitUntil([&] { return replica.Metric("leafkeep_leaves_skipped") == 300; }));
  EXPECT_TRUE(WaitUntil([&] { return replica.Metric("leafkeep_rollbacks_seen_total") == 1; }));
  EXPECT_EQ(replica.Metric("leafkeep_signatures_remaining"), 724);
  ExpectSoundLedger(replica, {"leaves 0 to 299"});
}

// A primary with a standby, and a daemon that is given both.
class Replicated : public CustodyTest {
 protected:
  void SetUp() override {
    Install(primary_.Uri());
    standby_ = &NewServer(Postgres::StandbyOf{primary_});
    replica_ = &StartOn(
        WithDatabase(SocketUri(primary_.socket_folder() + "," + standby_->socket_folder())));
    Must(replica_->CreateAndWait("k", kLms1024));
    ASSERT_EQ(SignNew(*replica_, 5), Range(0, 5));
    standby_->CatchUpWith(primary_);
  }

  void FailOverToTheStoppedStandby() {
    primary_.Kill();
    standby_->Start();
    standby_->Promote();
  }

  Postgres& primary_ = NewServer();
  Postgres* standby_ = nullptr;
  Replica* replica_ = nullptr;
};

TEST_F(CustodyTest, RestoredDataFolderSkipsAhead) {
  Postgres& server = NewServer();
  Install(server.Uri());
  Replica& replica = StartWithKey(kLms32);
  ASSERT_EQ(SignNew(replica, 5), Range(0, 5));
  const TempDir copy;
  server.Stop();
  EXPECT_TRUE(Refused(Reason::kDatabaseUnavailable, TrySign(replica)));
  CopyFolder(server.data_folder(), copy.path());
  server.Start();
  ASSERT_EQ(SignNew(replica, 5), Range(5, 5));

  server.Stop();
  CopyFolder(copy.path(), server.data_folder());
  server.Start();
  EXPECT_EQ(SignNew(replica, 5), Range(10, 5));
  EXPECT_EQ(Version(replica).skipped(), 5);
}

TEST_F(Replicated, PointInTimeRecoverySkipsAhead) {
  Sql(standby_->Uri(), "ALTER SYSTEM SET recovery_target_name = 'before'");
  Sql(standby_->Uri(), "ALTER SYSTEM SET recovery_target_action = 'promote'");
  standby_->Stop();
  Sql(primary_.Uri(), "SELECT pg_create_restore_point('before')");
  ASSERT_EQ(SignNew(*replica_, 5), Range(5, 5));

  standby_->Start();
  ASSERT_TRUE(WaitUntil([&] {
    return SqlSession(standby_->Uri()).Run("SELECT pg_is_in_recovery()").value_or(Table()) ==
           Table{{"f"}};
  }));
  primary_.Kill();
  EXPECT_EQ(SignNew(*replica_, 5), Range(10, 5));
  EXPECT_EQ(Version(*replica_).skipped(), 5);
}

TEST_F(Replicated, FailoverToAStaleStandbySkipsAhead) {
  standby_->Stop();
  ASSERT_EQ(SignNew(*replica_, 5), Range(5, 5));
  FailOverToTheStoppedStandby();
  EXPECT_EQ(SignNew(*replica_, 5), Range(10, 5));
  EXPECT_EQ(Version(*replica_).skipped(), 5);
  ExpectSoundLedger(*replica_, {"leaves 5 to 9"});
}

TEST_F(Replicated, CommitThatWasNeverReplicatedIsSkipped) {
  Sql(primary_.Uri(), "ALTER SYSTEM SET synchronous_standby_names = '*'");
  Sql(primary_.Uri(), "SELECT pg_reload_conf()");
  ASSERT_TRUE(WaitUntil([&] {
    return Sql(primary_.Uri(), "SELECT sync_state FROM pg_stat_replication") == Table{{"sync"}};
  }));
  standby_->Stop();

  auto call = std::async(std::launch::async, [&] { return TrySign(*replica_); });
  ASSERT_TRUE(WaitUntil([&] {
    return !Sql(primary_.Uri(),
                "SELECT pg_cancel_backend(pid) FROM pg_stat_activity WHERE wait_event = 'SyncRep'")
                .empty();
  }));
  EXPECT_TRUE(Refused(Reason::kDatabaseUnavailable, call.get()));
  ASSERT_EQ(SqlNumber(primary_.Uri(), "SELECT next_leaf FROM key_version"), 6);

  FailOverToTheStoppedStandby();
  EXPECT_EQ(SignNew(*replica_, 5), Range(6, 5));
}

TEST_F(Replicated, SigningResumesAfterASwitchoverWithoutARestart) {
  Load load({replica_}, {.allowance = 100});
  ASSERT_TRUE(load.WaitFor(50));
  primary_.Stop();
  standby_->Promote();
  // The old primary comes back read-only, and is still first in the connection string.
  WriteFile(primary_.data_folder() + "/standby.signal", "");
  primary_.Start();
  load.Allow(200);
  EXPECT_TRUE(load.WaitFor(200));
  EXPECT_TRUE(Ok(load.Finish()));
  EXPECT_EQ(Audit(*replica_).signed_leaves(), 205);
  ExpectSoundLedger(*replica_);
}

TEST_P(EitherWitness, BothSidesOfASplitBrainSignWithoutReuse) {
  Postgres& primary = NewServer();
  Install(primary.Uri());
  Replica& left = StartWithKey(kLms1024);
  const Postgres& fork = NewServer(Postgres::StandbyOf{primary});
  fork.Promote();
  Replica& right = StartOn(WithDatabase(fork.Uri()));

  Load on_left({&left}, {.allowance = 80});
  Load on_right({&right}, {.allowance = 80});
  EXPECT_TRUE(on_left.WaitFor(80));
  EXPECT_TRUE(on_right.WaitFor(80));
  EXPECT_EQ(oracle_.tally().distinct, 160);
  EXPECT_EQ(Audit(left).signed_leaves(), 80);
  EXPECT_EQ(Audit(right).signed_leaves(), 80);
}

TEST_P(EitherWitness, KeyImportedAgainAfterARestoreGoesOnFromTheMark) {
  Replica& replica = Start();
  const std::string dump = Dump(stores_.database);
  ASSERT_TRUE(Ok(Import(replica, "k", kLms32)));
  ASSERT_EQ(SignNew(replica, 5), Range(0, 5));

  Restore(stores_.database, dump);
  ASSERT_TRUE(Ok(Import(replica, "k", kLms32)));
  EXPECT_EQ(SignNew(replica, 5), Range(5, 5));
  ExpectSoundLedger(replica, {"leaves 0 to 4"});
}

TEST_P(EitherWitness, DestroyedKeyDoesNotReturnWithABackup) {
  Replica& replica = StartWithKey(kLms32);
  Replica& bystander = Start();  // It holds the secret, and is not told of the destruction.
  ASSERT_TRUE(Ok(bystander.Sign("k", "old", "old")));
  const std::string dump = Dump(stores_.database);
  Must(replica.DisableKeyVersion(Proto("key: 'k'")));
  Must(replica.DestroyKeyVersion(Proto("key: 'k'")));

  for (Replica* asked : {&bystander, &replica}) {
    Restore(stores_.database, dump);
    EXPECT_TRUE(Refused(Reason::kKeyDestroyed, asked->Sign("k", "old", "old")));
    EXPECT_TRUE(Refused(Reason::kKeyDestroyed, TrySign(*asked)));
    EXPECT_TRUE(Refused(Reason::kKeyDestroyed, asked->EnableKeyVersion(Proto("key: 'k'"))));
  }
  replica.Relaunch();  // Its sweep erases the secret again.
  EXPECT_EQ(SqlNumber(stores_.database, "SELECT length(wrapped_secret) FROM key_version"), 0);
}

TEST_P(EitherWitness, DisablingAndALowerLimitOutliveARestore) {
  Replica& replica = StartWithKey(kLms32);
  const std::string dump = Dump(stores_.database);
  Must(replica.UpdateKey(Proto("key: 'k' settings { max_signatures: 3 }")));
  Must(replica.DisableKeyVersion(Proto("key: 'k'")));

  Restore(stores_.database, dump);
  EXPECT_TRUE(Refused(Reason::kKeyDisabled, TrySign(replica)));
  ASSERT_TRUE(Ok(replica.EnableKeyVersion(Proto("key: 'k'"))));
  Restore(stores_.database, dump);
  EXPECT_EQ(SignNew(replica, 3), Range(0, 3));
  EXPECT_TRUE(Refused(Reason::kKeyExhausted, TrySign(replica)));
}

TEST_F(CustodyTest, FewTimeKeyKeepsItsLimitThroughRestores) {
  Replica& replica = StartWithKey("PRUNE-HORST-S");
  const std::string dump = Dump(stores_.database);
  for (int round = 0; round < 3; ++round) {
    for (int i = 0; i < 60; ++i) {
      const auto reply = TrySign(replica);
      ASSERT_TRUE(round * 60 + i < 100 ? Ok(reply) : Refused(Reason::kKeyExhausted, reply));
    }
    Restore(stores_.database, dump);
  }
  EXPECT_EQ(oracle_.tally().distinct, 100);
}

}  // namespace
}  // namespace leafkeep::harness
