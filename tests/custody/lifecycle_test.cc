// A key from its import to its successor, and the operator's commands on the way.

#include <atomic>

#include "tests/custody/custody_fixture.h"

namespace leafkeep::harness {
namespace {

using Lifecycle = CustodyTest;

TEST_F(Lifecycle, KeyGivesExactlyItsCapacityAndOutlivesIt) {
  Replica& replica = StartWithKey(kLms1024);
  std::string last;
  for (uint64_t leaf = 0; leaf < 1024; ++leaf) {
    const v1::SignResponse reply = Must(replica.Sign("k", absl::StrCat(leaf)));
    ASSERT_EQ(reply.leaf(), leaf);
    ASSERT_EQ(reply.remaining(), 1023 - leaf);
    last = reply.signature();
  }
  replica.Relaunch();
  EXPECT_TRUE(Refused(Reason::kKeyExhausted, TrySign(replica)));
  EXPECT_EQ(Must(replica.ListKeys({})).keys(0).versions(0).next_leaf(), 1024);
  v1::VerifyRequest request = Proto("key: 'k' message: '1023'");
  request.set_signature(last);
  EXPECT_TRUE(Must(replica.Verify(request)).valid());
}

TEST_F(Lifecycle, TwoReplicasSignOnBothSidesOfEachBorder) {
  Replica& left = Start();
  Replica& right = Start();
  for (const std::string_view algorithm : {kHss, kXmssMt}) {
    const std::string key = algorithm == kHss ? "hss" : "xmssmt";
    const uint64_t capacity = Must(left.CreateAndWait(key, algorithm)).capacity();
    for (uint64_t border = 32; border <= capacity; border *= 32) {
      Must(left.AdvanceKeyVersion(Proto("key: '", key, "' next_leaf: ", border - 2)));
      for (uint64_t leaf = border - 2; leaf < std::min(border + 2, capacity); ++leaf) {
        const v1::SignResponse reply =
            Must((leaf % 2 ? left : right).Sign(key, "m", absl::StrCat(leaf)));
        EXPECT_EQ(reply.leaf(), leaf);
        EXPECT_EQ(Must((leaf % 2 ? right : left).Sign(key, "m", absl::StrCat(leaf))).signature(),
                  reply.signature());
      }
    }
    EXPECT_TRUE(Refused(Reason::kKeyExhausted, right.Sign(key, "beyond")));
  }
}

TEST_F(Lifecycle, IndexAtOrBeyondTheCapacityNeverWraps) {
  Replica& replica = Start();
  char fill = 'a';
  for (const uint64_t next_leaf :
       {uint64_t{32}, uint64_t{1} << 32, uint64_t{1} << 63, UINT64_MAX}) {
    const std::string key(1, fill);
    const auto imported = Import(replica, key, kLms32, next_leaf, fill++);
    EXPECT_TRUE(imported.ok() ? Refused(Reason::kKeyExhausted, replica.Sign(key, "m"))
                              : Refused(Reason::kBadRequest, imported));
  }
  Must(replica.CreateAndWait("k", kLms32));
  ASSERT_EQ(SignNew(replica, 2), Range(0, 2));
  for (const uint64_t next_leaf : {uint64_t{1}, uint64_t{33}, uint64_t{1} << 63, UINT64_MAX}) {
    EXPECT_TRUE(Refused(Reason::kBadRequest,
                        replica.AdvanceKeyVersion(Proto("key: 'k' next_leaf: ", next_leaf))));
  }
  EXPECT_EQ(SignNew(replica, 1), Range(2, 1));
}

TEST_F(Lifecycle, EachWayToSignTakesItsOwnLeaf) {
  Replica& replica = StartWithKey(kLms32);
  v1::SignStreamRequest::Header header = Proto("key: 'k' request_id: 'stream'");
  header.set_sha256(AsText(*FromHex(MustRun({"sha256sum"}, {"streamed"}).substr(0, 64))));

  ASSERT_TRUE(Ok(replica.Sign("k", "single")));
  EXPECT_TRUE(Refused(Reason::kChecksumMismatch, replica.SignStream(header, {"something else"})));
  Must(replica.BatchSign(Proto("key: 'k' items { message: 'a' } items { message: 'b' }")));
  EXPECT_EQ(Must(replica.SignStream(header, {"stre", "amed"})).leaf(), 1);
  EXPECT_EQ(oracle_.tally().distinct, 4);
  EXPECT_EQ(Audit(replica).signed_leaves(), 4);
}

TEST_P(EitherWitness, SecretIsHeldOnceWhateverItsNameOrAlgorithm) {
  Replica& replica = Start();
  const std::string empty = Dump(stores_.database);
  ASSERT_TRUE(Ok(Import(replica, "k", kLms32)));
  ASSERT_EQ(SignNew(replica, 2), Range(0, 2));
  EXPECT_TRUE(Refused(Reason::kSecretAlreadyHeld, Import(replica, "again", kLms32)));
  EXPECT_TRUE(Refused(Reason::kSecretAlreadyHeld, Import(replica, "again", kLms1024)));
  const std::string holding = Dump(stores_.database);

  // With a database that has forgotten the key, it falls to the witness.
  Restore(stores_.database, empty);
  EXPECT_FALSE(Import(replica, "taller", kLms1024).ok());
  EXPECT_FALSE(replica.Sign("taller", "m").ok());

  Restore(stores_.database, holding);
  Must(replica.DisableKeyVersion(Proto("key: 'k'")));
  Must(replica.DestroyKeyVersion(Proto("key: 'k'")));
  EXPECT_TRUE(Refused(Reason::kSecretAlreadyHeld, Import(replica, "again", kLms32)));
  Restore(stores_.database, empty);
  EXPECT_TRUE(Refused(Reason::kSecretAlreadyHeld, Import(replica, "k", kLms32)));
}

TEST_F(Lifecycle, RotationUnderLoadMovesOnlyTheRequestsThatNameNoVersion) {
  Replica& left = StartWithKey(kHss);
  Replica& right = Start();
  v1::VerifyRequest old = Proto("key: 'k' message: 'old'");
  old.set_signature(Must(left.Sign("k", "old")).signature());
  std::atomic<int> on_second = 0;
  Load floating({&left, &right}, {.threads = 2, .inspect = [&](const v1::SignResponse& reply) {
                                    on_second += reply.version() == 2;
                                  }});
  Load pinned({&left, &right}, {.version = 1, .threads = 2, .inspect = [](const auto& reply) {
                                  EXPECT_EQ(reply.version(), 1);
                                }});
  Must(left.CreateKeyVersion(Proto("key: 'k'")));
  ASSERT_TRUE(Ok(left.WaitForKey("k", 2)));
  ASSERT_TRUE(floating.WaitForMore(10));
  EXPECT_EQ(on_second, 0);

  Must(left.PromoteKeyVersion(Proto("key: 'k'")));
  EXPECT_EQ(Must(TrySign(right)).version(), 2);
  EXPECT_TRUE(floating.WaitForMore(10) && pinned.WaitForMore(10));
  EXPECT_TRUE(Ok(floating.Finish()));
  EXPECT_TRUE(Ok(pinned.Finish()));
  EXPECT_GT(on_second, 0);
  EXPECT_EQ(Must(right.Verify(old)).version(), 1);
}

TEST_F(Lifecycle, SuccessorIsMadeOnceAndWaitsForAnOrder) {
  Replica& left = Start({kSweepOften});
  Replica& right = Start({kSweepOften});
  Must(left.CreateAndWait("k", kLms32, Proto("successor_at: 50")));
  ASSERT_EQ(SignNew(left, 15), Range(0, 15));
  right.Relaunch();  // So that a whole sweep has seen that count.
  EXPECT_EQ(Version(left, 2).state(), v1::KEY_STATE_UNSPECIFIED);

  ASSERT_EQ(SignNew(right, 1), Range(15, 1));
  ASSERT_TRUE(Ok(left.WaitForKey("k", 2)));
  ASSERT_EQ(SignNew(right, 16), Range(16, 16));
  right.Relaunch();
  EXPECT_TRUE(Refused(Reason::kKeyExhausted, TrySign(left)));
  EXPECT_EQ(Version(left, 3).state(), v1::KEY_STATE_UNSPECIFIED);

  Must(left.PromoteKeyVersion(Proto("key: 'k'")));
  EXPECT_EQ(Must(TrySign(right)).version(), 2);
}

TEST_F(Lifecycle, KeyThatOptedInMovesToItsSuccessorAndKeepsItsReserve) {
  Replica& replica = Start({kSweepOften});
  Must(replica.CreateAndWait("k", kLms32, Proto("successor_at: 25 reserve: 4 auto_promote: true")));
  ASSERT_EQ(SignNew(replica, 27), Range(0, 27));
  ASSERT_TRUE(Ok(replica.WaitForKey("k", 2)));
  replica.Relaunch();
  EXPECT_EQ(Must(TrySign(replica)).version(), 1);

  EXPECT_TRUE(WaitUntil([&] { return Version(replica, 2).primary(); }));
  EXPECT_EQ(Must(TrySign(replica)).version(), 2);
  EXPECT_EQ(Version(replica, 1).remaining(), 4);
}

TEST_F(Lifecycle, InterruptedRewrapGoesOnWhileSigningDoes) {
  Install();
  const TempDir folder;
  const std::string old_kek = stores_.keks[0];
  const std::string new_kek = WriteFile(folder / "kek", std::string(64, 'c'));
  Replica& before = StartWithKey(kHss);
  for (const char* key : {"a", "b", "c", "d"}) Must(before.CreateAndWait(key, kLms32));
  before.Stop();

  stores_.keks = {new_kek, old_kek};
  Replica& during = Start();
  Load load({&during}, {.threads = 1});
  Sql(stores_.database, R"(
      CREATE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        IF (SELECT count(*) FROM key_version WHERE kek_id = NEW.kek_id) = 2 THEN
          PERFORM pg_advisory_xact_lock(1);
        END IF;
        RETURN NEW;
      END $$;
      CREATE TRIGGER stall BEFORE UPDATE ON key_version FOR EACH ROW
          WHEN (OLD.kek_id <> NEW.kek_id) EXECUTE FUNCTION stall())");
  const auto keks_in_use = [&] {
    return SqlNumber(stores_.database, "SELECT count(DISTINCT kek_id) FROM key_version");
  };
  {
    SqlSession blocker(stores_.database);
    Must(blocker.Run("SELECT pg_advisory_lock(1)"));
    const Process rewrap(stores_.Command("rewrap"));
    ASSERT_TRUE(WaitUntil([&] {
      return !Must(blocker.Run("SELECT FROM pg_locks WHERE locktype = 'advisory' AND NOT granted"))
                  .empty();
    }));
  }
  EXPECT_EQ(keks_in_use(), 2);
  EXPECT_TRUE(load.WaitForMore(5));
  for (const std::string& one : {old_kek, new_kek}) {
    EXPECT_TRUE(Mentions(RefusalToServe({stores_.database, stores_.witness, {one}}), "WRONG_KEK"));
  }

  MustRun(stores_.Command("rewrap"));
  EXPECT_EQ(keks_in_use(), 1);
  EXPECT_TRUE(load.WaitForMore(5));
  EXPECT_TRUE(Ok(load.Finish()));
  stores_.keks = {new_kek};
  Replica& after = Start();
  for (const char* key : {"a", "b", "c", "d", "k"}) EXPECT_TRUE(Ok(after.Sign(key, "m")));
  ExpectSoundLedger(after);
}

TEST_F(Lifecycle, PruneFoldsOldRowsAndForgetsTheirRequestIds) {
  Replica& replica = StartWithKey(kHss);
  Must(replica.CreateAndWait("few", "PRUNE-HORST-S"));
  ASSERT_TRUE(Ok(replica.Sign("few", "m")));
  ASSERT_TRUE(Ok(replica.Sign("k", "old", "old")));
  ASSERT_EQ(SignNew(replica, 69), Range(1, 69));

  MustRun(stores_.Command("prune", {"--keep-days=1", "--yes"}));
  EXPECT_EQ(Audit(replica).entries(), 70);
  MustRun(stores_.Command("prune", {"--keep-days=0", "--yes"}));
  EXPECT_EQ(Audit(replica).entries(), 1);
  EXPECT_EQ(Audit(replica).pruned_leaves(), 70);
  EXPECT_EQ(SqlNumber(stores_.database, "SELECT min(tree) FROM pin WHERE layer = 0"), 2);

  EXPECT_EQ(Must(replica.Sign("k", "old", "old")).leaf(), 70);
  EXPECT_TRUE(Must(replica.Sign("few", "m")).replayed());
  MustRun(stores_.Command("prune", {"--key=k", "--keep-days=0", "--yes"}));
  EXPECT_EQ(Audit(replica).pruned_leaves(), 71);
  ExpectSoundLedger(replica);
}

TEST_F(Lifecycle, PruneDoesNotHideAnEdit) {
  Replica& replica = StartWithKey(kLms32);
  ASSERT_EQ(SignNew(replica, 5), Range(0, 5));
  Sql(stores_.database, "UPDATE ledger SET caller = 'somebody' WHERE leaf = 2");
  EXPECT_EQ(stores_.Run("prune", {"--keep-days=0", "--yes"}).exit_code, 2);
  EXPECT_GT(Audit(replica).problems_size(), 0);
}

}  // namespace
}  // namespace leafkeep::harness
