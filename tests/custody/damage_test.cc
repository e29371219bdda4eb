// Someone who lacks the KEK, or a failing disk, changes what the database holds.

#include "tests/custody/custody_fixture.h"

namespace leafkeep::harness {
namespace {

class Edited : public CustodyTest {
 protected:
  void Edit(const std::string& sql) {
    ASSERT_FALSE(Sql(stores_.database, sql + " RETURNING 1").empty()) << sql;
  }
  // A second call undoes it.
  void FlipBit(std::string_view table, std::string_view column, std::string_view rows = "true") {
    Edit(absl::StrCat("UPDATE ", table, " SET ", column, " = set_bit(", column,
                      ", 100, 1 - get_bit(", column, ", 100)) WHERE ", rows));
  }
};

TEST_F(Edited, LedgerRowIsNotReplayedForAnotherMessage) {
  Replica& replica = StartWithKey(kLms32);
  ASSERT_TRUE(Ok(replica.Sign("k", "meant", "id")));
  Edit("UPDATE ledger SET digest = sha256('forged')");
  EXPECT_TRUE(Refused(Reason::kStateCorrupt, replica.Sign("k", "forged", "id")));
  EXPECT_GE(replica.Metric("leafkeep_state_corruptions_total"), 1);
  EXPECT_EQ(SignNew(replica, 1), Range(1, 1));
}

TEST_F(Edited, LedgerRowMovedToAnotherLeafOrKeyIsNotReplayed) {
  Replica& replica = StartWithKey(kLms32);
  Must(replica.CreateAndWait("other", kLms32));
  ASSERT_EQ(SignNew(replica, 2), Range(0, 2));
  ASSERT_TRUE(Ok(replica.Sign("k", "moved", "moved")));
  ASSERT_TRUE(Ok(replica.Sign("other", "foreign", "foreign")));

  Edit("DELETE FROM ledger WHERE leaf < 2 AND digest <> sha256('foreign')");
  Edit("UPDATE ledger SET leaf = 1 WHERE leaf = 2");
  Edit("UPDATE ledger SET key = (SELECT id FROM key_version WHERE name = 'k')");
  EXPECT_TRUE(Refused(Reason::kStateCorrupt, replica.Sign("k", "moved", "moved")));
  EXPECT_TRUE(Refused(Reason::kStateCorrupt, replica.Sign("k", "foreign", "foreign")));
}

TEST_F(Edited, CounterThatWasWoundBackSkipsAhead) {
  Replica& replica = StartWithKey(kLms32);
  ASSERT_EQ(SignNew(replica, 5), Range(0, 5));
  Edit("UPDATE key_version SET next_leaf = 0");
  EXPECT_TRUE(Refused(Reason::kStateCorrupt, TrySign(replica)));  // The rows are in the way.
  Edit("DELETE FROM ledger");
  EXPECT_EQ(SignNew(replica, 27), Range(5, 27));
  EXPECT_TRUE(Refused(Reason::kKeyExhausted, TrySign(replica)));
}

TEST_F(Edited, LimitAboveTheCapacityIsNotReseeded) {
  Replica& replica = StartWithKey(kLms32);
  Must(replica.AdvanceKeyVersion(Proto("key: 'k' next_leaf: 32")));
  Edit("UPDATE key_version SET leaf_limit = 1000");
  EraseMarks(stores_.witness);
  EXPECT_TRUE(Mentions(stores_.Run("reseed", {"--yes"}).err, "STATE_CORRUPT"));
  EXPECT_TRUE(Refused(Reason::kStateCorrupt, TrySign(replica)));
}

TEST_P(EitherWitness, DamagedStateReachesNoMarkErasesNothingAndABackupMendsIt) {
  Replica& replica = StartWithKey(kLms32, {kSweepOften});
  const std::string dump = Dump(stores_.database);
  const std::string secret = "SELECT wrapped_secret FROM key_version";
  const Table wrapped = Sql(stores_.database, secret);
  uint64_t next_leaf = 0;
  for (const std::string edit : {"state = 3", "state = 0", "state = 2", "leaf_limit = 0",
                                 "leaf_limit = 96", "next_leaf = next_leaf + 16"}) {
    SCOPED_TRACE(edit);
    Sql(stores_.database, "UPDATE key_version SET " + edit);
    for (int start = 0; start < 2;
         ++start, replica.Relaunch()) {  // With the key in memory, and not.
      EXPECT_TRUE(Refused(Reason::kStateCorrupt, TrySign(replica)));
      EXPECT_TRUE(Refused(Reason::kStateCorrupt, replica.DestroyKeyVersion(Proto("key: 'k'"))));
      EXPECT_TRUE(Mentions(Version(replica).failure(), "STATE_CORRUPT"));
      EXPECT_GE(replica.Metric("leafkeep_state_corruptions_total"), 1);
    }
    ASSERT_EQ(Sql(stores_.database, secret), wrapped);
    Restore(stores_.database, dump);
    const v1::SignResponse reply = Must(Insist([&] { return TrySign(replica); }));
    EXPECT_EQ(reply.leaf(), next_leaf++);
    EXPECT_EQ(reply.remaining(), 32 - next_leaf);
  }
}

TEST_F(Edited, RowWhoseTagWasErasedCannotLowerTheLimit) {
  Replica& replica = StartWithKey(kLms32);
  const std::string dump = Dump(stores_.database);
  Edit("UPDATE key_version SET leaf_limit = 1, state_tag = NULL");
  EXPECT_TRUE(Refused(Reason::kStateCorrupt, TrySign(replica)));
  Restore(stores_.database, dump);
  EXPECT_EQ(Must(TrySign(replica)).remaining(), 31);
}

TEST_F(Edited, AuditFindsEachChangedColumnAndEachMissingRow) {
  Replica& replica = StartWithKey(kLms32);
  ASSERT_EQ(SignNew(replica, 5), Range(0, 5));
  Sql(stores_.database, "CREATE TABLE intact AS TABLE ledger");
  for (const std::string edit : {
           "UPDATE ledger SET span = 2 WHERE leaf = 2",
           "UPDATE ledger SET kind = 2 WHERE leaf = 2",
           "UPDATE ledger SET kind = 9 WHERE leaf = 2",
           "UPDATE ledger SET digest = sha256('') WHERE leaf = 2",
           "UPDATE ledger SET retry_key = NULL WHERE leaf = 2",
           "UPDATE ledger SET caller = 'somebody' WHERE leaf = 2",
           "UPDATE ledger SET at = at - interval '1 microsecond' WHERE leaf = 2",
           "UPDATE ledger SET at = 'infinity' WHERE leaf = 2",
           "UPDATE ledger SET tag = '' WHERE leaf = 2",
           "UPDATE ledger SET leaf = 20 WHERE leaf = 4",
           "DELETE FROM ledger WHERE leaf = 0",
           "DELETE FROM ledger WHERE leaf = 2",
           "DELETE FROM ledger WHERE leaf = 4",
           "DELETE FROM ledger",
       }) {
    ExpectSoundLedger(replica);
    Edit(edit);
    EXPECT_GT(Audit(replica).problems_size(), 0) << edit;
    Sql(stores_.database, "DELETE FROM ledger; INSERT INTO ledger TABLE intact");
  }

  Edit("DELETE FROM ledger WHERE leaf IN (0, 1)");
  Edit("UPDATE ledger SET span = 2 WHERE leaf = 2");
  const v1::CheckLedgerResponse check = Must(replica.CheckLedger(Proto("key: 'k'")));
  Strings found;
  for (const v1::Finding& it : check.findings()) {
    EXPECT_EQ(it.text(), check.problems(static_cast<int>(found.size())));
    found.push_back(absl::StrCat(v1::FindingKind_Name(it.kind()), " ", it.key(), "/", it.version(),
                                 " ", it.first(), "+", it.count()));
  }
  EXPECT_EQ(found, (Strings{"FINDING_KIND_HOLE k/1 0+2", "FINDING_KIND_BAD_TAG k/1 2+2",
                            "FINDING_KIND_OVERLAP k/1 3+1"}));
}

TEST_F(Edited, KeyRowIsRefusedByNameAndSpendsNothing) {
  Replica& replica = StartWithKey(kLms32);
  for (const std::string_view column : {"wrapped_secret", "wrapped_tag_key", "public_key"}) {
    FlipBit("key_version", column);
    replica.Relaunch();
    EXPECT_TRUE(Refused(Reason::kStateCorrupt, TrySign(replica))) << column;
    FlipBit("key_version", column);
  }
  FlipBit("key_version", "fingerprint");
  replica.Relaunch();
  EXPECT_FALSE(TrySign(replica).ok());
  FlipBit("key_version", "fingerprint");
  replica.Relaunch();
  EXPECT_EQ(SignNew(replica, 1), Range(0, 1));
}

TEST_F(Edited, PublicKeyIsNotHandedOut) {
  Replica& replica = StartWithKey(kLms32);
  FlipBit("key_version", "public_key");
  replica.Relaunch();
  EXPECT_TRUE(Refused(Reason::kStateCorrupt, replica.GetPublicKey(Proto("key: 'k'"))));
}

TEST_F(Edited, StoredTreeIsRebuiltToTheSameSignature) {
  Replica& replica = StartWithKey(kHss);
  const std::string signature = Must(replica.Sign("k", "m", "id")).signature();
  const auto expect_rebuild = [&] {
    replica.Relaunch();
    EXPECT_EQ(Must(Insist([&] { return replica.Sign("k", "m", "id"); })).signature(), signature);
    EXPECT_TRUE(replica.WaitForLog("tree_rebuilt"));
    EXPECT_GE(replica.Metric("leafkeep_tree_rebuilds_total"), 1);
  };
  FlipBit("tree_part", "nodes", "layer = 2");
  expect_rebuild();
  FlipBit("tree_part", "nodes", "layer = 0 AND tree = 0");
  expect_rebuild();
  FlipBit("tree", "endorsement", "layer = 1 AND tree = 0");
  expect_rebuild();
  Edit("DELETE FROM tree");
  expect_rebuild();

  replica.Relaunch();  // The repairs were stored.
  ASSERT_TRUE(Ok(replica.Sign("k", "m", "id")));
  EXPECT_EQ(replica.Metric("leafkeep_tree_rebuilds_total"), 0);
}

// An upper leaf that signed a second root would show as other bytes in the same signature.
TEST_F(Edited, PinNeverGetsAnotherRootSigned) {
  Replica& replica = StartWithKey(kHss);
  const std::string signature = Must(replica.Sign("k", "m", "id")).signature();
  const auto replay = [&] {
    replica.Kill();
    Sql(stores_.database, "DELETE FROM tree WHERE layer = 0");
    replica.Relaunch();
    return Insist([&] { return replica.Sign("k", "m", "id"); });
  };
  FlipBit("pin", "root", "layer = 0 AND tree = 0");
  const auto with_edited_pin = replay();
  EXPECT_TRUE(with_edited_pin.ok() ? with_edited_pin->signature() == signature
                                   : ReasonOf(with_edited_pin.status()) == Reason::kStateCorrupt);
  EXPECT_GE(replica.Metric("leafkeep_state_corruptions_total"), 1);

  Edit("DELETE FROM pin");
  EXPECT_EQ(Must(replay()).signature(), signature);
}

}  // namespace
}  // namespace leafkeep::harness
