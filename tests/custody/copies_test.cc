// A second database on the witness, a copy of its folder, and a later release on both stores.

#include <filesystem>

#include "tests/custody/custody_fixture.h"

namespace leafkeep::harness {
namespace {

namespace fs = std::filesystem;

TEST_P(EitherWitness, NothingThatCannotBeUndoneIsDoneBesideAnotherDatabase) {
  Replica& production = Start();
  Must(production.CreateAndWait("k", kLms32, Proto("exportable: true")));
  const Stores copy = WithDatabase(Postgres::Shared().NewDatabase());
  Restore(copy.database, Dump(stores_.database));
  const FreshStores elsewhere;
  const TempDir folder;
  MustRun(elsewhere.Command("site", {"-o", folder / "site"}));
  Replica& rehearsal = StartOn(copy);

  Must(rehearsal.DisableKeyVersion(Proto("key: 'k'")));
  EXPECT_TRUE(Refused(Reason::kWitnessShared, rehearsal.DestroyKeyVersion(Proto("key: 'k'"))));
  Must(rehearsal.EnableKeyVersion(Proto("key: 'k'")));
  for (const absl::Status& status :
       {rehearsal.AdvanceKeyVersion(Proto("key: 'k' next_leaf: 32")).status(),
        rehearsal.UpdateKey(Proto("key: 'k' settings { max_signatures: 1 }")).status(),
        rehearsal.Confirm("k", 0, 32).status(), Import(rehearsal, "new", kLms32).status()}) {
    EXPECT_TRUE(Refused(Reason::kWitnessShared, status));
  }
  rehearsal.Kill();
  for (const Outcome& outcome :
       {copy.Run("reseed", {"--yes"}), copy.Run("write-off", {"--yes"}),
        copy.Run("hand-over", {"--key=k", "--leaves=9", "--to", folder / "site", "-o",
                               folder / "package", "--yes"})}) {
    EXPECT_TRUE(Mentions(outcome.err, "WITNESS_SHARED"));
  }
  EXPECT_EQ(Must(TrySign(production)).remaining(), 31);

  // The copy's daemon never said goodbye.
  Must(production.DisableKeyVersion(Proto("key: 'k'")));
  EXPECT_TRUE(Ok(production.DestroyKeyVersion(Proto("key: 'k'"))));
}

TEST_P(EitherWitness, ALostVersionKeepsItsLeafAndStateAcrossAReseed) {
  Replica& replica = Start();
  const std::string dump = Dump(stores_.database);
  Must(Import(replica, "k", kLms32));
  Must(Import(replica, "gone", kLms32, 0, 'g'));
  ASSERT_EQ(SignNew(replica, 3), Range(0, 3));
  Must(replica.DisableKeyVersion(Proto("key: 'gone'")));
  Must(replica.DestroyKeyVersion(Proto("key: 'gone'")));
  Restore(stores_.database, dump);
  replica.Relaunch();
  replica.Stop();
  stores_.witness = NewWitnessPlace();
  MustRun(stores_.Command("reseed", {"--yes"}));
  Restore(stores_.database, dump + "TRUNCATE public.lost_mark;");  // The witness knows it now.

  Replica& moved = Start();
  EXPECT_TRUE(Refused(Reason::kSecretAlreadyHeld, Import(moved, "gone", kLms32, 0, 'g')));
  EXPECT_EQ(Must(Import(moved, "k", kLms32)).next_leaf(), 3);
  EXPECT_TRUE(Refused(Reason::kKeyUnconfirmed, TrySign(moved)));
  Must(moved.Confirm("k"));
  EXPECT_EQ(SignNew(moved, 1), Range(3, 1));
}

TEST_P(EitherWitness, ALostVersionKeepsItsLeafBesideAnEmptyWitness) {
  Replica& replica = Start();
  const std::string dump = Dump(stores_.database);
  Must(Import(replica, "k", kLms32));
  ASSERT_EQ(SignNew(replica, 3), Range(0, 3));
  Restore(stores_.database, dump);
  replica.Relaunch();
  replica.Stop();
  stores_.witness = NewWitnessPlace();
  MustRun(stores_.Command("init"));
  EXPECT_EQ(Must(Import(Start(), "k", kLms32)).next_leaf(), 3);
}

TEST_F(CustodyTest, WhatIsTriedInACopyOfTheFolderKillsNoKeyOfTheOriginal) {
  Replica& original = StartWithKey(kLms32);
  Must(original.CreateAndWait("limited", kLms32));
  original.Stop();
  const Stores copy{Postgres::Shared().NewDatabase(), BackUpWitness(), stores_.keks};
  Restore(copy.database, Dump(stores_.database));
  Replica& trial = StartOn(copy);
  ASSERT_EQ(SignNew(trial, 2), Range(0, 2));
  Must(trial.DisableKeyVersion(Proto("key: 'k'")));
  Must(trial.DestroyKeyVersion(Proto("key: 'k'")));
  Must(trial.UpdateKey(Proto("key: 'limited' settings { max_signatures: 1 }")));
  trial.Stop();

  original.Relaunch();
  EXPECT_TRUE(Refused(Reason::kKeyDisabled, TrySign(original)));
  Must(original.EnableKeyVersion(Proto("key: 'k'")));
  EXPECT_EQ(SignNew(original, 1), Range(2, 1));
  EXPECT_EQ(Must(original.Sign("limited", "m")).remaining(), 31);
}

TEST_F(CustodyTest, AFolderThatIsPutBackAloneIsMendedBeforeTheNextReboot) {
  Replica& replica = StartWithKey(kLms32);
  const std::string backup = BackUpWitness();
  ASSERT_EQ(SignNew(replica, 3), Range(0, 3));
  CopyFolder(backup, stores_.witness);
  replica.Relaunch();
  ClearShadows(stores_.witness);
  EXPECT_EQ(SignNew(replica, 1), Range(3, 1));
}

TEST_F(CustodyTest, TheShadowsOfALaterWitnessStopVouchingWhenAnEarlierOneIsConfirmed) {
  StartWithKey(kLms32).Stop();
  const Stores earlier = stores_;
  const std::string before_the_move = Dump(stores_.database);
  stores_.witness = NewWitnessPlace();
  MustRun(stores_.Command("reseed", {"--yes"}));
  Replica& later = Start();
  Must(later.Confirm("k"));
  later.Stop();
  const std::string after_the_move = Dump(stores_.database);

  Restore(stores_.database, before_the_move);
  Replica& again = StartOn(earlier);
  Must(again.Confirm("k"));
  ASSERT_EQ(SignNew(again, 1), Range(0, 1));
  again.Stop();

  Restore(stores_.database, after_the_move);
  later.Relaunch();
  EXPECT_TRUE(Refused(Reason::kKeyUnconfirmed, TrySign(later)));
}

TEST_F(CustodyTest, ShadowsMustBePrivateAndSharedByEveryProcess) {
  Replica& replica = StartWithKey(kLms32);
  const std::string shadows = ShadowsOf(stores_.witness);
  EXPECT_EQ(fs::status(shadows).permissions(), fs::perms::owner_all);

  // As in a container that has the folder, and a tmpfs of its own.
  const Strings contained =
      Join({"unshare", "--map-root-user", "--mount", "sh", "-c",
            R"(mount -t tmpfs none "$0" && exec "$@")", fs::path(shadows).parent_path()},
           stores_.Command("init"));
  EXPECT_TRUE(Mentions(RunProgram(contained).err, "does not share"));
  EXPECT_EQ(SignNew(replica, 1), Range(0, 1));
  replica.Stop();

  fs::permissions(shadows, fs::perms::others_write, fs::perm_options::add);
  EXPECT_TRUE(Mentions(RefusalToServe(stores_), "that only user"));
  fs::permissions(shadows, fs::perms::owner_all);
  EXPECT_EQ(RunProgram(contained).exit_code, 0);
}

TEST_P(EitherWitness, ADaemonStopsWhenALaterReleaseMigratesEitherStore) {
  Replica& replica = StartWithKey(kLms32);
  Replica& sweeping = Start({kSweepOften});
  const auto expect_refusals = [&](Reason reason) {
    EXPECT_TRUE(Refused(reason, TrySign(replica)));
    EXPECT_TRUE(Refused(reason, replica.DisableKeyVersion(Proto("key: 'k'"))));
    EXPECT_TRUE(Refused(reason, replica.CreateKeyVersion(Proto("key: 'k'"))));
    EXPECT_TRUE(WaitUntil([&] { return sweeping.Get("/readyz").status == 503; }));
  };
  Sql(stores_.database, "INSERT INTO database_migration VALUES (999)");
  expect_refusals(Reason::kDatabaseUnavailable);
  EXPECT_TRUE(Refused(Reason::kDatabaseUnavailable,
                      replica.UpdateKey(Proto("key: 'k' settings { reserve: 1 }"))));
  EXPECT_TRUE(sweeping.WaitForLog("Run a newer release"));
  Sql(stores_.database, "DELETE FROM database_migration WHERE version = 999");
  EXPECT_TRUE(WaitUntil([&] { return sweeping.Get("/readyz").status == 200; }));
  EXPECT_EQ(SignNew(replica, 1), Range(0, 1));

  if (GetParam() == WitnessKind::kPostgres) {
    Sql(stores_.witness, "INSERT INTO witness_migration VALUES (999)");
  } else {
    WriteFile(stores_.witness + "/leafkeep-witness", "Leafkeep witness, format 9.\n");
  }
  expect_refusals(Reason::kWitnessUnavailable);
  EXPECT_EQ(SqlNumber(stores_.database, "SELECT next_leaf FROM key_version"), 1);
}

}  // namespace
}  // namespace leafkeep::harness
