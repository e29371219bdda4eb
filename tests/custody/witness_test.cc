// The witness goes back, is lost or is damaged; and the cases that no design survives.

#include "tests/custody/custody_fixture.h"

namespace leafkeep::harness {
namespace {

TEST_P(EitherWitness, CloneWithAnEmptyWitnessRefusesToSign) {
  Replica& original = StartWithKey(kLms32);
  ASSERT_TRUE(Ok(original.Sign("k", "old", "old")));
  const bool on_server = GetParam() == WitnessKind::kPostgres;
  FreshStores clone("", on_server ? Postgres::Shared(Postgres::kWitness).NewDatabase() : "");
  Restore(clone.database, Dump(stores_.database));
  clone.keks = stores_.keks;
  ASSERT_EQ(SignNew(original, 5), Range(1, 5));

  MustRun(clone.Command("init"));  // It makes no marks, and nor does the sweep at start-up.
  Replica& cloned = StartOn(clone);
  EXPECT_TRUE(Refused(Reason::kWitnessBehind, TrySign(cloned)));
  EXPECT_TRUE(Refused(Reason::kWitnessBehind, cloned.Sign("k", "old", "old")));
  EXPECT_EQ(cloned.Metric("leafkeep_key_witness_behind"), 1);
}

TEST_P(EitherWitness, OlderWitnessStopsTheKeyUntilItIsConfirmed) {
  Replica& replica = StartWithKey(kLms32, {kSweepOften});
  ASSERT_TRUE(Ok(replica.Sign("k", "old", "old")));
  const std::string backup = BackUpWitness();
  ASSERT_EQ(SignNew(replica, 5), Range(1, 5));

  RestoreWitness(backup);
  EXPECT_TRUE(Refused(Reason::kWitnessBehind, TrySign(replica)));
  EXPECT_TRUE(Refused(Reason::kWitnessBehind, replica.Sign("k", "old", "old")));
  EXPECT_TRUE(WaitUntil([&] { return replica.Metric("leafkeep_key_witness_behind") == 1; }));

  // Nothing else that writes to the witness repairs it.
  EXPECT_TRUE(
      Refused(Reason::kWitnessBehind, replica.AdvanceKeyVersion(Proto("key: 'k' next_leaf: 9"))));
  replica.DisableKeyVersion(Proto("key: 'k'")).IgnoreError();
  replica.EnableKeyVersion(Proto("key: 'k'")).IgnoreError();
  EXPECT_EQ(stores_.Run("reseed").exit_code, 2);  // It wants --yes.
  EXPECT_FALSE(TrySign(replica).ok());
  EXPECT_GT(Audit(replica).problems_size(), 0);

  Must(replica.Confirm("k"));
  ASSERT_TRUE(Ok(replica.EnableKeyVersion(Proto("key: 'k'"))));
  EXPECT_EQ(SignNew(replica, 5), Range(6, 5));
  EXPECT_TRUE(WaitUntil([&] { return replica.Metric("leafkeep_key_witness_behind") == 0; }));
  ExpectSoundLedger(replica);
}

TEST_P(EitherWitness, ReseedRemakesLostMarksAndNeverLowersOne) {
  Replica& replica = StartWithKey(kLms32);
  ASSERT_EQ(SignNew(replica, 5), Range(0, 5));
  EraseMarks(stores_.witness);
  EXPECT_TRUE(Refused(Reason::kWitnessBehind, TrySign(replica)));
  MustRun(stores_.Command("reseed", {"--yes"}));
  Must(replica.Confirm("k"));
  const std::string dump = Dump(stores_.database);
  ASSERT_EQ(SignNew(replica, 5), Range(5, 5));

  Restore(stores_.database, dump);
  MustRun(stores_.Command("reseed", {"--yes"}));
  Must(replica.Confirm("k"));
  EXPECT_EQ(SignNew(replica, 5), Range(10, 5));
}

TEST_F(CustodyTest, AnyDamageToAMarkFileStopsTheKeyUntilReseed) {
  Replica& replica = StartWithKey(kLms32);
  ASSERT_EQ(SignNew(replica, 5), Range(0, 5));
  replica.Relaunch();  // Its sweep confirms the last grant.
  const std::string path = MarkFile();
  const std::string intact = ReadFile(path);
  Strings damaged = {"", intact.substr(1), intact + "\n"};
  for (size_t i = 0; i < intact.size(); ++i) damaged.emplace_back(intact)[i] ^= 1;
  for (const std::string& content : damaged) {
    WriteFile(path, content);
    ASSERT_TRUE(Refused(Reason::kWitnessBehind, TrySign(replica)));
  }
  MustRun(stores_.Command("reseed", {"--yes"}));
  // Up to the field that says whether the row has always had a tag, which a reseed cannot tell.
  const size_t same = intact.size() - 32 - 17;
  EXPECT_EQ(ReadFile(path).substr(0, same), intact.substr(0, same));
  Must(replica.Confirm("k"));
  EXPECT_EQ(SignNew(replica, 5), Range(5, 5));
}

TEST_F(CustodyTest, NothingSignsWhileTheWitnessIsDown) {
  Postgres& witness = NewServer(Postgres::kWitness);
  Install("", witness.Uri());
  Replica& replica = StartWithKey(kLms32);
  ASSERT_TRUE(Ok(replica.Sign("k", "old", "old")));
  witness.Kill();
  EXPECT_TRUE(Refused(Reason::kWitnessUnavailable, TrySign(replica)));
  EXPECT_TRUE(Refused(Reason::kWitnessUnavailable, replica.Sign("k", "old", "old")));
  witness.Start();
  EXPECT_EQ(SignNew(replica, 5), Range(1, 5));
}

TEST_P(EitherWitness, BothStoresBackWithTheWitnessFurtherIsRefused) {
  Replica& replica = StartWithKey(kLms32);
  const std::string backup = BackUpWitness();
  ASSERT_EQ(SignNew(replica, 5), Range(0, 5));
  const std::string dump = Dump(stores_.database);
  ASSERT_EQ(SignNew(replica, 5), Range(5, 5));

  RestoreWitness(backup);
  Restore(stores_.database, dump);
  replica.Relaunch();
  EXPECT_TRUE(Refused(Reason::kKeyUnconfirmed, TrySign(replica)));
}

// These show the limits of the design, and that the oracle sees a reused leaf.
using NotSurvived = CustodyTest;

TEST_F(NotSurvived, AFalseWordAtAConfirmation) {
  Replica& replica = StartWithKey(kLms32);
  const std::string backup = BackUpWitness();
  const std::string dump = Dump(stores_.database);
  ASSERT_EQ(SignNew(replica, 5), Range(0, 5));
  replica.Kill();

  RestoreWitness(backup);
  Restore(stores_.database, dump);
  replica.Relaunch();
  Must(replica.Confirm("k"));
  SignNew(replica, 5);
  expected_reuse_ = 5;
  EXPECT_FALSE(oracle_.Verdict().ok());
}

TEST_F(NotSurvived, ADatabaseThatWasLeftRunningIsTrustedOnceTheWitnessGoesBack) {
  StartWithKey(kLms32).Stop();
  const std::string backup = BackUpWitness();
  const Stores copy = WithDatabase(Postgres::Shared().NewDatabase());
  Restore(copy.database, Dump(stores_.database));
  Replica& green = StartOn(copy);
  ASSERT_EQ(SignNew(green, 5), Range(0, 5));
  green.Kill();

  RestoreWitness(backup);
  SignNew(Start(), 5);
  expected_reuse_ = 5;
}

TEST_F(NotSurvived, OneSecretImportedInTwoInstallations) {
  const FreshStores elsewhere;
  for (Replica* replica : {&Start(), &StartOn(elsewhere)}) {
    ASSERT_TRUE(Ok(Import(*replica, "k", kLms32)));
    SignNew(*replica, 5);
  }
  expected_reuse_ = 5;
}

}  // namespace
}  // namespace leafkeep::harness
