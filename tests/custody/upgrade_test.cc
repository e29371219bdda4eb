// Every release must open the stores that schema version 1 left in schema_1/, and go on from the
// right leaf. Those files are never made again. Their KEKs protect nothing but them.

#include <filesystem>

#include "tests/custody/custody_fixture.h"

namespace leafkeep::harness {
namespace {

std::string NameOf(WitnessKind kind) {
  return kind == WitnessKind::kFile ? "file_witness" : "postgres_witness";
}

TEST_P(EitherWitness, StoresOfSchemaOneGoOnFromTheRightLeaf) {
  const std::string saved = "tests/custody/schema_1/" + NameOf(GetParam());
  const TempDir folder;
  stores_.database = Postgres::Shared().NewDatabase();
  Restore(stores_.database, ReadFile(saved + "/database.sql"));
  stores_.keks = {WriteFile(folder / "kek", ReadFile(saved + "/kek"))};
  if (GetParam() == WitnessKind::kFile) {
    stores_.witness = folder / "witness";
    RestoreWitness(saved + "/witness");
  } else {
    stores_.witness = Postgres::Shared(Postgres::kWitness).NewDatabase();
    RestoreWitness(ReadFile(saved + "/witness.sql"));
  }
  Replica& replica = Start();

  const v1::SignResponse replay = Must(replica.Sign("k", "kept", "kept"));
  EXPECT_TRUE(replay.replayed());
  EXPECT_EQ(replay.signature(), ReadFile(saved + "/kept.sig"));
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
