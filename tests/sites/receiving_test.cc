// Which key a package joins, and what the two sites are told when its leaves would be of no use.

#include "tests/sites/fixture.h"

namespace leafkeep::harness {
namespace {

using ReceivingTest = SitesTest;
INSTANTIATE_TEST_SUITE_P(Witness, ReceivingTest, testing::Bool(), WitnessName);

TEST_P(ReceivingTest, AnUnrelatedKeyOfTheSameNameNeedsAnother) {
  Create(kTiny);
  Share(3);
  Site stranger;
  Must(stranger.client().CreateAndWait("fw", kTiny, Proto("exportable: true")));
  const std::string package = stranger.NewPath();
  EXPECT_TRUE(Ends(stranger.HandOver("fw", 3, other_, package), 0));
  for (const Strings& flags : {Strings(), Strings{"--key=fw"}}) {
    EXPECT_TRUE(Ends(other_.Receive(package, flags), 2, "Give this one a name with --key"));
  }
  EXPECT_TRUE(Ends(other_.Receive(package, {"--key=theirs"}), 0, "key theirs version 1"));
  EXPECT_EQ(Must(other_.client().GetKey(Proto("key: 'fw'"))).key().versions_size(), 1);
}

TEST_P(ReceivingTest, ASuccessorJoinsItsKeyAndSaysWhatToPromote) {
  Create(kTiny);
  Share(3);
  EXPECT_TRUE(Ends(At(main_, "leafkeep key rotate fw && leafkeep key promote fw"), 0));
  EXPECT_TRUE(Ends(other_.Receive(Package(3)), 0,
                   "has promoted this one, so run `leafkeep key promote fw --key-version 2`"));
  EXPECT_TRUE(Ends(At(other_, "leafkeep key promote fw --key-version 2"), 0));
  EXPECT_FALSE(Contains(other_.Receive(Package(3)).out, "promote"));
}

TEST_P(ReceivingTest, ALimitKillsNoSharedKey) {
  Create();
  EXPECT_TRUE(Ends(At(main_, "leafkeep key advance fw --to 400 --yes"), 0));
  Share(100);
  for (Site* site : {&main_, &other_}) {
    for (const std::string limit : {"50", "450"}) {
      EXPECT_TRUE(Ends(At(*site, "leafkeep key update fw --yes --max-signatures " + limit), 2,
                       "shares its leaves with another site"));
    }
  }
  EXPECT_EQ(Sign(other_), "400");
  EXPECT_EQ(Sign(main_), "500");
}

TEST_P(ReceivingTest, LeavesForASiteWithALaterRangeDoNotVanishInSilence) {
  Create();
  Share(500);
  Site third({.oracle = &oracle_});
  const std::string later = main_.NewPath();
  EXPECT_TRUE(Ends(main_.HandOver("fw", 100, third, later), 0));
  EXPECT_TRUE(Ends(third.Receive(later), 0));

  // The site's file is from before it had that range.
  const std::string onward = other_.NewPath();
  EXPECT_TRUE(Ends(other_.HandOver("fw", 10, third, onward), 0));
  EXPECT_TRUE(Ends(third.Receive(onward), 2, "cannot go back to leaves 0 to 9"));

  for (Site* site : {&third, &main_}) {
    EXPECT_TRUE(Ends(site->Run("site", {"-o", site->file()}), 0));
    EXPECT_TRUE(
        Ends(other_.HandOver("fw", 400, *site, other_.NewPath()), 2, "Nothing was given up"));
  }
  EXPECT_EQ(Sign(other_), "10");
  EXPECT_TRUE(Ends(main_.HandOver("fw", 100, third, later), 0));
  EXPECT_TRUE(Ends(third.Receive(later), 0));
}

TEST_P(ReceivingTest, NoVariableVouchesForAFirstPackageOrALeaf) {
  Create();
  const ProcessOptions yes{.environment = {"LEAFKEEP_YES=1"}};
  const Strings receive = other_.stores.Command("receive", {"--in", Package(3)});
  EXPECT_TRUE(Ends(RunProgram(receive, yes), 2, "ever received, here or in a copy"));
  EXPECT_TRUE(Ends(RunProgram(main_.stores.Command("reseed", {"--key=fw", "--next-leaf=9"}), yes),
                   2, "LEAFKEEP_YES does not answer"));
  EXPECT_EQ(Sign(other_), "KEY_NOT_FOUND");
}

TEST_P(ReceivingTest, ADaemonDoesNotStartWithoutTheKekOfItsSiteKey) {
  other_.Stop();
  Stores stores = other_.stores;
  const std::string old_kek = stores.keks[0];
  const std::string new_kek = WriteFile(other_.NewPath(), std::string(64, 'c'));
  Sql(stores.database, "DELETE FROM site_key");
  stores.keks = {new_kek, old_kek};
  EXPECT_TRUE(Ends(stores.Run("rewrap"), 0));
  stores.keks = {old_kek, new_kek};
  EXPECT_TRUE(Ends(stores.Run("site", {"-o", other_.file()}), 0));

  stores.keks = {new_kek};
  Process serve(stores.Command(
      "serve", {"--plaintext", "--listen=127.0.0.1:0", "--metrics-listen=127.0.0.1:0"}));
  EXPECT_TRUE(WaitUntil([&] { return !serve.Running() || Contains(serve.err(), "\"serving\""); }));
  EXPECT_TRUE(Contains(serve.err(), "WRONG_KEK"));
}

}  // namespace
}  // namespace leafkeep::harness
