// A store that is slow or failing wastes few leaves, and is the one that gets the blame.

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <future>

#include "tests/custody/custody_fixture.h"
#include "tests/harness/gates.h"
#include "tests/harness/proxy.h"

namespace leafkeep::harness {
namespace {

v1::BatchSignRequest EightIds() {
  v1::BatchSignRequest request = Proto("key: 'k'");
  for (int i = 0; i < 8; ++i) *request.add_items() = Proto("message: 'm' request_id: '", i, "'");
  return request;
}

TEST_P(EitherWitness, FullDiskCostsABatchAndAFewProbesAndSigningResumes) {
  Replica& replica = StartWithKey(kLms1024);  // Batches of 4.
  Gates gates(stores_.database);
  gates.FailSignedRows(true);
  for (int i = 0; i < 12; ++i) {
    EXPECT_TRUE(Refused(Reason::kDatabaseUnavailable, replica.BatchSign(EightIds())));
  }
  EXPECT_TRUE(replica.WaitForLog("Leaves were wasted, so this key waits"));
  gates.FailSignedRows(false);
  const Leaves next = SignNew(replica, 1);
  ASSERT_EQ(next.size(), 1);
  EXPECT_LE(next[0], 4 + 11);
  EXPECT_EQ(replica.Metric("leafkeep_leaves_wasted_total"), next[0]);
  EXPECT_EQ(replica.Metric("leafkeep_rollbacks_seen_total"), 0);
  EXPECT_TRUE(Ok(replica.BatchSign(EightIds())));
  ExpectSoundLedger(replica);
}

TEST_F(CustodyTest, WitnessSlowerThanTheDatabaseWaitsIsNamedAndCostsABatchAndAFewProbes) {
  Install("", Postgres::Shared(Postgres::kWitness).NewDatabase());
  Replica& replica = StartWithKey(kLms1024, {"--stall-timeout=1"});
  Sql(stores_.witness, R"(
      CREATE FUNCTION slow() RETURNS trigger LANGUAGE plpgsql AS
          'BEGIN PERFORM pg_sleep(1.3); RETURN NULL; END';
      CREATE CONSTRAINT TRIGGER slow AFTER UPDATE ON mark INITIALLY DEFERRED
          FOR EACH ROW EXECUTE FUNCTION slow())");
  for (int i = 0; i < 4; ++i) {
    EXPECT_TRUE(Refused(Reason::kWitnessUnavailable, replica.BatchSign(EightIds())));
  }
  EXPECT_TRUE(Refused(Reason::kWitnessUnavailable, replica.EnableKeyVersion(Proto("key: 'k'"))));
  EXPECT_TRUE(Mentions(replica.Log(), "the witness took"));
  Sql(stores_.witness, "DROP TRIGGER slow ON mark");
  EXPECT_LE(SignNew(replica, 1).at(0), 4 + 3);
  ExpectSoundLedger(replica);
}

TEST_F(CustodyTest, SilentFirstHostOfTheWitnessCostsNoLeaf) {
  const Postgres& witness = NewServer(Postgres::kWitness);
  Install("", witness.Uri());
  Proxy first(witness.socket_folder());
  stores_.witness = SocketUri(first.address() + "," + witness.socket_folder());
  Replica& replica = StartWithKey(kLms32, {"--stall-timeout=1"});
  ASSERT_EQ(SignNew(replica, 1), Range(0, 1));
  first.Hold();
  first.Cut();
  EXPECT_EQ(Must(TrySign(replica)).leaf(), 1);
}

TEST_F(CustodyTest, MarkFileThatStaysLockedForLongCostsNoLeaf) {
  Replica& replica = StartWithKey(kLms32, {"--stall-timeout=1"});
  const int file = open(MarkFile().c_str(), O_RDONLY | O_CLOEXEC);
  ASSERT_EQ(flock(file, LOCK_EX), 0);
  auto call = std::async(std::launch::async, [&] { return SignNew(replica, 1); });
  const std::string waiting =
      "SELECT FROM pg_stat_activity WHERE datname = current_database()"
      " AND state = 'idle in transaction'";
  // Until the database has given up on the daemon.
  EXPECT_TRUE(WaitUntil([&] { return !Sql(stores_.database, waiting).empty(); }));
  EXPECT_TRUE(WaitUntil([&] { return Sql(stores_.database, waiting).empty(); }));
  close(file);
  EXPECT_EQ(call.get(), Range(0, 1));
}

TEST_P(EitherWitness, FewTimeStreamWithAHalfWrongDigestDoesNotBlockTheTrueMessage) {
  Replica& replica = StartWithKey("PRUNE-HORST-S");
  v1::SignStreamRequest::Header header = Proto("key: 'k'");
  header.set_sha256(AsText(*FromHex(MustRun({"sha256sum"}, {"true"}).substr(0, 64))));
  header.mutable_sha256()->back() ^= 1;
  EXPECT_TRUE(Refused(Reason::kChecksumMismatch, replica.SignStream(header, {"true"})));
  header.mutable_sha256()->back() ^= 1;
  EXPECT_TRUE(Ok(replica.SignStream(header, {"true"})));
  EXPECT_TRUE(Must(replica.Sign("k", "true")).replayed());
}

}  // namespace
}  // namespace leafkeep::harness
