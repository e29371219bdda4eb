// Daemons and servers die, or are replaced, under load.

#include <random>

#include "tests/custody/custody_fixture.h"

namespace leafkeep::harness {
namespace {

TEST_P(EitherWitness, KeyDrainsThroughTwoDaemonsWhileTheyAndPostgresAreKilled) {
  Postgres& database = NewServer();
  Postgres* witness = GetParam() == WitnessKind::kFile ? nullptr : &NewServer(Postgres::kWitness);
  Install(database.Uri(), witness ? witness->Uri() : "");
  Replica& left = StartWithKey(kXmss1024, {kSweepOften});
  Replica& right = Start({kSweepOften});
  std::atomic<bool> saw_last_leaf = false;
  const auto inspect = [&](const v1::SignResponse& reply) {
    if (reply.leaf() == 1023) saw_last_leaf = true;
  };
  Load load({&left, &right}, {.threads = 8, .allowance = 0, .inspect = inspect});

  constexpr int kKills = 8;
  std::mt19937 random(1);
  for (int kill = 0; kill < kKills; ++kill) {
    load.Allow(100 * (kill + 1));
    ASSERT_TRUE(load.WaitFor(100 * kill + 10 + random() % 40)) << load.Finish();
    if (kill % 2 == 0) {
      (kill % 4 == 0 ? left : right).Relaunch();
    } else {
      Postgres& server = witness && kill % 4 == 3 ? *witness : database;
      server.Kill();
      server.Start();
    }
  }
  load.Allow(UINT64_MAX);
  EXPECT_FALSE(load.WaitFor(1025));
  EXPECT_TRUE(Ok(load.Finish()));

  EXPECT_TRUE(saw_last_leaf);
  EXPECT_EQ(oracle_.tally().distinct + Version(left).skipped(), 1024);
  EXPECT_LE(Version(left).skipped(), 4 * 2 * kKills);  // A batch of 4 for each daemon and kill.
  for (Replica* replica : {&left, &right}) {
    EXPECT_TRUE(Refused(Reason::kKeyExhausted, Insist([&] { return TrySign(*replica); })));
    EXPECT_TRUE(WaitUntil([&] { return replica->Metric("leafkeep_signatures_remaining") == 0; }));
  }
  ExpectSoundLedger(left);
}

TEST_F(CustodyTest, RollingRestartsGiveEachRequestIdOneSignatureAndOneLeaf) {
  Replica& left = StartWithKey(kHss);
  Replica& right = Start();
  Load load({&left, &right}, {.threads = 8, .allowance = 0});
  for (int round = 0; round < 4; ++round) {
    load.Allow(200 * (round + 1));
    ASSERT_TRUE(load.WaitFor(200 * round + 20));
    Replica& replica = round % 2 ? left : right;
    EXPECT_EQ(replica.Stop(), 0);
    replica.Relaunch();
  }
  ASSERT_TRUE(load.WaitFor(800));
  EXPECT_TRUE(Ok(load.Finish()));
  EXPECT_EQ(oracle_.tally().distinct, 800);
  EXPECT_EQ(Version(left).next_leaf(), 800);
}

TEST_F(CustodyTest, HalfMadeKeyIsNeverUsableAndItsGenerationStartsAgain) {
  Replica& replica = Start({kImpatient, kSweepOften});
  Must(replica.CreateKey(Proto("key: 'k' algorithm: 'LMS-SHA256_M32_H15_W2'")));
  EXPECT_TRUE(Refused(Reason::kKeyNotReady, TrySign(replica)));
  replica.Kill();
  ASSERT_EQ(SqlNumber(stores_.database, "SELECT state FROM key_version"), 0);
  const std::string pending = Dump(stores_.database);

  replica.Relaunch();
  ASSERT_TRUE(Ok(replica.WaitForKey("k")));
  EXPECT_EQ(SignNew(replica, 5), Range(0, 5));

  // A backup from the time of its generation must not start the key afresh.
  Restore(stores_.database, pending);
  ASSERT_TRUE(Ok(replica.WaitForKey("k")));
  EXPECT_EQ(SignNew(replica, 5), Range(5, 5));
  ExpectSoundLedger(replica, {"leaves 0 to 4"});
}

}  // namespace
}  // namespace leafkeep::harness
