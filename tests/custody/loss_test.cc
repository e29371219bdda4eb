// What a restore takes away is seen, and its version numbers are not given out again.

#include "tests/custody/custody_fixture.h"
#include "tests/harness/gates.h"

namespace leafkeep::harness {
namespace {

Strings Problems(Client& client, const v1::CheckLedgerRequest& request) {
  const v1::CheckLedgerResponse reply = Must(client.CheckLedger(request));
  return {reply.problems().begin(), reply.problems().end()};
}

uint32_t Rotate(Client& client) {
  const uint32_t version = Must(client.CreateKeyVersion(Proto("key: 'k'"))).key_version().version();
  Must(client.WaitForKey("k", version));
  return version;
}

TEST_P(EitherWitness, RestoreThatLosesLessThanABatchRaisesTheAlarm) {
  Replica& replica = StartWithKey(kHss);  // 32,768 leaves, in batches of up to 128.
  ASSERT_EQ(SignNew(replica, 2), Range(0, 2));
  const std::string dump = Dump(stores_.database);
  ASSERT_EQ(SignNew(replica, 100), Range(2, 100));
  replica.Kill();

  Restore(stores_.database, dump);
  replica.Relaunch();
  EXPECT_EQ(replica.Metric("leafkeep_rollbacks_seen_total"), 1);
  ASSERT_EQ(SignNew(replica, 2), Range(102, 2));
  ExpectSoundLedger(replica, {"leaves 2 to 101"});

  // Pruning does not hide it, and only the operator's word ends it.
  MustRun(stores_.Command("prune", {"--keep-days=0", "--yes"}));
  ExpectSoundLedger(replica, {"leaves 2 to 101"});
  EXPECT_EQ(Audit(replica).pruned_leaves(), 4);
  EXPECT_EQ(stores_.Run("write-off").exit_code, 2);
  EXPECT_EQ(stores_.Run("write-off", {"--key=typo", "--yes"}).exit_code, 2);
  EXPECT_EQ(MustRun(stores_.Command("write-off", {"--yes"})), "Losses written off: 1\n");
  ExpectSoundLedger(replica);
  const v1::LedgerEntry entry = Must(replica.ListLedgerEntries(Proto("key: 'k'"))).entries(1);
  EXPECT_TRUE(entry.lost() && entry.tag_valid() && entry.kind() == v1::LEDGER_ENTRY_KIND_SKIPPED);
  MustRun(stores_.Command("prune", {"--keep-days=0", "--yes"}));
  EXPECT_EQ(Audit(replica).entries(), 3);
  EXPECT_EQ(Audit(replica).written_off_size(), 1);
}

// By its size alone, that could be a crash.
TEST_P(EitherWitness, RestoreThatLosesJustTheLastBatchRaisesTheAlarm) {
  Replica& replica = StartWithKey(kLms32);
  const std::string dump = Dump(stores_.database);
  ASSERT_EQ(SignNew(replica, 1), Range(0, 1));
  Restore(stores_.database, dump);
  ExpectSoundLedger(replica, {"leaves 0 to 0"});  // The daemon remembers its commit.

  const std::string later = Dump(stores_.database);
  ASSERT_EQ(SignNew(replica, 1), Range(1, 1));
  replica.Relaunch();  // A sweep has told the witness of it.
  replica.Kill();
  Restore(stores_.database, later);
  replica.Relaunch();
  EXPECT_EQ(replica.Metric("leafkeep_rollbacks_seen_total"), 1);
}

TEST_P(EitherWitness, RestoreThatLosesVersionsRaisesTheAlarmAndTheirNumbersStayTaken) {
  Replica& replica = StartWithKey(kLms32);
  const std::string dump = Dump(stores_.database);
  ASSERT_EQ(Rotate(replica), 2);
  ASSERT_TRUE(Ok(replica.Sign(v1::SignRequest(Proto("key: 'k' version: 2 message: 'm'")))));
  Must(replica.CreateAndWait("gone", kLms32));

  Restore(stores_.database, dump);
  replica.Relaunch();
  EXPECT_EQ(replica.Metric("leafkeep_rollbacks_seen_total"), 2);
  EXPECT_EQ(replica.Metric("leafkeep_versions_lost"), 2);
  EXPECT_TRUE(Mentions(replica.Get("/").body, "the database has lost: 2"));
  EXPECT_EQ(Rotate(replica), 3);
  EXPECT_TRUE(Refused(Reason::kKeyNotFound,
                      replica.Sign(v1::SignRequest(Proto("key: 'k' version: 2 message: 'm'")))));
  EXPECT_TRUE(Mentions(Problems(replica, Proto("key: 'k' version: 2")).at(0), "leaves 0 to 0"));
  EXPECT_EQ(Problems(replica, Proto("key: 'gone'")).size(), 1);
  const Strings all = Problems(replica, {});
  ASSERT_EQ(all.size(), 2);
  EXPECT_TRUE(Mentions(all[0], "gone version 1: the database has lost"));

  // The database has kept the numbers too, for the next witness.
  stores_.witness = NewWitnessPlace();
  MustRun(stores_.Command("reseed", {"--yes"}));
  Replica& moved = Start();
  EXPECT_EQ(Must(moved.CreateAndWait("gone", kLms32)).version(), 2);
  EXPECT_EQ(Must(moved.Sign("gone", "m")).version(), 2);

  MustRun(stores_.Command("write-off", {"--key=k", "--yes"}));
  EXPECT_EQ(Problems(moved, {}).size(), 1);
}

// A dump makes the tables, then loads them one by one, and adds their constraints last.
TEST_F(CustodyTest, SweepHalfwayThroughARestoreLeavesNothingInItsWay) {
  Replica& replica = StartWithKey(kLms32, {kSweepOften});
  // A sweep that met the end of the generation has noted the number, whose row was still pending.
  Sql(stores_.database,
      "ALTER TABLE lost_number DROP CONSTRAINT lost_number_pkey; DELETE FROM lost_number;"
      " DELETE FROM key_version");
  ASSERT_TRUE(WaitUntil([&] {
    return Mentions(replica.Log(), "background_failed") || Mentions(replica.Log(), "rollback_seen");
  }));
  EXPECT_EQ(SqlNumber(stores_.database, "SELECT count(*) FROM lost_number"), 0);
}

TEST_P(EitherWitness, BothSidesOfASplitBrainGiveTheirSuccessorsOtherNumbers) {
  Replica& left = StartWithKey(kLms32);
  const std::string fork = Postgres::Shared().NewDatabase();
  Restore(fork, Dump(stores_.database));
  Replica& right = StartOn(WithDatabase(fork));
  {
    Gates gates(stores_.database);
    gates.HoldGeneration(true);
    ASSERT_EQ(Must(left.CreateKeyVersion(Proto("key: 'k'"))).key_version().version(), 2);
    ASSERT_EQ(Rotate(right), 2);
  }
  EXPECT_EQ(Must(left.WaitForKey("k")).version(), 3);
  Must(left.PromoteKeyVersion(Proto("key: 'k'")));
  left.Relaunch();
  EXPECT_EQ(Must(TrySign(left)).version(), 3);
}

TEST_P(EitherWitness, DestroyedVersionThatARestoreBringsBackIsNotPromoted) {
  Replica& replica = Start();
  Must(replica.CreateAndWait("k", kLms32, Proto("max_signatures: 2 auto_promote: true")));
  ASSERT_EQ(Rotate(replica), 2);
  ASSERT_EQ(Rotate(replica), 3);
  const std::string dump = Dump(stores_.database);
  Must(replica.DisableKeyVersion(Proto("key: 'k' version: 2")));
  Must(replica.DestroyKeyVersion(Proto("key: 'k' version: 2")));

  Restore(stores_.database, dump);
  EXPECT_TRUE(
      Refused(Reason::kKeyDestroyed, replica.PromoteKeyVersion(Proto("key: 'k' version: 2"))));
  Restore(stores_.database, dump);
  ASSERT_EQ(SignNew(replica, 2), Range(0, 2));
  EXPECT_TRUE(Version(replica, 3).primary());

  Restore(stores_.database, dump);
  replica.Relaunch();  // Now it falls to the sweep.
  EXPECT_TRUE(Version(replica, 3).primary());
  EXPECT_TRUE(Ok(TrySign(replica)));
}

}  // namespace
}  // namespace leafkeep::harness
