// Every release must open the stores that schema version 1 left in schema_1/, and go on from the
// right leaf. Those files are never made again. Their KEKs protect nothing but them.

#include <filesystem>

#include "tests/custody/custody_fixture.h"

namespace leafkeep::harness {
namespace {

std::string NameOf(WitnessKind kind) {
  return kind == WitnessKind::kFile ? "file_witness" : "postgres_witness";
}

class SchemaOne : public EitherWitness {
 protected:
  void SetUp() override {
    stores_ = {Postgres::Shared().NewDatabase(),
               NewWitnessPlace(),
               {WriteFile(folder_ / "kek", ReadFile(saved_ + "/kek"))}};
    RestoreDatabase();
    RestoreWitness(GetParam() == WitnessKind::kFile ? saved_ + "/witness"
                                                    : ReadFile(saved_ + "/witness.sql"));
  }
  void RestoreDatabase() { Restore(stores_.database, ReadFile(saved_ + "/database.sql")); }

  const std::string saved_ = "tests/custody/schema_1/" + NameOf(GetParam());
  TempDir folder_;
};

INSTANTIATE_TEST_SUITE_P(Custody, SchemaOne, kEachWitness, NameOfWitness);

TEST_P(SchemaOne, StoresGoOnFromTheRightLeaf) {
  Replica& replica = Start();

  const v1::SignResponse replay = Must(replica.Sign("k", "kept", "kept"));
  EXPECT_TRUE(replay.replayed());
  EXPECT_EQ(replay.signature(), ReadFile(saved_ + "/kept.sig"));
  // The witness is two leaves ahead of the dump. These cross into a tree that is not yet built.
  EXPECT_EQ(SignNew(replica, 30), Range(36, 30));
  ExpectSoundLedger(replica);
  EXPECT_EQ(Audit(replica).pruned_leaves(), 2);

  EXPECT_EQ(Must(replica.Sign("imported", "m")).leaf(), 1 << 15);
  EXPECT_TRUE(Refused(Reason::kSecretAlreadyHeld, Import(replica, "again", kXmssMt)));
  EXPECT_TRUE(Refused(Reason::kKeyDisabled, replica.Sign("disabled", "m")));
  EXPECT_TRUE(Refused(Reason::kKeyDestroyed, replica.Sign("destroyed", "m")));
  EXPECT_EQ(replica.Metric("leafkeep_state_corruptions_total"), 0);
  EXPECT_EQ(replica.Metric("leafkeep_tree_rebuilds_total"), 0);
  EXPECT_EQ(replica.Metric("leafkeep_versions_lost"), 0);
}

TEST_P(SchemaOne, StoresGainWhatTheyLacked) {
  Replica& replica = Start();
  const auto advance = [&](std::string_view key, uint64_t leaf) {
    return Must(replica.AdvanceKeyVersion(Proto("key: '", key, "' next_leaf: ", leaf)))
        .key_version()
        .next_leaf();
  };
  EXPECT_EQ(advance("imported", 40'000), 2 << 15);

  Sql(stores_.database, "UPDATE key_version SET leaf_limit = 5 WHERE name = 'imported'");
  EXPECT_TRUE(Refused(Reason::kStateCorrupt, replica.Sign("imported", "m")));
  Sql(stores_.database, "DELETE FROM key_version WHERE name = 'disabled'");
  EXPECT_EQ(Must(replica.CreateAndWait("disabled", kLms32)).version(), 2);
}

TEST_P(SchemaOne, RowThatWasDamagedBeforeTheUpgradeDestroysNothing) {
  Sql(stores_.database, "UPDATE key_version SET state = 3 WHERE name = 'k'");
  Replica& replica = Start();
  EXPECT_TRUE(Refused(Reason::kStateCorrupt, TrySign(replica)));
  RestoreDatabase();
  EXPECT_EQ(SignNew(replica, 1), Range(36, 1));
}

TEST_P(SchemaOne, BackupRestoresUnderARunningDaemonOntoALaterWitness) {
  Replica& first = Start();
  ASSERT_EQ(SignNew(first, 2), Range(36, 2));
  first.Stop();
  stores_.witness = NewWitnessPlace();
  MustRun(stores_.Command("reseed", {"--yes"}));
  Replica& replica = Start();
  ASSERT_EQ(SignNew(replica, 2), Range(38, 2));
  Must(replica.EnableKeyVersion(Proto("key: 'disabled'")));

  RestoreDatabase();
  EXPECT_EQ(SignNew(replica, 2), Range(40, 2));
  EXPECT_TRUE(Must(replica.Sign("k", "kept", "kept")).replayed());
  ExpectSoundLedger(replica, {"leaves 34 to 39"});
  EXPECT_TRUE(Refused(Reason::kKeyDestroyed, replica.Sign("destroyed", "m")));
  EXPECT_EQ(replica.Metric("leafkeep_state_corruptions_total"), 0);
}

TEST_P(SchemaOne, BackupIsNotMigratedHalfwayThroughItsRestore) {
  Sql(stores_.database, "ALTER TABLE key_version DROP CONSTRAINT key_version_name_fkey");
  EXPECT_TRUE(Mentions(RefusalToServe(stores_), "still being restored"));
}

// How they were made, and how to save the stores of a later schema beside them. It writes under
// TEST_TMPDIR, given --gtest_also_run_disabled_tests.
TEST_P(EitherWitness, DISABLED_SaveStores) {
  Replica& replica = StartWithKey("HSS-SHA256_M32_H5_W8_L2");
  ASSERT_EQ(SignNew(replica, 2), Range(0, 2));
  MustRun(stores_.Command("prune", {"--keep-days=0", "--yes"}));
  Must(replica.AdvanceKeyVersion(Proto("key: 'k' next_leaf: 33")));
  Must(Import(replica, "imported", kXmssMt, 7));
  for (const char* key : {"disabled", "destroyed"}) {
    Must(replica.CreateAndWait(key, kLms32));
    Must(replica.DisableKeyVersion(Proto("key: '", key, "'")));
  }
  Must(replica.DestroyKeyVersion(Proto("key: 'destroyed'")));

  const std::string saved = testing::TempDir() + NameOf(GetParam());
  std::filesystem::create_directory(saved);
  WriteFile(saved + "/kept.sig", Must(replica.Sign("k", "kept", "kept")).signature());
  WriteFile(saved + "/database.sql", Dump(stores_.database));
  WriteFile(saved + "/kek", ReadFile(stores_.keks[0]));
  ASSERT_EQ(SignNew(replica, 2), Range(34, 2));
  if (GetParam() == WitnessKind::kFile) {
    CopyFolder(stores_.witness, saved + "/witness");
  } else {
    WriteFile(saved + "/witness.sql", Dump(stores_.witness));
  }
}

}  // namespace
}  // namespace leafkeep::harness
