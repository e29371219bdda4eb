// The stores know each other, and a reseed reuses nothing.

#include <filesystem>

#include "tests/custody/custody_fixture.h"
#include "tests/harness/gates.h"

namespace leafkeep::harness {
namespace {

TEST_P(EitherWitness, ReseedMakesNoMarkForABackupOfAPendingVersion) {
  Replica& replica = Start();
  Gates gates(stores_.database);
  gates.HoldGeneration(true);
  Must(replica.CreateKey(Proto("key: 'k' algorithm: '", kLms32, "'")));
  const std::string pending = Dump(stores_.database);
  gates.HoldGeneration(false);
  ASSERT_TRUE(Ok(replica.WaitForKey("k")));
  ASSERT_EQ(SignNew(replica, 5), Range(0, 5));

  gates.HoldGeneration(true);
  Restore(stores_.database, pending);
  replica.Relaunch();
  EXPECT_EQ(SqlNumber(stores_.database, "SELECT next_leaf FROM key_version"), 5);

  // Even for a row that no sweep has caught up.
  replica.Kill();
  Restore(stores_.database, pending);
  EraseMarks(stores_.witness);
  MustRun(stores_.Command("reseed", {"--yes"}));
  gates.HoldGeneration(false);
  replica.Relaunch();
  EXPECT_TRUE(Mentions(replica.WaitForKey("k").status().message(), "lost this version's mark"));
  EXPECT_FALSE(TrySign(replica).ok());
}

TEST_P(EitherWitness, SweepThatLacksAKekDoesNotCountAndAReseedThenSignsNothing) {
  Replica& first = StartWithKey(kLms32);
  const std::string before_rewrap = Dump(stores_.database);
  ASSERT_EQ(SignNew(first, 5), Range(0, 5));
  first.Stop();
  const TempDir folder;
  const std::string new_kek = WriteFile(folder / "kek", std::string(64, 'c'));
  stores_.keks.insert(stores_.keks.begin(), new_kek);
  MustRun(stores_.Command("rewrap"));

  Replica& replica = StartOn({stores_.database, stores_.witness, {new_kek}}, {kSweepOften});
  Restore(stores_.database, before_rewrap);
  ASSERT_TRUE(replica.WaitForLog("WRONG_KEK"));
  EXPECT_TRUE(WaitUntil([&] { return replica.Metric("leafkeep_last_sweep_age_seconds") > 2; },
                        absl::Seconds(20)));
  replica.Kill();

  EraseMarks(stores_.witness);
  MustRun(stores_.Command("reseed", {"--yes"}));
  EXPECT_TRUE(Refused(Reason::kKeyUnconfirmed, TrySign(Start())));
}

TEST_P(EitherWitness, ReplicaOnAWitnessThatWasMovedStopsForGood) {
  Replica& stale = StartWithKey(kLms32);
  ASSERT_TRUE(Ok(stale.Sign("k", "old", "old")));
  const std::string before_move = Dump(stores_.database);
  stores_.witness = NewWitnessPlace();
  MustRun(stores_.Command("reseed", {"--yes"}));
  Replica& moved = Start();
  Must(moved.Confirm("k"));
  ASSERT_EQ(SignNew(moved, 5), Range(1, 5));
  moved.Stop();
  EXPECT_TRUE(WaitUntil([&] { return stale.Get("/readyz").status == 503; }, absl::Seconds(20)));

  Restore(stores_.database, before_move);
  for (int start = 0; start < 2; ++start, stale.Relaunch()) {
    EXPECT_TRUE(Refused(Reason::kWitnessBehind, TrySign(stale)));
    EXPECT_TRUE(Refused(Reason::kWitnessBehind, stale.Sign("k", "old", "old")));
    EXPECT_TRUE(Refused(Reason::kWitnessBehind, stale.DisableKeyVersion(Proto("key: 'k'"))));
    EXPECT_TRUE(Refused(Reason::kWitnessBehind, Import(stale, "new", kLms32)));
    EXPECT_EQ(stale.Get("/readyz").status, 503);
  }
  moved.Relaunch();
  EXPECT_EQ(SignNew(moved, 5), Range(6, 5));
}

TEST_P(EitherWitness, ReseedAlsoStopsTheOriginalOfACopiedWitness) {
  Replica& stale = StartWithKey(kLms32);
  const std::string copy = BackUpWitness();
  stores_.witness = NewWitnessPlace();
  RestoreWitness(copy);
  MustRun(stores_.Command("reseed", {"--yes"}));
  EXPECT_TRUE(Refused(Reason::kWitnessBehind, TrySign(stale)));
  Replica& moved = Start();
  Must(moved.Confirm("k"));
  EXPECT_EQ(SignNew(moved, 1), Range(0, 1));
}

TEST_P(EitherWitness, InitWithTheWrongWitnessCanBeUndone) {
  Replica& replica = StartWithKey(kLms32);
  ASSERT_EQ(SignNew(replica, 2), Range(0, 2));
  MustRun(Stores{stores_.database, NewWitnessPlace(), stores_.keks}.Command("init"));
  EXPECT_TRUE(Refused(Reason::kWitnessBehind, TrySign(replica)));
  MustRun(stores_.Command("init"));
  EXPECT_EQ(SignNew(replica, 2), Range(2, 2));
}

TEST_P(EitherWitness, DoubtfulKeysCanBeRetiredBesideAnEmptyWitness) {
  StartWithKey(kLms32).Stop();
  stores_.witness = NewWitnessPlace();
  MustRun(stores_.Command("init"));
  Replica& replica = Start();
  EXPECT_TRUE(Refused(Reason::kWitnessBehind, TrySign(replica)));
  Must(replica.DisableKeyVersion(Proto("key: 'k'")));
  Must(replica.CreateKeyVersion(Proto("key: 'k'")));
  ASSERT_TRUE(Ok(replica.WaitForKey("k", 2)));
  Must(replica.PromoteKeyVersion(Proto("key: 'k'")));
  EXPECT_EQ(Must(TrySign(replica)).version(), 2);
}

TEST_P(EitherWitness, StopOrderedWhileTheWitnessIsBehindOutlivesARestore) {
  Replica& replica = StartWithKey(kLms32);
  Must(replica.CreateAndWait("disabled", kLms32));
  const std::string old_witness = BackUpWitness();
  const std::string old_database = Dump(stores_.database);
  ASSERT_EQ(SignNew(replica, 5), Range(0, 5));
  ASSERT_TRUE(Ok(replica.Sign("disabled", "first")));

  RestoreWitness(old_witness);
  Must(replica.DisableKeyVersion(Proto("key: 'disabled'")));
  Must(replica.DisableKeyVersion(Proto("key: 'k'")));
  Must(replica.DestroyKeyVersion(Proto("key: 'k'")));
  replica.Kill();
  Restore(stores_.database, old_database);
  replica.Relaunch();
  EXPECT_TRUE(Refused(Reason::kKeyDestroyed, TrySign(replica)));
  EXPECT_TRUE(Refused(Reason::kKeyDisabled, replica.Sign("disabled", "second")));
  EXPECT_TRUE(Refused(Reason::kWitnessBehind, replica.EnableKeyVersion(Proto("key: 'disabled'"))));
}

TEST_P(EitherWitness, RunningDaemonStopsAKeyWhenBothStoresGoBack) {
  Replica& replica = StartWithKey(kLms32);
  const std::string old_witness = BackUpWitness();
  const std::string old_database = Dump(stores_.database);
  ASSERT_EQ(SignNew(replica, 5), Range(0, 5));

  RestoreWitness(old_witness);
  Restore(stores_.database, old_database);
  const auto refusal = TrySign(replica);
  EXPECT_TRUE(Refused(Reason::kKeyUnconfirmed, refusal));
  EXPECT_TRUE(Mentions(refusal.status().message(), "had reached leaf 5"));

  // It has told the witness, so neither a restart nor a reseed gets past that.
  replica.Relaunch();
  MustRun(stores_.Command("reseed", {"--yes"}));
  EXPECT_TRUE(Refused(Reason::kBadRequest, replica.Confirm("k", 0, 4)));
  EXPECT_EQ(Must(replica.Confirm("k")).next_leaf(), 5);
  EXPECT_EQ(SignNew(replica, 2), Range(5, 2));
  ExpectSoundLedger(replica, {"leaves 0 to 4"});
}

TEST_P(EitherWitness, ServeRefusesADatabaseThatInitNeverSawBesideAWitnessInUse) {
  StartWithKey(kLms32);
  const Stores mistaken = WithDatabase(Postgres::Shared().NewDatabase());
  EXPECT_TRUE(Mentions(RefusalToServe(mistaken), "has never seen this database"));
  EXPECT_EQ(mistaken.Run("reseed", {"--yes"}).exit_code, 2);
  EXPECT_EQ(Sql(mistaken.database, "SELECT FROM pg_tables WHERE schemaname = 'public'"), Table());

  MustRun(mistaken.Command("init"));
  EXPECT_EQ(StartOn(mistaken).Metric("leafkeep_versions_lost"), 1);
}

TEST_F(CustodyTest, InitRefusesAWitnessThatLooksLikeAnAddress) {
  const TempDir folder;
  Stores stores{Postgres::Shared().NewDatabase(), "", {folder / "kek"}};
  const auto init = [&](const std::string& witness) {
    stores.witness = witness;
    return RunProgram(stores.Command("init"), {.directory = folder.path()});
  };
  for (const char* address : {"host:5432/db", "user:s3cret@host/db", "[::1]:5432", "192.0.2.5/db",
                              "db.example.org/witness", "postgresql:/host/db"}) {
    const Outcome outcome = init(address);
    EXPECT_TRUE(Mentions(outcome.err, "looks like a server's address")) << address;
    EXPECT_FALSE(Mentions(outcome.err, "s3cret"));
  }
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
  for (const char* path : {"witness", "witness.d/one", "./host:5432/db", "host:5432/db"}) {
    EXPECT_EQ(init(path).exit_code, 0) << path;  // The last exists by now.
  }
}

}  // namespace
}  // namespace leafkeep::harness
