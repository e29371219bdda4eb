// Handing leaves over: each family, each fault, and each refusal.

#include <filesystem>
#include <thread>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "tests/harness/gates.h"
#include "tests/harness/old_signer.h"
#include "tests/sites/fixture.h"

namespace leafkeep::harness {
namespace {

using HandOverTest = SitesTest;
INSTANTIATE_TEST_SUITE_P(Witness, HandOverTest, testing::Bool(), WitnessName);
using FilesTest = SitesTest;
INSTANTIATE_TEST_SUITE_P(Witness, FilesTest, testing::Values(false), WitnessName);

std::string FailOn(const std::string& table) {
  return "ALTER TABLE " + table + " ADD CONSTRAINT fails CHECK (false) NOT VALID";
}

TEST_P(FilesTest, EachFamilySignsAtBothSitesUnderOnePublicKey) {
  for (const std::string algorithm :
       {kXmss, "XMSSMT-SHA2_20/4_256", kTiny, kLayered, kStateless, "SPHINCS-A-SHA2-128f",
        "K-SPHINCS-LSH-256f", "XMSS-i-SHA2_10_256", "XMSSMT-i-SHA2_20/4_192", "K-XMSS-LSH_10_256",
        "K2SN-MSS_10", kFewTime}) {
    SCOPED_TRACE(algorithm);
    const std::string key = absl::AsciiStrToLower(absl::StrReplaceAll(algorithm, {{"/", "-"}}));
    Must(main_.client().CreateAndWait(key, algorithm, Proto("exportable: true")));
    const std::string package = main_.NewPath();
    Sign(main_, key);
    ASSERT_TRUE(Ends(main_.HandOver(key, 5, other_, package), 0));
    ASSERT_TRUE(Ends(other_.Receive(package), 0));

    const uint64_t before = oracle_.tally().distinct;
    for (Site* site : {&other_, &main_, &other_, &main_}) Sign(*site, key);
    EXPECT_EQ(oracle_.tally().distinct, before + 4);
    const Proto request("key: '", key, "'");
    EXPECT_EQ(Must(other_.client().GetPublicKey(request)).public_key(),
              Must(main_.client().GetPublicKey(request)).public_key());
  }
}

TEST_P(HandOverTest, TheSitesTogetherUseEachLeafOnce) {
  Create(kTiny);
  EXPECT_EQ(Sign(main_), "0");
  Share(10);
  EXPECT_EQ(Sign(other_), "1");
  EXPECT_EQ(Sign(main_), "11");
  EXPECT_EQ(SignAll(other_), 9);
  EXPECT_EQ(SignAll(main_), 20);
  EXPECT_EQ(oracle_.tally().distinct, 32);
}

TEST_P(FilesTest, AFewTimeKeySplitsItsCountAndAStatelessOneNeedsNone) {
  Create(kFewTime, "exportable: true max_signatures: 10");
  Share(4);
  EXPECT_EQ(SignAll(other_), 4);
  EXPECT_EQ(SignAll(main_), 6);
  EXPECT_LE(Version(other_).security_bits(), Version(main_).security_bits());

  const std::string package = main_.NewPath();
  const Strings flags = {"--to", other_.file(), "-o", package, "--yes", "--key"};
  EXPECT_TRUE(Ends(main_.Run("hand-over", Join(flags, {"fw"})), 2, "--leaves"));
  Must(main_.client().CreateAndWait("root", kStateless, Proto("exportable: true")));
  EXPECT_TRUE(Ends(main_.Run("hand-over", Join(flags, {"root"})), 0));
  EXPECT_TRUE(Ends(other_.Receive(package), 0));
  EXPECT_EQ(Sign(other_, "root"), "OK");
  EXPECT_EQ(Sign(main_, "root"), "OK");
}

TEST_P(HandOverTest, ALayeredKeyGivesWholeTopLeavesThatItHasNotEndorsed) {
  Create(kLayered);
  for (int i = 0; i < 30; ++i) Sign(main_);
  const std::string endorsed = "SELECT count(*) FROM pin WHERE layer = 0 AND tree ";
  ASSERT_TRUE(WaitUntil([&] { return SqlNumber(main_.stores.database, endorsed + "= 1") == 1; }));
  const std::string package = main_.NewPath();
  EXPECT_TRUE(
      Ends(main_.HandOver("fw", 33, other_, package), 0, "the 34 leaves before this range"));
  EXPECT_TRUE(Ends(other_.Receive(package), 0, "leaves 64 to 127"));
  EXPECT_EQ(SignAll(other_), 64);
  EXPECT_EQ(Sign(main_), "128");
  EXPECT_EQ(SqlNumber(main_.stores.database, endorsed + "BETWEEN 2 AND 3"), 0);
  EXPECT_EQ(SqlNumber(other_.stores.database, endorsed + "NOT BETWEEN 2 AND 3"), 0);
}

TEST_P(HandOverTest, BothSitesSignWhileRangesPass) {
  Create();
  std::jthread signer([&](const std::stop_token& stop) {
    for (int i = 0; i < 600 && !stop.stop_requested(); ++i)
      EXPECT_EQ(Result(main_.client().Sign("fw", absl::StrCat("main ", i))), "OK");
  });
  for (int i = 0; i < 3; ++i) {
    Share(7);
    EXPECT_EQ(SignAll(other_), 7);
  }
}

TEST_P(HandOverTest, ASecondRangeGivesUpTheFirstAndAnOlderPackageGainsNothing) {
  Create();
  const std::string first = Package(10), unused = Package(10);
  EXPECT_EQ(Sign(main_), "20");
  const std::string third = Package(10);
  EXPECT_TRUE(Ends(other_.Receive(first), 0));
  EXPECT_EQ(Sign(other_), "0");
  EXPECT_TRUE(Ends(other_.Run("receive", {"--in", third}), 2, "gives up the 9 leaves"));
  EXPECT_EQ(Sign(other_), "1");
  EXPECT_TRUE(Ends(other_.Receive(third), 0));
  EXPECT_TRUE(Ends(other_.Receive(unused), 2, "cannot go back to leaves 10 to 19"));
  for (const std::string& package : {first, third})
    EXPECT_TRUE(Ends(other_.Receive(package), 0, "Nothing is new"));
  EXPECT_EQ(Sign(other_), "21");
  EXPECT_EQ(SignAll(other_), 9);
  EXPECT_EQ(Version(other_).skipped(), 8);
  EXPECT_TRUE(Ends(At(other_, "leafkeep audit check"), 0));
}

TEST_P(HandOverTest, ARangeWhoseCommitFailedIsWastedAndHasNoPackage) {
  Create();
  Sql(main_.stores.database, FailOn("leaf_range"));
  const std::string package = main_.NewPath();
  EXPECT_TRUE(Ends(main_.HandOver("fw", 10, other_, package), 2));
  EXPECT_FALSE(std::filesystem::exists(package));
  Sql(main_.stores.database, "ALTER TABLE leaf_range DROP CONSTRAINT fails");
  EXPECT_TRUE(Ends(main_.Run("hand-over", {"--key=fw", "--again", "--to", other_.file(), "-o",
                                           package, "--yes"}),
                   2, "no record"));
  EXPECT_EQ(Sign(main_), "10");
  EXPECT_EQ(Version(main_).skipped(), 10);
}

TEST_P(HandOverTest, AReceiveWhoseCommitFailedCanBeRepeated) {
  Create();
  for (const std::string leaf : {"0", "11"}) {
    const std::string package = Package(10);
    Sign(main_);
    Sql(other_.stores.database, FailOn("leaf_range"));
    EXPECT_TRUE(Ends(other_.Receive(package), 2));
    Sql(other_.stores.database, "ALTER TABLE leaf_range DROP CONSTRAINT fails");
    EXPECT_TRUE(Ends(other_.Receive(package), 0));
    EXPECT_EQ(Sign(other_), leaf);
  }
  EXPECT_EQ(Version(other_).ranges_size(), 2);
  EXPECT_EQ(Version(other_).elsewhere(), 1);
  EXPECT_EQ(other_.daemon().Metric("leafkeep_rollbacks_seen_total"), 0);
  EXPECT_TRUE(Ends(At(other_, "leafkeep audit check"), 0));
}

TEST_P(FilesTest, ALostPackageIsWrittenAgainForItsOwnSiteAlone) {
  Create();
  const std::string lost = Package(10);
  Package(10);
  const Site third;
  const std::string again = main_.NewPath();
  const Strings flags = {"--key=fw", "--again", "-o", again, "--yes", "--to"};
  EXPECT_TRUE(Ends(main_.Run("hand-over", Join(flags, {third.file()})), 2,
                   "cannot be addressed to another site"));
  EXPECT_TRUE(Ends(main_.Run("hand-over", Join(flags, {other_.file()})), 0, "leaves 10 to 19"));
  EXPECT_TRUE(
      Ends(main_.Run("hand-over", Join(flags, {other_.file(), "--from=0"})), 0, "leaves 0 to 9"));
  EXPECT_TRUE(Ends(other_.Receive(again), 0));
  EXPECT_EQ(Sign(other_), "0");
  EXPECT_TRUE(Ends(other_.Receive(lost), 0, "Nothing is new"));
  EXPECT_EQ(Sign(other_), "1");
  EXPECT_EQ(Sign(main_), "20");

  Sql(main_.stores.database, "UPDATE leaf_range SET span = 500");
  EXPECT_TRUE(Ends(main_.Run("hand-over", Join(flags, {other_.file()})), 2, "no record"));
}

TEST_P(HandOverTest, AfterARestoreOfTheGiverTheRangeShowsAsSkipped) {
  Create();
  const Site::Image backup = main_.BackUp();
  Share(10);
  main_.RestoreDatabase(backup);
  EXPECT_EQ(Sign(main_), "10");
  EXPECT_EQ(Version(main_).skipped(), 10);
  EXPECT_EQ(SignAll(other_), 10);
}

TEST_P(HandOverTest, ARestoredReceiverGoesOnFromItsMark) {
  Create();
  const Site::Image empty = other_.BackUp();
  const std::string first = Package(10), second = Package(10);
  EXPECT_TRUE(Ends(other_.Receive(first), 0));
  const Site::Image early = other_.BackUp();
  EXPECT_EQ(Sign(other_), "0");
  other_.RestoreDatabase(early);
  EXPECT_TRUE(Ends(other_.Receive(first), 0));
  EXPECT_EQ(Sign(other_), "1");

  EXPECT_TRUE(Ends(other_.Receive(second), 0));
  EXPECT_EQ(Sign(other_), "10");
  other_.RestoreDatabase(early);
  EXPECT_EQ(Sign(other_), "11");
  other_.RestoreDatabase(empty);
  EXPECT_TRUE(Ends(other_.Receive(first), 0));
  EXPECT_EQ(Sign(other_), "12");
  EXPECT_EQ(SignAll(other_), 7);
}

TEST_P(HandOverTest, AReceiverThatWasRebuiltOrReseededRefusesItsOldPackages) {
  Create();
  const Site::Image empty = other_.BackUp();
  const std::string package = Package(10);
  EXPECT_TRUE(Ends(other_.Receive(package), 0));
  EXPECT_EQ(Sign(other_), "0");
  other_.Rebuild(empty);
  EXPECT_TRUE(Ends(other_.Receive(package), 2, "before its witness was replaced"));
  EXPECT_TRUE(Ends(other_.Run("reseed", {"--yes"}), 0));
  EXPECT_TRUE(Ends(other_.Receive(package), 2, "before its witness was replaced"));
  EXPECT_EQ(Sign(other_), "KEY_NOT_FOUND");

  EXPECT_TRUE(Ends(other_.Run("site", {"-o", other_.file()}), 0));
  Share(10);
  EXPECT_EQ(Sign(other_), "10");
}

TEST_P(HandOverTest, AReceiverWhoseMarkIsBehindRefuses) {
  Create();
  const std::string first = Package(10), second = Package(10);
  EXPECT_TRUE(Ends(other_.Receive(first), 0));
  const Site::Image early = other_.BackUp();
  Sign(other_);
  other_.RestoreDisk({other_.BackUp().database, early.witness});
  EXPECT_TRUE(Ends(other_.Receive(second), 2, "KEY_UNCONFIRMED"));
  EXPECT_EQ(Sign(other_), "KEY_UNCONFIRMED");
}

TEST_P(HandOverTest, AnEditedDatabaseWidensNoRangeAndExportsNoKey) {
  Create();
  Share(2);
  Must(main_.client().CreateAndWait("home", kTiny));
  Sql(other_.stores.database, "UPDATE key_version SET range_end = 0");
  Sql(main_.stores.database, "UPDATE key_version SET exportable = true");
  EXPECT_EQ(Sign(other_), "STATE_CORRUPT");
  EXPECT_TRUE(Ends(main_.HandOver("home", 1, other_, main_.NewPath()), 2, "STATE_CORRUPT"));
}

TEST_P(HandOverTest, ErasingATagMovesNeitherARangeNorAPendingImport) {
  Create();
  Share(2);
  Gates gates(main_.stores.database);
  gates.HoldGeneration(true);
  Must(main_.client().ImportKey(OldSigner(kTiny, 'a').ImportAs("old", kTiny, 9)));
  main_.Stop();
  Sql(main_.stores.database,
      "UPDATE key_version SET state_tag = NULL, next_leaf = 0, skipped = 0 WHERE name = 'old'; "
      "DELETE FROM ledger WHERE leaf = 0 AND span = 9");
  gates.HoldGeneration(false);
  main_.Start();
  EXPECT_TRUE(main_.daemon().WaitForLog("has no tag"));
  EXPECT_EQ(Sign(main_, "old"), "KEY_NOT_READY");

  Sql(other_.stores.database, "UPDATE key_version SET state_tag = NULL, range_end = 99");
  EXPECT_TRUE(Ends(other_.Run("reseed", {"--yes"}), 2, "STATE_CORRUPT"));
  EXPECT_EQ(Sign(other_), "STATE_CORRUPT");
}

TEST_P(HandOverTest, TheReceiverStillSignsOnceTheGiverHasDestroyedTheKey) {
  Create();
  Share(10);
  EXPECT_TRUE(Ends(At(main_, "leafkeep key disable fw && leafkeep key destroy fw --yes"), 0,
                   "handed over leaves 0 to 9"));
  EXPECT_TRUE(Ends(main_.HandOver("fw", 1, other_, main_.NewPath()), 2, "KEY_DESTROYED"));
  EXPECT_EQ(SignAll(other_), 10);
}

TEST_P(HandOverTest, ASiteWhoseStoresBothWentBackNeitherSignsNorHandsOver) {
  Create();
  const Site::Image disk = main_.BackUp();
  Share(2);
  main_.RestoreDisk(disk);
  EXPECT_EQ(Sign(main_), "KEY_UNCONFIRMED");
  EXPECT_TRUE(Ends(main_.HandOver("fw", 5, other_, main_.NewPath()), 2, "KEY_UNCONFIRMED"));
  EXPECT_EQ(SignAll(other_), 2);
}

TEST_P(FilesTest, ARangePassesOnButNeverComesBack) {
  Create();
  Share(10);
  Site third({.oracle = &oracle_});
  const std::string onward = other_.NewPath(), back = other_.NewPath();
  EXPECT_TRUE(Ends(other_.HandOver("fw", 11, third, onward), 2, "1 to 10 leaves"));
  EXPECT_TRUE(Ends(other_.HandOver("fw", 4, third, onward), 0));
  EXPECT_TRUE(Ends(third.Receive(onward), 0));
  EXPECT_TRUE(Ends(other_.HandOver("fw", 1, main_, back), 0));
  EXPECT_TRUE(Ends(main_.Receive(back), 2, "never taken back"));
  EXPECT_EQ(SignAll(third), 4);
  EXPECT_EQ(SignAll(other_), 5);
}

TEST_P(FilesTest, ExportableIsFixedAtCreationAndInherited) {
  Create(kTiny, "");
  EXPECT_TRUE(Ends(main_.HandOver("fw", 1, other_, main_.NewPath()), 2, "not exportable"));
  EXPECT_TRUE(Ends(At(main_, "leafkeep key update fw --exportable"), 2));
  EXPECT_EQ(Sign(main_), "0");

  EXPECT_TRUE(Ends(At(main_, absl::StrCat("leafkeep key create open --exportable --algorithm ",
                                          kTiny, " && leafkeep key rotate open")),
                   0));
  const std::string package = main_.NewPath();
  EXPECT_TRUE(Ends(main_.Run("hand-over", {"--key=open", "--key-version=2", "--leaves=3", "--to",
                                           other_.file(), "-o", package, "--yes"}),
                   0));
  EXPECT_TRUE(Ends(other_.Receive(package), 0, "open version 2 has leaves 0 to 2"));
  EXPECT_EQ(Sign(other_, "open"), "0");
}

TEST_P(FilesTest, AnImportedKeyHandsOverOnlyLeavesOfItsOwnShard) {
  v1::ImportKeyRequest import = OldSigner(kLayered, 'a').ImportAs("fw", kLayered, 64);
  import.set_leaf_limit(160);
  import.mutable_settings()->set_exportable(true);
  Must(main_.client().ImportKey(import));
  Must(main_.client().WaitForKey("fw"));
  EXPECT_TRUE(Ends(main_.HandOver("fw", 65, other_, main_.NewPath()), 2, "1 to 64 leaves"));
  Share(64);
  EXPECT_EQ(Sign(other_), "96");
  EXPECT_EQ(SignAll(other_), 63);
  EXPECT_EQ(Sign(main_), "KEY_EXHAUSTED");
}

TEST_P(FilesTest, ARefusedHandOverCostsNoLeaf) {
  Create(kTiny, "exportable: true reserve: 2");
  const std::string package = main_.NewPath();
  EXPECT_TRUE(
      Ends(main_.HandOver("fw", 31, other_, package), 2, "1 to 30 leaves and keep its reserve"));
  EXPECT_TRUE(Ends(main_.HandOver("fw", 0, other_, package), 2, "1 to 30"));
  EXPECT_TRUE(Ends(main_.HandOver("fw", UINT64_MAX, other_, package), 2, "1 to 30"));
  EXPECT_TRUE(Ends(main_.HandOver("fw", 1, main_, package), 2, "this very site"));
  EXPECT_TRUE(Ends(main_.HandOver("none", 1, other_, package), 2, "KEY_NOT_FOUND"));
  const std::string kek = ReadFile(main_.stores.keks[0]);
  for (const std::string& output :
       {folder_ / "no/folder", folder_.path(), main_.stores.keks[0], other_.file(),
        std::string("-"), folder_ / std::string(250, 'n')}) {
    EXPECT_TRUE(Ends(main_.HandOver("fw", 1, other_, output), 2)) << output;
  }
  EXPECT_EQ(ReadFile(main_.stores.keks[0]), kek);

  const Strings flags = {"--key=fw", "-o", package};
  const Outcome unasked =
      main_.Run("hand-over", Join(flags, {"--leaves=010", "--to", other_.file()}));
  EXPECT_TRUE(Ends(unasked, 2, "add --yes"));
  EXPECT_TRUE(Ends(unasked, 2, "leaves 0 to 9"));
  EXPECT_TRUE(
      Ends(main_.Run("hand-over", Join(flags, {"--leaves=-1", "--to", other_.file(), "--yes"})), 2,
           "digits"));
  EXPECT_TRUE(Ends(
      main_.Run("hand-over", Join(flags, {"--leaves=1", "--to", main_.stores.keks[0], "--yes"})), 2,
      "not a site's file"));
  EXPECT_FALSE(std::filesystem::exists(package));
  EXPECT_EQ(Sign(main_), "0");
}

TEST_P(FilesTest, ADamagedOrForeignPackageChangesNothing) {
  Create();
  const std::string package = Package(10), text = ReadFile(package);
  const auto receive = [&](const std::string& contents) {
    return other_.Receive(WriteFile(folder_ / "copy", contents));
  };
  EXPECT_TRUE(Ends(receive(""), 2, "not a package"));
  EXPECT_TRUE(Ends(receive(ReadFile(other_.file())), 2, "not a package"));
  EXPECT_TRUE(Ends(receive(text.substr(0, text.size() / 2)), 2));
  std::string flipped = text;
  flipped[100] = flipped[100] == 'A' ? 'B' : 'A';
  EXPECT_TRUE(Ends(receive(flipped), 2, "damaged"));
  EXPECT_TRUE(Ends(main_.Receive(package), 2, "for another site"));

  // A range that was widened on the way, under a checksum that fits.
  Write("body", Ok("grep -v - " + package + " | base64 -d | head -c -32"));
  std::string body = Read("body");
  const size_t end = body.find(std::string("\0\0\0\0\0\0\0\x08\0\0\0\0\0\0\0\x0a", 16));
  ASSERT_NE(end, std::string::npos);
  body[end + 15] = 99;
  Write("body", body + Sha256Of(body));
  EXPECT_TRUE(Ends(receive("-----BEGIN LEAFKEEP HAND-OVER-----\n" + Ok("base64 -w64 body") +
                           "-----END LEAFKEEP HAND-OVER-----\n"),
                   2, "CHECKSUM_MISMATCH"));

  Must(main_.client().CreateAndWait("another", kXmss));
  EXPECT_TRUE(Ends(
      At(main_, "leafkeep key public fw -o fw.pem && leafkeep key public another -o another.pem"),
      0));
  EXPECT_TRUE(Ends(other_.Receive(package, {"--public-key", folder_ / "another.pem"}), 2,
                   "another public key"));
  EXPECT_TRUE(Ends(other_.Receive(package, {"--public-key", ""}), 2));
  EXPECT_EQ(Sign(other_), "KEY_NOT_FOUND");

  Must(other_.client().CreateAndWait("fw", kXmss));
  EXPECT_TRUE(Ends(other_.Receive(package), 2, "Give this one a name with --key"));
  const std::string mailed =
      WriteFile(folder_ / "mailed",
                "\xef\xbb\xbf" + absl::StrReplaceAll("Here it is:\n" + text, {{"\n", "\r\n"}}));
  EXPECT_TRUE(
      Ends(other_.Receive(mailed, {"--public-key", folder_ / "fw.pem", "--key=theirs"}), 0));
  EXPECT_EQ(Sign(other_, "theirs"), "0");
}

TEST_P(FilesTest, BothSitesPrintTheSameFingerprints) {
  Create();
  const std::string package = main_.NewPath();
  const std::string given = main_.HandOver("fw", 10, other_, package).err;
  const std::string lines = given.substr(0, given.find("hand-over gives"));
  EXPECT_TRUE(Ends(other_.Run("receive", {"--in", package}), 2, lines));
  EXPECT_TRUE(Contains(
      lines, "Public key  " +
                 Sha256Hex(Must(main_.client().GetPublicKey(Proto("key: 'fw'"))).public_key())));
  EXPECT_TRUE(
      Contains(lines, "Site        " + Ok("grep -v - " + other_.file() +
                                          " | base64 -d | head -c -32 | sha256sum | head -c 64")));
  EXPECT_TRUE(Contains(other_.Run("site", {"-o", folder_ / "again"}).out,
                       lines.substr(lines.find("Site  "), 76)));
}

TEST_P(FilesTest, APackageOpensAfterBothSitesHaveChangedTheirKeks) {
  Create();
  for (Site* site : {&main_, &other_}) {
    const std::string kek =
        WriteFile(site->NewPath(), std::string(31, '\x80') + (site == &main_ ? "a" : "b"));
    site->stores.keks.insert(site->stores.keks.begin(), kek);
    EXPECT_TRUE(Ends(site->Run("rewrap"), 0));
    site->stores.keks = {kek};
    site->Start();
  }
  Share(3);
  EXPECT_EQ(SignAll(other_), 3);
}

TEST(CompanionKeys, SignAlikeAtBothSites) {
  Site giver, receiver;
  for (const std::string algorithm : {"ECDSA-P384-SHA384", "ML-DSA-87"}) {
    const std::string key = absl::AsciiStrToLower(algorithm), package = giver.NewPath();
    Must(giver.client().CreateAndWait(key, algorithm, Proto("exportable: true")));
    ASSERT_TRUE(Ends(giver.HandOver(key, 5, receiver, package), 0));
    ASSERT_TRUE(Ends(receiver.Receive(package), 0));
    Must(receiver.client().WaitForKey(key));
    EXPECT_EQ(Must(receiver.client().Sign(key, "m")).signature(),
              Must(giver.client().Sign(key, "m")).signature());
  }
}

}  // namespace

}  // namespace leafkeep::harness
