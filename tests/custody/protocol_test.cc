// A batch is cut short, delayed or raced at each of its steps.

#include <csignal>
#include <future>

#include "tests/custody/custody_fixture.h"
#include "tests/harness/proxy.h"

namespace leafkeep::harness {
namespace {

// What a daemon sends at each step of a batch.
const Strings kLock = {"begin_batch"};
const Strings kGrant = {"grant_leaves", "COMMIT"};
const Strings kCommit = {"record_batch", "COMMIT"};

// One daemon reaches both stores through proxies, and the other directly.
class Interrupted : public CustodyTest {
 protected:
  WitnessKind witness_kind() const override { return WitnessKind::kPostgres; }

  void StartBoth(const Strings& flags = {}) {
    direct_ = &StartWithKey(kLms32);
    proxied_ = &StartOn(
        {Through(database_, stores_.database), Through(witness_, stores_.witness), stores_.keks},
        flags);
    ASSERT_EQ(SignNew(*proxied_, 1), Range(0, 1));
  }

  // Pauses the proxied daemon in the middle of a batch until the other has signed, which takes the
  // server to end its session. Returns the leaves of the other, then that of the paused request.
  Leaves PauseAt(Proxy& proxy, Proxy::Action action, const Strings& step) {
    StartBoth({kImpatient});
    proxy.Trap(action, step);
    auto call = std::async(std::launch::async, [&] { return proxied_->Sign("k", "slow", "slow"); });
    EXPECT_TRUE(proxy.WaitForTrap());
    proxied_->Signal(SIGSTOP);
    Leaves leaves = SignNew(*direct_, 2);
    proxy.Release();
    proxied_->Signal(SIGCONT);

    const absl::StatusOr<v1::SignResponse> late = call.get();
    const v1::SignResponse retried = Must(direct_->Sign("k", "slow", "slow"));
    EXPECT_TRUE(late.ok() ? late->signature() == retried.signature()
                          : absl::IsUnavailable(late.status()))
        << late.status();
    leaves.push_back(retried.leaf());
    ExpectSoundLedger(*direct_);
    return leaves;
  }

  Proxy database_{Postgres::Shared().socket_folder()};
  Proxy witness_{Postgres::Shared(Postgres::kWitness).socket_folder()};
  Replica* direct_ = nullptr;
  Replica* proxied_ = nullptr;

 private:
  // The last of a URI's values holds.
  static std::string Through(const Proxy& proxy, const std::string& uri) {
    return absl::StrCat(uri, "&host=", proxy.address());
  }
};

TEST_F(Interrupted, LostReplyOfTheWitnessSkipsTheBatch) {
  StartBoth();
  witness_.Trap(Proxy::kDropReply, kGrant);
  EXPECT_TRUE(Refused(Reason::kWitnessUnavailable, proxied_->Sign("k", "m", "id")));
  const v1::SignResponse retried = Must(direct_->Sign("k", "m", "id"));
  EXPECT_EQ(retried.leaf(), 2);
  EXPECT_FALSE(retried.replayed());
  ExpectSoundLedger(*direct_);
}

TEST_F(Interrupted, LostCommitSkipsTheBatch) {
  StartBoth();
  database_.Trap(Proxy::kDropRequest, kCommit);
  EXPECT_TRUE(Refused(Reason::kDatabaseUnavailable, proxied_->Sign("k", "m", "id")));
  EXPECT_EQ(SignNew(*proxied_, 1), Range(2, 1));  // It has forgotten its grant.
  ExpectSoundLedger(*direct_);
}

TEST_F(Interrupted, LostReplyToTheCommitIsReplayed) {
  StartBoth();
  database_.Trap(Proxy::kDropReply, kCommit);
  EXPECT_TRUE(Refused(Reason::kDatabaseUnavailable, proxied_->Sign("k", "m", "id")));
  const v1::SignResponse retried = Must(direct_->Sign("k", "m", "id"));
  EXPECT_EQ(retried.leaf(), 1);
  EXPECT_TRUE(retried.replayed());
}

TEST_F(Interrupted, RowFromAnAbandonedCopyKeepsItsLeaf) {
  StartBoth();
  const std::string before = Dump(stores_.database);
  database_.Trap(Proxy::kDropReply, kCommit);
  ASSERT_FALSE(proxied_->Sign("k", "m", "id").ok());
  proxied_->Kill();
  ASSERT_TRUE(WaitUntil([&] { return Audit(*direct_).signed_leaves() == 2; }));
  const std::string abandoned = Dump(stores_.database);

  Restore(stores_.database, before);
  EXPECT_EQ(SignNew(*direct_, 1), Range(2, 1));
  Restore(stores_.database, abandoned);
  const v1::SignResponse retried = Must(direct_->Sign("k", "m", "id"));
  EXPECT_EQ(retried.leaf(), 1);
  EXPECT_TRUE(retried.replayed());
}

TEST_F(Interrupted, DaemonPausedWithTheLockLosesIt) {
  EXPECT_EQ(PauseAt(database_, Proxy::kHoldReply, kLock), Leaves({1, 2, 3}));
}

TEST_F(Interrupted, GrantThatArrivesLateIsRefused) {
  EXPECT_EQ(PauseAt(witness_, Proxy::kHoldRequest, kGrant), Leaves({1, 2, 3}));
}

TEST_F(Interrupted, DaemonPausedAfterItsGrantWastesIt) {
  EXPECT_EQ(PauseAt(witness_, Proxy::kHoldReply, kGrant), Leaves({2, 3, 4}));
}

TEST_F(Interrupted, CommitThatArrivesLateIsRefused) {
  EXPECT_EQ(PauseAt(database_, Proxy::kHoldRequest, kCommit), Leaves({2, 3, 4}));
}

// The server has run the insert, and is not idle: only the limit on the transaction frees the key.
TEST_F(Interrupted, DaemonPausedAfterItsInsertLosesIt) {
  EXPECT_EQ(PauseAt(database_, Proxy::kHoldRest, kCommit), Leaves({2, 3, 4}));
}

TEST_F(Interrupted, DaemonPausedAfterItsCommitSignsItsOwnRow) {
  EXPECT_EQ(PauseAt(database_, Proxy::kHoldReply, kCommit), Leaves({2, 3, 1}));
}

v1::BatchSignRequest BatchOf(const Strings& messages) {
  v1::BatchSignRequest request = Proto("key: 'k'");
  for (const std::string& message : messages) {
    *request.add_items() = Proto("message: '", message, "' request_id: '", message, "'");
  }
  return request;
}

TEST_F(CustodyTest, CommitsThatKeepFailingLoseOneBatchInAll) {
  Replica& replica = StartWithKey(kHss);  // Its batches may hold 128 requests.
  ASSERT_EQ(SignNew(replica, 1), Range(0, 1));
  Sql(stores_.database, R"(
      CREATE FUNCTION fail() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE ''no''; END';
      CREATE CONSTRAINT TRIGGER fail AFTER INSERT ON ledger INITIALLY DEFERRED
          FOR EACH ROW EXECUTE FUNCTION fail())");
  for (int i = 0; i < 70; ++i) {  // Enough to drain a key of 1,024 leaves, if each were lost.
    Strings messages(16);
    std::ranges::generate(messages, FreshMessage);
    replica.BatchSign(BatchOf(messages)).IgnoreError();
  }
  EXPECT_EQ(oracle_.tally().signatures, 1);

  Sql(stores_.database, "DROP TRIGGER fail ON ledger");
  EXPECT_EQ(SignNew(replica, 1), Range(17, 1));
  ExpectSoundLedger(replica);
}

TEST_P(EitherWitness, OneIdSentToTwoDaemonsAtOnceGetsOneLeaf) {
  Replica& left = StartWithKey(kLms1024);
  Replica& right = Start();
  for (int i = 0; i < 200; ++i) {
    const std::string id = FreshMessage();
    auto call = std::async(std::launch::async, [&] { return left.Sign("k", id, id); });
    const auto on_right = right.Sign("k", i % 2 ? id : "other " + id, id);
    const auto on_left = call.get();
    if (i % 2) {
      ASSERT_EQ(Must(on_left).signature(), Must(on_right).signature());
      ASSERT_NE(on_left->replayed(), on_right->replayed());
    } else {
      ASSERT_TRUE(Refused(Reason::kRequestIdReused, on_left.ok() ? on_right : on_left));
    }
  }
  EXPECT_EQ(oracle_.tally().distinct, 200);
  EXPECT_EQ(Version(left).next_leaf(), 200);
}

TEST_P(EitherWitness, BatchAtTheEndSignsWhatFitsAndStillReplays) {
  Replica& replica = StartWithKey(kLms1024);
  const std::string first = Must(replica.Sign("k", "old", "old")).signature();
  Must(replica.AdvanceKeyVersion(Proto("key: 'k' next_leaf: 1021")));

  const auto reply = Must(replica.BatchSign(BatchOf({"a", "b", "c", "d", "e", "old"})));
  for (int i = 0; i < 3; ++i) EXPECT_EQ(reply.results(i).response().leaf(), 1021 + i);
  for (int i = 3; i < 5; ++i) EXPECT_EQ(reply.results(i).error().reason(), "KEY_EXHAUSTED");
  EXPECT_EQ(reply.results(5).response().signature(), first);
  ExpectSoundLedger(replica);
}

}  // namespace
}  // namespace leafkeep::harness
