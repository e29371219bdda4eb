// After a loss: `check`, `reseed --key`, and the guides.

#include "tests/interop/guide.h"
#include "tests/sites/fixture.h"

namespace leafkeep::harness {
namespace {

using RecoveryTest = SitesTest;
INSTANTIATE_TEST_SUITE_P(Witness, RecoveryTest, testing::Bool(), WitnessName);

TEST_P(RecoveryTest, OneVersionComesBackAtTheLeafVouchedForAndNoOther) {
  Create();
  Must(main_.client().CreateAndWait("rest", kTiny));
  Sign(main_);
  Share(10);
  const Site::Image backup = main_.BackUp();
  for (const char* key : {"fw", "fw", "rest"}) Sign(main_, key);
  main_.Rebuild(backup);
  EXPECT_EQ(Sign(main_), "WITNESS_BEHIND");

  const auto reseed = [&](const std::string& leaf) {
    return main_.Run("reseed", {"--key=fw", "--next-leaf=" + leaf, "--yes"});
  };
  for (const char* leaf : {"0", "5", "10", "1025"})
    EXPECT_TRUE(Ends(reseed(leaf), 2, "from 11 to 1024")) << leaf;
  for (const char* leaf : {"", "-1", "0x20", "1e3"}) EXPECT_TRUE(Ends(reseed(leaf), 2)) << leaf;
  EXPECT_TRUE(Ends(main_.Run("reseed", {"--key=fw", "--yes"}), 2, "--next-leaf"));
  EXPECT_TRUE(Ends(main_.Run("reseed", {"--next-leaf=20", "--yes"}), 2, "--key"));
  const Outcome unasked = main_.Run("reseed", {"--key=fw", "--next-leaf=20"});
  EXPECT_TRUE(Ends(unasked, 2, "fw version 1 at leaf 11"));
  EXPECT_TRUE(Ends(unasked, 2, "It handed over leaves 1 to 10"));
  EXPECT_EQ(Sign(main_), "WITNESS_BEHIND");

  EXPECT_TRUE(Ends(reseed("20"), 0, "goes on at leaf 20"));
  EXPECT_EQ(Sign(main_), "20");
  EXPECT_EQ(Sign(main_, "rest"), "WITNESS_BEHIND");
  EXPECT_TRUE(Ends(main_.Run("reseed", {"--key=rest", "--next-leaf=5", "--yes"}), 0));
  EXPECT_EQ(Sign(main_, "rest"), "5");
  EXPECT_EQ(Sign(main_), "21");
  EXPECT_EQ(SignAll(other_), 10);
  main_.RestoreDatabase(backup);
  EXPECT_TRUE(Ends(reseed("20"), 2, "from 22 to"));
}

TEST_P(RecoveryTest, ALayeredKeyComesBackAtAWholeTopLeafAndAReceiverWithinItsRange) {
  Create(kLayered);
  Share(64);
  for (Site* site : {&main_, &other_}) {
    const Site::Image backup = site->BackUp();
    const std::string next = absl::StrCat(std::stoi(Sign(*site)) + 1);
    site->Rebuild(backup);
    EXPECT_TRUE(Ends(site->Run("reseed", {"--key=fw", "--next-leaf", next, "--yes"}), 0));
  }
  EXPECT_EQ(Sign(main_), "128");
  EXPECT_EQ(Sign(other_), "64");
  EXPECT_EQ(SignAll(other_), 31);
}

TEST_P(RecoveryTest, AKeyInTheEnvironmentDoesNotNarrowAReseed) {
  Create();
  main_.Rebuild(main_.BackUp());
  EXPECT_TRUE(Ends(RunProgram(main_.stores.Command("reseed", {"--yes"}),
                              {.environment = {"LEAFKEEP_KEY=x", "LEAFKEEP_NEXT_LEAF=9"}}),
                   0, "Marks raised: 1"));
  Must(main_.client().Confirm("fw"));
  EXPECT_EQ(Sign(main_), "0");
}

TEST_P(RecoveryTest, CheckRehearsesABackupAndWritesNothing) {
  Create();
  const Site::Image backup = main_.BackUp();
  Sign(main_);
  main_.Stop();
  Stores copy{Postgres::Shared().NewDatabase(), main_.stores.witness, main_.stores.keks};
  Restore(copy.database, backup.database);
  const auto contents = [&] {
    WriteFile(folder_ / "dumps",
              Dump(copy.database) + (GetParam() ? Dump(copy.witness)
                                                : Ok("tar -cP " + copy.witness + " | sha256sum")));
    return Ok("grep -v 'restrict ' dumps");
  };
  const std::string before = contents();

  EXPECT_TRUE(
      Ends(copy.Run("check"), 0, "fw version 1 opens, and is at leaf 0. It has got further since"));
  EXPECT_TRUE(Ends((Stores{copy.database, "", copy.keks}.Run("check")), 0, "fw version 1 opens"));
  EXPECT_TRUE(Ends((Stores{copy.database, other_.stores.witness, copy.keks}.Run("check")), 2,
                   "PROBLEM: WITNESS_BEHIND"));
  EXPECT_TRUE(
      Ends((Stores{copy.database, copy.witness, other_.stores.keks}.Run("check")), 2, "WRONG_KEK"));
  EXPECT_EQ(contents(), before);

  Sql(copy.database, "UPDATE key_version SET wrapped_secret = wrapped_secret || '\\x00'");
  EXPECT_TRUE(Ends(copy.Run("check"), 2, "PROBLEM: STATE_CORRUPT"));
  copy.database = Postgres::Shared().NewDatabase();
  EXPECT_TRUE(Ends(copy.Run("check"), 2, "init"));
  EXPECT_EQ(SqlNumber(copy.database, "SELECT count(*) FROM pg_tables WHERE schemaname = 'public'"),
            0);
}

TEST_P(RecoveryTest, TheGuidesRun) {
  // As after `leafkeepd setup`, the stores are only in a file. libpq's defaults lead elsewhere.
  const auto define = [&](const std::string& name, const Stores& stores,
                          const std::string& server) {
    Write(name, absl::StrCat("LEAFKEEP_DATABASE='", stores.database, "'\nLEAFKEEP_WITNESS='",
                             stores.witness, "'\nLEAFKEEP_KEK=", stores.keks[0], "\n"));
    return absl::StrCat(name,
                        "() { [[ $1 != leafkeepd ]] || set -- \"$@\" --yes; LEAFKEEP_CONFIG=", name,
                        " LEAFKEEP_SERVER=", server, " \"$@\"; }\n");
  };
  const std::string shell =
      absl::StrCat("PATH=$(dirname ", DaemonProgram(), "):$PATH; export PGUSER=leafkeep ",
                   "PGDATABASE=postgres PGHOST=", Postgres::Shared().socket_folder(), "\n",
                   define("recovery", other_.stores, other_.daemon().address()));
  Write("image.bin", "firmware");
  const Outcome set_up = Run(shell + define("main", main_.stores, main_.daemon().address()) +
                             CommandsOfGuide("sites.md", "Set up a recovery site"));
  EXPECT_TRUE(Ends(set_up, 0, "received leaves 1024 to 5119 from"));
  EXPECT_TRUE(Contains(Read("main.sql"), "firmware"));

  main_.Stop();
  Stores rebuilt{
      Postgres::Shared().NewDatabase(),
      GetParam() ? Postgres::Shared(Postgres::kWitness).NewDatabase() : folder_ / "witness",
      main_.stores.keks};
  const Outcome recovered = Run(shell + define("rebuilt", rebuilt, "") +
                                CommandsOfGuide("sites.md", "Recover from losing a site"));
  EXPECT_TRUE(Ends(recovered, 0, "goes on at leaf 20480"));
  main_.stores = rebuilt;
  main_.Start();
  EXPECT_EQ(Sign(main_, "firmware"), "20480");
}

}  // namespace

}  // namespace leafkeep::harness
