// A version signs only while one of its stores has stayed up.

#include <csignal>
#include <functional>
#include <future>
#include <span>

#include "absl/time/clock.h"
#include "tests/custody/custody_fixture.h"
#include "tests/harness/gates.h"

namespace leafkeep::harness {
namespace {

// Each store is on a server of its own, which the test may stop.
class OwnServers : public EitherWitness {
 protected:
  void SetUp() override {
    database_ = &NewServer();
    if (GetParam() == WitnessKind::kPostgres) witness_ = &NewServer(Postgres::kWitness);
    Install(database_->Uri(), witness_ != nullptr ? witness_->Uri() : "");
  }

  void RestartDatabase() {
    database_->Stop();
    database_->Start();
  }
  void RestartWitness() {
    if (witness_ == nullptr) return ClearShadows(stores_.witness);
    witness_->Kill();
    witness_->Start();
  }
  static bool BecomeCurrent(Replica& replica) {
    // The gauge is from the last sweep, which may have begun before the fault.
    for (int sweeps = 0; sweeps < 2; ++sweeps) {
      const absl::Time start = absl::Now();
      const auto swept = [&] {
        const double waited = absl::ToDoubleSeconds(absl::Now() - start);
        return replica.Metric("leafkeep_last_sweep_age_seconds") < waited;
      };
      if (!WaitUntil(swept)) return false;
    }
    return WaitUntil([&] { return replica.Metric("leafkeep_store_current") == 2; });
  }

  Postgres* database_ = nullptr;
  Postgres* witness_ = nullptr;
};
INSTANTIATE_TEST_SUITE_P(Custody, OwnServers, kEachWitness, NameOfWitness);

testing::AssertionResult IsUnconfirmed(Client& client) {
  return Refused(Reason::kKeyUnconfirmed, Insist([&] { return client.Sign("k", FreshMessage()); }));
}

TEST_P(EitherWitness, BothStoresFromDumpsWaitForAPersonWhileAllElseWorks) {
  Replica& replica = StartWithKey(kLms32);
  Must(replica.CreateAndWait("stateless", "SLH-DSA-SHA2-128f"));
  Must(replica.CreateAndWait("spare", kLms32));
  const v1::SignResponse old = Must(replica.Sign("k", "old", "old"));
  const std::string witness = BackUpWitness();
  const std::string dump = Dump(stores_.database);
  ASSERT_EQ(SignNew(replica, 5), Range(1, 5));
  replica.Kill();
  RestoreWitness(witness);
  Restore(stores_.database, dump);
  replica.Relaunch();

  const absl::Status refusal = TrySign(replica).status();
  EXPECT_TRUE(absl::IsFailedPrecondition(refusal));
  EXPECT_TRUE(Mentions(refusal.message(), "KEY_UNCONFIRMED"));
  EXPECT_TRUE(Mentions(refusal.message(), "`leafkeep key confirm k`"));
  EXPECT_TRUE(Refused(Reason::kKeyUnconfirmed, replica.Sign("k", "old", "old")));
  EXPECT_TRUE(Version(replica).unconfirmed());
  EXPECT_EQ(replica.Metric("leafkeep_key_unconfirmed"), 2);
  EXPECT_EQ(replica.Metric("leafkeep_store_current"), 0);
  EXPECT_TRUE(Mentions(replica.Get("/").body, ">Unconfirmed<"));
  EXPECT_TRUE(replica.WaitForLog("key_unconfirmed"));

  EXPECT_EQ(replica.Get("/readyz").status, 200);
  EXPECT_TRUE(Ok(replica.Sign("stateless", "m")));
  Must(replica.CreateAndWait("new", kLms32));
  EXPECT_TRUE(Ok(replica.Sign("new", "m")));
  v1::VerifyRequest verify = Proto("key: 'k' message: 'old'");
  verify.set_signature(old.signature());
  EXPECT_TRUE(Must(replica.Verify(verify)).valid());
  ExpectSoundLedger(replica);
  Must(replica.DisableKeyVersion(Proto("key: 'spare'")));
  Must(replica.DestroyKeyVersion(Proto("key: 'spare'")));

  // None of these vouches for anything.
  Must(replica.DisableKeyVersion(Proto("key: 'k'")));
  Must(replica.EnableKeyVersion(Proto("key: 'k'")));
  Must(replica.AdvanceKeyVersion(Proto("key: 'k' next_leaf: 2")));
  for (const char* command : {"init", "rewrap", "write-off"})
    MustRun(stores_.Command(command, {"--yes"}));
  replica.Relaunch();
  EXPECT_TRUE(IsUnconfirmed(replica));

  EXPECT_TRUE(Refused(Reason::kBadRequest, replica.Confirm("k", 0, 1)));
  EXPECT_TRUE(Refused(Reason::kBadRequest, replica.ConfirmKeyVersion(Proto("key: 'k'"))));
  EXPECT_FALSE(Must(replica.Confirm("k", 0, 8)).unconfirmed());
  EXPECT_EQ(SignNew(replica, 2), Range(8, 2));
  EXPECT_EQ(Must(replica.Sign("k", "old", "old")).signature(), old.signature());
  ExpectSoundLedger(replica, {"leaves 2 to 7"});
  const v1::Event event = *Must(replica.ListEvents(Proto("key: 'k'"))).events().rbegin();
  EXPECT_EQ(event.method() + " " + event.detail(), "ConfirmKeyVersion next_leaf=8");
  EXPECT_EQ(replica.Metric("leafkeep_key_unconfirmed"), 0);
}

TEST_P(EitherWitness, AStatelessKeyGoesOnWhenBothStoresGoBackUnderItsDaemon) {
  Replica& replica = StartWithKey("SLH-DSA-SHA2-128f");
  const std::string witness = BackUpWitness();
  const std::string dump = Dump(stores_.database);
  ASSERT_EQ(SignNew(replica, 2).size(), 2);
  RestoreWitness(witness);
  Restore(stores_.database, dump);
  EXPECT_EQ(SignNew(replica, 2).size(), 2);
}

TEST_P(OwnServers, BothStoresFromSnapshotsAreUnconfirmed) {
  Replica& replica = StartWithKey(kLms32);
  const TempDir database;
  const TempDir witness;
  database_->Snapshot(database.path());
  witness_ != nullptr ? witness_->Snapshot(witness.path())
                      : CopyFolder(stores_.witness, witness.path());
  ASSERT_EQ(SignNew(replica, 5), Range(0, 5));
  replica.Kill();

  database_->Revert(database.path());
  witness_ != nullptr ? witness_->Revert(witness.path()) : RestoreWitness(witness.path());
  replica.Relaunch();
  EXPECT_TRUE(IsUnconfirmed(replica));
}

TEST_P(OwnServers, OneStoreAtATimeNeedsNobody) {
  Replica& replica = StartWithKey(kLms32, {kSweepOften});
  const std::function<void()> faults[] = {
      [&] { RestartDatabase(); },
      [&] { RestartWitness(); },
      [&] { Restore(stores_.database, Dump(stores_.database)); },
      [&] { RestoreWitness(BackUpWitness()); },
      [&] { replica.Relaunch(); },
      [&] { RestartDatabase(); },
  };
  // Only the sweep mends the stamps at first, and then signing has its turn too.
  for (const auto& fault : faults) {
    fault();
    ASSERT_TRUE(BecomeCurrent(replica));
  }
  uint64_t leaf = 0;
  replica.Stop();
  Replica& unswept = Start();
  for (const auto& fault : std::span(faults).first(4)) {
    fault();
    EXPECT_EQ(SignNew(unswept, 1), Range(leaf++, 1));
  }
  ExpectSoundLedger(unswept);

  unswept.Kill();
  RestartDatabase();
  RestartWitness();
  unswept.Relaunch();
  EXPECT_TRUE(IsUnconfirmed(unswept));
  EXPECT_EQ(Must(unswept.ConfirmAll()), 1);
  EXPECT_EQ(SignNew(unswept, 1), Range(leaf, 1));
}

TEST_F(CustodyTest, EachStoreMayFailOverInTurn) {
  Postgres& database = NewServer();
  Postgres& witness = NewServer(Postgres::kWitness);
  Postgres& next_database = NewServer(Postgres::StandbyOf{database});
  Postgres& next_witness = NewServer(Postgres::StandbyOf{witness});
  Install(SocketUri(database.socket_folder() + "," + next_database.socket_folder()),
          "postgresql:///postgres?port=5432&user=leafkeep&host=" + witness.socket_folder() + "," +
              next_witness.socket_folder());
  Replica& replica = StartWithKey(kLms32);
  uint64_t leaf = 0;
  for (const auto& [old, next] :
       {std::pair(&witness, &next_witness), std::pair(&database, &next_database)}) {
    next->CatchUpWith(*old);
    old->Kill();
    next->Promote();
    EXPECT_EQ(SignNew(replica, 1), Range(leaf++, 1));
  }
}

TEST_P(EitherWitness, UpkeepKeepsTheStampsAndAnIdleDaemonWritesNone) {
  Replica& replica = StartWithKey(kLms32, {kSweepOften});
  const std::string writer = "SELECT xmin FROM key_version";
  const Table before = Sql(stores_.database, writer);
  replica.Relaunch();
  EXPECT_EQ(Sql(stores_.database, writer), before);
  replica.Kill();

  const TempDir folder;
  stores_.keks.insert(stores_.keks.begin(), WriteFile(folder / "kek", std::string(64, 'c')));
  MustRun(stores_.Command("rewrap"));
  for (const char* upkeep : {"VACUUM FREEZE", "VACUUM FULL"}) Sql(stores_.database, upkeep);
  RestoreWitness(BackUpWitness());
  EXPECT_EQ(SignNew(Start(), 1), Range(0, 1));
}

TEST_P(EitherWitness, ADumpThatIsReseededElsewhereIsUnconfirmedEvenAfterASweep) {
  Replica& original = StartWithKey(kLms32);
  for (const bool swept : {false, true}) {
    Stores copy = WithDatabase(Postgres::Shared().NewDatabase());
    Restore(copy.database, Dump(stores_.database));
    if (swept) StartOn(copy).Stop();
    copy.witness = NewWitnessPlace();
    MustRun(copy.Command("reseed", {"--yes"}));
    EXPECT_EQ(SignNew(original, 3).size(), 3);
    EXPECT_TRUE(IsUnconfirmed(StartOn(copy)));
  }
}

TEST_F(CustodyTest, CopiesThatTheServerMakesAreUnconfirmed) {
  Postgres& witness = Postgres::Shared(Postgres::kWitness);
  Install("", witness.NewDatabase());
  StartWithKey(kLms32).Stop();
  const auto copy_of = [](const Postgres& server, const std::string& uri) {
    const std::string name = Sql(uri, "SELECT current_database()")[0][0];
    Sql(server.Uri(), absl::StrCat("CREATE DATABASE copy_", name, " TEMPLATE ", name));
    return server.Uri("copy_" + name);
  };
  const Stores copy{copy_of(Postgres::Shared(), stores_.database),
                    copy_of(witness, stores_.witness), stores_.keks};
  EXPECT_EQ(SignNew(Start(), 2), Range(0, 2));
  EXPECT_TRUE(IsUnconfirmed(StartOn(copy)));
}

TEST_P(EitherWitness, OneTableOrOneRowThatIsPutBackIsNotCurrent) {
  Replica& replica = StartWithKey(kLms32);
  const std::string witness = BackUpWitness();
  Sql(stores_.database, "CREATE TABLE saved AS TABLE key_version");
  ASSERT_EQ(SignNew(replica, 3), Range(0, 3));
  for (const char* restore : {"UPDATE key_version v SET (next_leaf, state_tag) = (SELECT "
                              "next_leaf, state_tag FROM saved)",
                              "SET session_replication_role = replica; DELETE FROM key_version;"
                              "INSERT INTO key_version TABLE saved"}) {
    replica.Kill();
    RestoreWitness(witness);
    Sql(stores_.database, absl::StrCat("DELETE FROM ledger;", restore));
    replica.Relaunch();
    EXPECT_TRUE(IsUnconfirmed(replica));
  }
}

TEST_P(EitherWitness, AnImportOverAMarkThatWentBackIsUnconfirmed) {
  Replica& replica = Start();
  const std::string dump = Dump(stores_.database);
  Must(Import(replica, "k", kLms32));
  const std::string witness = BackUpWitness();
  ASSERT_EQ(SignNew(replica, 3), Range(0, 3));
  replica.Kill();
  Restore(stores_.database, dump);
  RestoreWitness(witness);
  replica.Relaunch();
  Must(Import(replica, "k", kLms32));
  EXPECT_TRUE(IsUnconfirmed(replica));
}

TEST_P(EitherWitness, APendingRowVouchesForNoMarkThatIsBehindIt) {
  Replica& replica = Start();
  Gates gates(stores_.database);
  gates.HoldGeneration(true);
  Must(replica.CreateKey(Proto("key: 'k' algorithm: '", kLms32, "'")));
  const std::string pending = Dump(stores_.database);
  const std::string witness = BackUpWitness();
  gates.HoldGeneration(false);
  Must(replica.WaitForKey("k"));
  ASSERT_EQ(SignNew(replica, 3), Range(0, 3));
  gates.HoldGeneration(true);

  replica.Kill();
  Restore(stores_.database, pending);
  replica.Relaunch();
  RestoreWitness(witness);
  replica.Relaunch();
  replica.Kill();
  Restore(stores_.database, pending);
  gates.HoldGeneration(false);
  replica.Relaunch();
  Must(replica.WaitForKey("k"));
  EXPECT_TRUE(IsUnconfirmed(replica));
}

// A folder's lock cannot be lost, and its shadow would not go back.
TEST_F(CustodyTest, AReplicaThatStalledOverARestoreOfBothStampsNothing) {
  Install("", Postgres::Shared(Postgres::kWitness).NewDatabase());
  Replica& stalled = StartWithKey(kLms32);
  Replica& other = Start();
  const std::string witness = Dump(stores_.witness);
  const std::string dump = Dump(stores_.database);

  // It locks the row, and then reads the witness's identity.
  std::optional<SqlSession> obstacle(stores_.witness);
  Must(obstacle->Run("BEGIN; LOCK identity"));
  auto call =
      std::async(std::launch::async, [&] { return stalled.EnableKeyVersion(Proto("key: 'k'")); });
  ASSERT_TRUE(WaitUntil([&] {
    return Sql(stores_.witness,
               "SELECT FROM pg_stat_activity WHERE wait_event_type = 'Lock'"
               " AND datname = current_database() AND query LIKE '%retired FROM identity'")
                   .size() == 1 &&
           // Or that could be a probe, and the call not yet have started.
           Sql(stores_.database, "SELECT FROM key_version FOR UPDATE SKIP LOCKED").empty();
  }));
  stalled.Signal(SIGSTOP);
  obstacle.reset();
  Sql(stores_.database,
      "SELECT pg_terminate_backend(pid) FROM pg_stat_activity"
      " WHERE datname = current_database() AND state = 'idle in transaction'");
  ASSERT_EQ(SignNew(other, 3), Range(0, 3));
  other.Kill();
  Restore(stores_.witness, witness);
  Restore(stores_.database, dump);

  stalled.Signal(SIGCONT);
  EXPECT_FALSE(call.get().ok());
  EXPECT_TRUE(IsUnconfirmed(stalled));
}

TEST_P(EitherWitness, AConfirmationHoldsOnlyForTheStoresThatWereShown) {
  Replica& replica = StartWithKey(kLms32);
  const std::string witness = BackUpWitness();
  const std::string dump = Dump(stores_.database);
  const auto restore_both = [&] {
    replica.Kill();
    RestoreWitness(witness);
    Restore(stores_.database, dump);
    replica.Relaunch();
  };
  restore_both();
  const auto shown = Must(replica.ConfirmKeyVersion(Proto("key: 'k' validate_only: true")));
  EXPECT_TRUE(IsUnconfirmed(replica));
  const Proto confirmation("key: 'k' next_leaf: 0 stamps: '", shown.stamps(), "'");
  Must(replica.ConfirmKeyVersion(confirmation));
  ASSERT_EQ(SignNew(replica, 3), Range(0, 3));
  EXPECT_EQ(Must(replica.ConfirmKeyVersion(confirmation)).key_version().next_leaf(), 3);

  restore_both();
  EXPECT_TRUE(Refused(Reason::kKeyUnconfirmed, replica.ConfirmKeyVersion(confirmation)));
  const auto again = Must(replica.ConfirmKeyVersion(Proto("key: 'k' validate_only: true")));
  RestoreWitness(witness);
  EXPECT_TRUE(Refused(Reason::kKeyUnconfirmed,
                      replica.ConfirmKeyVersion(Proto("key: 'k' stamps: '", again.stamps(), "'"))));
  EXPECT_TRUE(IsUnconfirmed(replica));
}

TEST_F(CustodyTest, AFolderThatWasMovedUnseenIsNoUseBesideABackup) {
  StartWithKey(kLms32).Stop();
  const Stores old = stores_;
  const std::string dump = Dump(stores_.database);
  stores_.witness = NewWitnessPlace();
  MustRun(stores_.Command("reseed", {"--yes"}));
  Replica& moved = Start();
  Must(moved.Confirm("k"));
  ASSERT_EQ(SignNew(moved, 3), Range(0, 3));
  moved.Stop();
  Restore(stores_.database, dump);
  EXPECT_TRUE(IsUnconfirmed(StartOn(old)));
}

}  // namespace
}  // namespace leafkeep::harness
