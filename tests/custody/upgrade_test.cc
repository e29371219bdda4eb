// Every release must open the stores that earlier ones left in schema_1/ and schema_5/, and go on
// from the right leaf. Those files are never made again. Their KEKs protect nothing but them.

#include <filesystem>

#include "tests/custody/custody_fixture.h"
#include "tests/harness/authority.h"

namespace leafkeep::harness {
namespace {

std::string NameOf(WitnessKind kind) {
  return kind == WitnessKind::kFile ? "file_witness" : "postgres_witness";
}

class SavedStores : public EitherWitness {
 protected:
  explicit SavedStores(const std::string& folder)
      : saved_(absl::StrCat("tests/custody/", folder, "/", NameOf(GetParam()))) {}

  void SetUp() override {
    stores_ = {Postgres::Shared().NewDatabase(),
               NewWitnessPlace(),
               {WriteFile(folder_ / "kek", ReadFile(saved_ + "/kek"))}};
    RestoreDatabase();
    RestoreWitness(GetParam() == WitnessKind::kFile ? saved_ + "/witness"
                                                    : ReadFile(saved_ + "/witness.sql"));
  }
  void RestoreDatabase() { Restore(stores_.database, ReadFile(saved_ + "/database.sql")); }

  // No stored version has a stamp.
  Replica& Upgrade() {
    Replica& replica = Start();
    EXPECT_TRUE(Refused(Reason::kKeyUnconfirmed, TrySign(replica)));
    Must(replica.ConfirmAll());
    return replica;
  }

  const std::string saved_;
  TempDir folder_;
};

struct SchemaOne : SavedStores {
  SchemaOne() : SavedStores("schema_1") {}
};
struct SchemaFive : SavedStores {
  SchemaFive() : SavedStores("schema_5") {}
};

INSTANTIATE_TEST_SUITE_P(Custody, SchemaOne, kEachWitness, NameOfWitness);
INSTANTIATE_TEST_SUITE_P(Custody, SchemaFive, kEachWitness, NameOfWitness);

// schema_5/README.md lists what is expected here.
TEST_P(SchemaFive, StoresOpenWhole) {
  Replica& replica = Start();
  Must(replica.Sign("stateless", "m"));
  EXPECT_EQ(Must(replica.GetKey(Proto("key: 'stateless'"))).key().versions(0).next_leaf(), 2);
  const auto events = Must(replica.ListEvents({})).events();
  EXPECT_EQ(events.size(), GetParam() == WitnessKind::kFile ? 24 : 23);
  EXPECT_EQ(std::ranges::count(events, "GrantApproval", &v1::Event::method), 2);
  EXPECT_EQ(Must(replica.CheckEvents({})).problems_size(), 0);
  EXPECT_EQ(Must(replica.ConfirmAll()), 6);

  const v1::LedgerEntry approved =
      Must(replica.ListLedgerEntries(Proto("key: 'guarded'"))).entries(0);
  EXPECT_TRUE(approved.tag_valid());
  EXPECT_EQ(approved.approvers(0) + " " + approved.labels().at("release"), "alice 2.0");
  const std::pair<const char*, uint64_t> next_leaves[] = {
      {"k", 3}, {"retired", 0}, {"guarded", 1}, {"given", 9}, {"received", 2}};
  for (const auto& [key, leaf] : next_leaves) {
    EXPECT_EQ(Must(replica.Sign(key, "new")).leaf(), leaf) << key;
    EXPECT_EQ(Must(replica.CheckLedger(Proto("key: '", key, "'"))).problems_size(), 0) << key;
  }
  EXPECT_EQ(Must(replica.Sign("received", "m")).remaining(), 5);
  EXPECT_TRUE(Refused(Reason::kKeyDestroyed, replica.Sign(Proto("key: 'retired' version: 1"))));
  EXPECT_TRUE(Refused(Reason::kKeyDisabled, replica.Sign(Proto("key: 'retired' version: 2"))));
  for (const char* name : {"leafkeep_state_corruptions_total", "leafkeep_tree_rebuilds_total",
                           "leafkeep_versions_lost", "leafkeep_rollbacks_seen_total"}) {
    EXPECT_EQ(replica.Metric(name), 0) << name;
  }
}

TEST_P(SchemaFive, CheckOpensEveryKeyOfABackupThatIsNotMigrated) {
  const Outcome checked = stores_.Run("check");
  EXPECT_EQ(checked.exit_code, 0) << checked.out << checked.err;
  EXPECT_TRUE(Mentions(checked.out, "k version 1 opens"));
  EXPECT_TRUE(Mentions(checked.out, "given version 1 opens"));  // It is exportable.
}

TEST_P(SchemaFive, ARetryGetsTheSameBytesAndItsApprovalsAreAsTheyWere) {
  Access access(ReadFile(saved_ + "/../policy.json"));
  const Daemon daemon(stores_, access.DaemonFlags());
  Client admin(daemon.address(), access.OptionsOf("admin"));
  Client ci(daemon.address(), access.OptionsOf("ci"));
  Must(admin.Confirm("k"));
  const Proto retry(
      "key: 'k' message: 'kept' request_id: 'kept' labels { key: 'board' value: 'a' }",
      " labels { key: 'release' value: '1.0' }");
  EXPECT_EQ(Must(ci.Sign(retry)).signature(), ReadFile(saved_ + "/kept.sig"));

  Strings states;
  const auto listed = Must(admin.ListApprovals(Proto("include_closed: true")));
  for (const auto& request : listed.approvals()) {
    states.push_back(v1::ApprovalState_Name(request.state()));
  }
  EXPECT_EQ(states,
            (Strings{"APPROVAL_STATE_USED", "APPROVAL_STATE_DENIED", "APPROVAL_STATE_USED"}));
  // This would need approval, had the one that is on record not counted.
  EXPECT_TRUE(Ok(admin.UpdateKey(Proto("key: 'guarded' settings { auto_promote: true }"))));
}

TEST_P(SchemaFive, ItsSiteFileAndPackagesStillServe) {
  const auto receive = [&](const char* package, const Strings& more = {}) {
    return stores_.Run("receive", Join({"--in", saved_ + package, "--yes"}, more));
  };
  Replica& replica = Upgrade();
  EXPECT_TRUE(Mentions(receive("/received.package").out, "Nothing is new"));
  EXPECT_TRUE(Mentions(receive("/waiting.package").out, "has leaves 1 to 8 left"));
  EXPECT_EQ(Must(replica.Sign("waiting", "m")).leaf(), 1);

  const FreshStores giver;
  Must(StartOn(giver).CreateAndWait("later", kLms32, Proto("exportable: true")));
  MustRun(giver.Command("hand-over", {"--key=later", "--leaves=3", "--to", saved_ + "/site.pub",
                                      "-o", folder_ / "package", "--yes"}));
  MustRun(stores_.Command("receive", {"--in", folder_ / "package", "--yes"}));
  EXPECT_EQ(Must(replica.Sign("later", "m")).remaining(), 2);
}

TEST_P(SchemaFive, BackupRestoresUnderARunningDaemonButNotHalfway) {
  Replica& replica = Upgrade();
  ASSERT_EQ(SignNew(replica, 2), Range(3, 2));
  RestoreDatabase();
  EXPECT_EQ(SignNew(replica, 2), Range(5, 2));
  replica.Kill();
  RestoreDatabase();
  Sql(stores_.database, "ALTER TABLE key_version DROP CONSTRAINT key_version_name_fkey");
  EXPECT_TRUE(Mentions(RefusalToServe(stores_), "still being restored"));
}

TEST_P(SchemaOne, StoresGoOnFromTheRightLeaf) {
  Replica& replica = Upgrade();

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
  Must(Insist([&] { return replica.Confirm("k"); }));
  EXPECT_EQ(SignNew(replica, 1), Range(36, 1));
}

TEST_P(SchemaOne, BackupRestoresUnderARunningDaemonOntoALaterWitness) {
  Replica& first = Upgrade();
  ASSERT_EQ(SignNew(first, 2), Range(36, 2));
  first.Stop();
  stores_.witness = NewWitnessPlace();
  MustRun(stores_.Command("reseed", {"--yes"}));
  Replica& replica = Upgrade();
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

// How those of schema 1 were made. It writes under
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
