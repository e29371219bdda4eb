// The daemon of an earlier release makes the stores, and runs on beside this one. build-release
// builds it, and `.ci/slow release` runs this.

#include <cstdlib>

#include "tests/custody/custody_fixture.h"
#include "tests/harness/gates.h"
#include "tests/harness/old_signer.h"

namespace leafkeep::harness {
namespace {

class LastRelease : public EitherWitness {
 protected:
  void SetUp() override {
    // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing here changes the environment.
    const char* program = std::getenv("RELEASED_DAEMON");
    ASSERT_NE(program, nullptr) << "Run `.ci/slow release`.";
    stores_ = {Postgres::Shared().NewDatabase(), NewWitnessPlace(), {folder_ / "kek"}};
    released_ = stores_;
    released_.program = program;
    MustRun(released_.Command("init"));
  }

  TempDir folder_;
  Stores released_;
};

INSTANTIATE_TEST_SUITE_P(Custody, LastRelease, kEachWitness, NameOfWitness);

TEST_P(LastRelease, SignsUntilTheUpgradeThenRefusesAndDamagesNothing) {
  Replica& old = StartOn(released_, {kSweepOften});
  Must(old.CreateAndWait("k", "HSS-SHA256_M32_H10_W2_H5_W2_H5_W2_L3"));
  Must(old.CreateAndWait("other", kLms32));
  Gates gates(stores_.database);
  gates.HoldGeneration(true);
  Must(old.ImportKey(OldSigner(kLms32, 'a').ImportAs("pending", kLms32, 3)));

  // Callers know both addresses, as in a rolling upgrade. The key then waits for a person.
  const std::string address = FreeAddress();
  Client upgraded(address, {.oracle = &oracle_});
  Load load({&old, &upgraded}, {.threads = 4, .batch = 4});
  ASSERT_TRUE(load.WaitFor(100));
  Replica& replica = Start({kSweepOften, "--listen=" + address});
  gates.HoldGeneration(false);
  EXPECT_FALSE(load.WaitFor(UINT64_MAX));
  EXPECT_TRUE(Refused(Reason::kKeyUnconfirmed, load.Finish()));
  Must(replica.WaitForKey("pending"));
  EXPECT_EQ(Must(replica.ConfirmAll()), 3);
  EXPECT_TRUE(Ok(TrySign(replica)));

  EXPECT_TRUE(WaitUntil([&] { return old.Get("/readyz").status == 503; }));
  for (const absl::Status& status :
       {TrySign(old).status(), old.DisableKeyVersion(Proto("key: 'other'")).status(),
        old.AdvanceKeyVersion(Proto("key: 'other' next_leaf: 9")).status(),
        old.UpdateKey(Proto("key: 'other' settings { max_signatures: 1 }")).status(),
        old.CreateKeyVersion(Proto("key: 'other'")).status(),
        Import(old, "new", kLms32).status()}) {
    EXPECT_TRUE(absl::IsUnavailable(status)) << status;
  }
  old.Kill();
  EXPECT_TRUE(Mentions(RefusalToServe(released_), "Run a newer release"));
  for (const char* command : {"init", "reseed", "rewrap"}) {
    EXPECT_EQ(released_.Run(command, {"--yes"}).exit_code, 2) << command;
  }

  ExpectSoundLedger(replica);
  EXPECT_EQ(Audit(replica).signed_leaves(), load.signed_requests() + 1);
  EXPECT_EQ(Version(replica).skipped(), 0);
  EXPECT_EQ(Must(replica.Sign("other", "m")).remaining(), 31);
  EXPECT_EQ(Must(replica.WaitForKey("pending")).next_leaf(), 3);
  EXPECT_EQ(replica.Metric("leafkeep_state_corruptions_total"), 0);
  EXPECT_EQ(replica.Metric("leafkeep_rollbacks_seen_total"), 0);
}

TEST_P(LastRelease, StaysOutWhenItsOwnBackupIsRestored) {
  Replica& old = StartOn(released_);
  Must(old.CreateAndWait("k", kLms32));
  const std::string dump = Dump(stores_.database);
  Replica& replica = Start();
  Must(replica.Confirm("k"));
  ASSERT_EQ(SignNew(replica, 2), Range(0, 2));
  replica.Kill();

  Restore(stores_.database, dump);
  EXPECT_FALSE(TrySign(old).ok());
  replica.Relaunch();
  EXPECT_EQ(SignNew(replica, 2), Range(2, 2));
}

TEST_P(LastRelease, AnIdThatLooksLikeABatchItemsIsStillARetry) {
  const v1::SignRequest request = Proto("key: 'k' message: 'm' request_id: 'job/1'");
  Replica& old = StartOn(released_);
  Must(old.CreateAndWait("k", kLms32));
  const std::string signature = Must(old.Sign(request)).signature();
  old.Kill();

  Replica& replica = Start();
  Must(replica.ConfirmAll());
  EXPECT_EQ(Must(replica.Sign(request)).signature(), signature);
  const auto batch =
      Must(replica.BatchSign(Proto("key: 'k' request_id: 'job' items { message: 'm' }")));
  EXPECT_EQ(batch.results(0).response().signature(), signature);
}

TEST_P(LastRelease, GoesOnIfTheNewOneCannotStart) {
  Replica& old = StartOn(released_);
  Must(old.CreateAndWait("k", kLms32));
  const std::string wrong_kek = WriteFile(folder_ / "wrong", std::string(64, 'c'));
  RefusalToServe({stores_.database, stores_.witness, {wrong_kek}});
  RefusalToServe({stores_.database, NewWitnessPlace(), stores_.keks});
  RefusalToServe(WithDatabase(Postgres::Shared().NewDatabase()));
  EXPECT_EQ(SignNew(old, 2), Range(0, 2));
}

TEST_P(LastRelease, LeavesNothingBehindThatTheNewOneMisreads) {
  Replica& old = StartOn(released_);
  Must(old.CreateAndWait("few", "PRUNE-HORST-S"));
  const std::string signature = Must(old.Sign("few", "m")).signature();
  Must(old.CreateAndWait("made", kHss));
  ASSERT_TRUE(Ok(old.Sign("made", "m")));
  Must(old.AdvanceKeyVersion(Proto("key: 'made' next_leaf: 2000")));
  const OldSigner source(kLms1024, 'a');
  v1::ImportKeyRequest wrong = source.ImportAs("failed", kHss, 10);
  wrong.mutable_public_key()->resize(60);
  Must(old.ImportKey(wrong));
  ASSERT_FALSE(old.WaitForKey("failed").ok());
  old.Kill();

  Replica& replica = Start();
  Must(replica.ConfirmAll());
  const v1::SignResponse again = Must(replica.Sign("few", "m"));
  EXPECT_TRUE(again.replayed());
  EXPECT_EQ(again.signature(), signature);
  EXPECT_EQ(Must(replica.GetKey(Proto("key: 'made'"))).key().versions(0).advance_step(), 1);
  Must(replica.ImportKey(source.ImportAs("failed", kLms1024, 10)));
  EXPECT_EQ(Must(replica.WaitForKey("failed")).remaining(), 1014);
  EXPECT_EQ(replica.Metric("leafkeep_state_corruptions_total"), 0);
}

}  // namespace
}  // namespace leafkeep::harness
