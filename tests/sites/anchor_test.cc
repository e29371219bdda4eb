// Anchored keys, on swtpm.

#include <csignal>
#include <future>

#include "tests/harness/authority.h"
#include "tests/harness/old_signer.h"
#include "tests/sites/fixture.h"

namespace leafkeep::harness {
namespace {

constexpr const char* kIndices[] = {"0x1804c4b", "0x1804c4c"};

struct WithTpm {
  Tpm tpm_;
};

class AnchorTest : public WithTpm, public SitesTest {
 protected:
  AnchorTest() : SitesTest(&tpm_) {}

  void CreateAnchored(const std::string& algorithm = kXmss) {
    Create(algorithm, "exportable: true anchored: true");
  }
  std::string OnTpm(const auto&... command) {
    return Ok(absl::StrCat(command..., " --tcti=", tpm_.tcti()));
  }
};
INSTANTIATE_TEST_SUITE_P(Witness, AnchorTest, testing::Bool(), WitnessName);

TEST_P(AnchorTest, ARestoredDiskSkipsAheadAndRaisesTheAlarm) {
  CreateAnchored(kLayered);
  EXPECT_EQ(Sign(main_), "0");
  const Site::Image disk = main_.BackUp();
  EXPECT_EQ(main_.daemon().Metric("leafkeep_rollbacks_seen_total"), 0);
  for (const std::string leaf : {"1", "2", "3"}) {
    EXPECT_EQ(Sign(main_), leaf);
    tpm_.CutPower();
    tpm_.PowerOn();
    main_.RestoreDisk(disk);
    EXPECT_GE(main_.daemon().Metric("leafkeep_rollbacks_seen_total"), 1);
  }
  EXPECT_EQ(Sign(main_), "4");
  EXPECT_TRUE(Ends(At(main_, "leafkeep audit check"), 2, "may have signed"));
  EXPECT_EQ(main_.daemon().Metric("leafkeep_key_anchored"), 1);
}

TEST_P(AnchorTest, ADiskFromBeforeTheAnchoringSkipsAheadToo) {
  Create();
  const Site::Image disk = main_.BackUp();
  Sign(main_);
  EXPECT_TRUE(Ends(At(main_, "leafkeep key update fw --anchored"), 0, "Anchored"));
  EXPECT_TRUE(Ends(At(main_, "leafkeep key update fw --anchored=false"), 2));
  Sign(main_);
  main_.RestoreDisk(disk);
  EXPECT_EQ(Sign(main_), "2");
  EXPECT_TRUE(Version(main_).anchored());
}

TEST_P(AnchorTest, ADiskThatWasRestoredIsNotAnchoredAndNoImageGetsRoundTheTpm) {
  Create();
  const Site::Image disk = main_.BackUp();
  Sign(main_);
  main_.RestoreDisk(disk);
  EXPECT_TRUE(Ends(At(main_, "leafkeep key update fw --anchored"), 2, "KEY_UNCONFIRMED"));
  EXPECT_EQ(Sign(main_), "KEY_UNCONFIRMED");

  Must(main_.client().Confirm("fw", 0, 1));
  EXPECT_TRUE(Ends(At(main_, "leafkeep key update fw --anchored"), 0));
  EXPECT_EQ(Sign(main_), "1");
  main_.flags = {};
  main_.RestoreDisk(disk);
  EXPECT_EQ(Sign(main_), "KEY_UNCONFIRMED");
}

TEST_P(AnchorTest, ReceivingWithAnchoredAnchorsEveryVersion) {
  const auto hand = [&](const char* key, const Strings& flags) {
    const std::string package = other_.NewPath();
    EXPECT_TRUE(Ends(other_.HandOver(key, 5, main_, package), 0));
    EXPECT_TRUE(Ends(main_.Receive(package, flags), 0));
  };
  // With a new version, and with a further range of one.
  for (const std::string key : {"new", "further"}) {
    Must(other_.client().CreateAndWait(key, kTiny, Proto("exportable: true")));
    hand(key.c_str(), {});
    EXPECT_TRUE(Ends(
        At(other_, absl::StrCat("leafkeep key rotate ", key, " && leafkeep key promote ", key)),
        0));
    if (key == "further") hand(key.c_str(), {});
    hand(key.c_str(), {"--anchored"});

    const Site::Image disk = main_.BackUp();
    EXPECT_EQ(Sign(main_, key), "0");
    main_.RestoreDisk(disk);
    EXPECT_EQ(Sign(main_, key), "1");
    const v1::Key shown = Must(main_.client().GetKey(Proto("key: '", key, "'"))).key();
    EXPECT_TRUE(shown.settings().anchored() && shown.versions(1).anchored());
  }
}

TEST_P(AnchorTest, TheTableOfSchemaFiveOpensAndItsKeyNeedsNoConfirming) {
  const std::string saved = "tests/custody/schema_5/file_witness/";
  main_.Stop();
  Write("table", ReadFile(saved + "anchor.table"));
  for (const char* index : kIndices) OnTpm("tpm2_nvundefine ", index);
  OnTpm("tpm2_nvdefine 0x1004c4b --size=2048 '--attributes=authread|authwrite|no_da'");
  OnTpm("tpm2_nvwrite 0x1004c4b --input=table");
  main_.stores = {Postgres::Shared().NewDatabase(),
                  main_.NewPath(),
                  {WriteFile(main_.NewPath(), ReadFile(saved + "kek"))}};
  Restore(main_.stores.database, ReadFile(saved + "database.sql"));
  CopyFolder(saved + "witness", main_.stores.witness);
  ClearShadows(main_.stores.witness);
  main_.Start();
  EXPECT_EQ(Sign(main_, "anchored"), "2");
  EXPECT_EQ(Sign(main_, "k"), "KEY_UNCONFIRMED");

  // It stays where it is, and both of its copies are written.
  EXPECT_TRUE(Ends(main_.Run("init"), 0));
  EXPECT_EQ(OnTpm("tpm2_getcap handles-nv-index"), "- 0x1004C4B\n");
  if (GetParam()) return;  // The saved witness is a folder.
  const Site::Image disk = main_.BackUp();
  for (const std::string leaf : {"3", "4", "5"}) {
    EXPECT_EQ(Sign(main_, "anchored"), leaf);
    main_.RestoreDisk(disk);
  }
}

TEST_P(AnchorTest, ARestoredDiskKeepsRangesOutAndTheStricterState) {
  CreateAnchored();
  const Site::Image disk = main_.BackUp();
  Share(10);
  main_.RestoreDisk(disk);
  EXPECT_EQ(Sign(main_), "10");
  EXPECT_TRUE(
      Ends(At(main_, "leafkeep key advance fw --to 50 --yes && leafkeep key disable fw"), 0));
  main_.RestoreDisk(disk);
  EXPECT_EQ(Sign(main_), "KEY_DISABLED");
  EXPECT_TRUE(Ends(At(main_, "leafkeep key enable fw"), 0));
  EXPECT_EQ(Sign(main_), "50");
  EXPECT_TRUE(Ends(At(main_, "leafkeep key disable fw && leafkeep key destroy fw --yes"), 0));
  main_.RestoreDisk(disk);
  EXPECT_EQ(Sign(main_), "KEY_DESTROYED");
}

TEST_P(AnchorTest, AnImportOrAPackageConsultsTheTable) {
  const Site::Image disk = main_.BackUp();
  v1::ImportKeyRequest import = OldSigner(kTiny, 'a').ImportAs("fw", kTiny, 0);
  Must(other_.client().CreateAndWait("theirs", kTiny, Proto("exportable: true")));
  const std::string package = other_.NewPath();
  EXPECT_TRUE(Ends(other_.HandOver("theirs", 5, main_, package), 0));
  for (const std::string leaf : {"0", "1"}) {
    import.mutable_settings()->set_anchored(leaf == "0");
    Must(main_.client().ImportKey(import));
    Must(main_.client().WaitForKey("fw"));
    EXPECT_TRUE(Ends(main_.Receive(package, leaf == "0" ? Strings{"--anchored"} : Strings{}), 0));
    EXPECT_EQ(Sign(main_), leaf);
    EXPECT_EQ(Sign(main_, "theirs"), leaf);
    main_.RestoreDisk(disk);
  }
}

TEST_P(AnchorTest, WithoutItsOwnTpmAVersionStopsAndOthersSign) {
  CreateAnchored();
  Must(main_.client().CreateAndWait("free", kTiny));
  Sign(main_);
  const Tpm another;
  for (const Strings& flags : {Strings{}, Strings{another.flag()}}) {
    main_.flags = flags;
    EXPECT_TRUE(Ends(main_.Run("init"), 0));
    EXPECT_TRUE(Ends(main_.Run("check"), 2, "anchor"));
    (void)main_.Run("reseed", {"--yes"});
    main_.Start();
    EXPECT_EQ(Sign(main_), "WITNESS_BEHIND");
    EXPECT_TRUE(Ends(
        At(main_, "leafkeep key update fw --anchored; leafkeep key advance fw --to 9 --yes"), 2));
    EXPECT_EQ(Sign(main_), "WITNESS_BEHIND");
    Must(main_.client().Confirm("free"));
    EXPECT_EQ(Result(main_.client().Sign("free", absl::StrCat(flags.size()))), "OK");
  }
  EXPECT_TRUE(Ends(At(other_, absl::StrCat("leafkeep key create k --anchored --algorithm ", kTiny)),
                   2, "--anchor"));

  // As the runbook has it.
  EXPECT_TRUE(Ends(main_.Run("reseed", {"--key=fw", "--next-leaf=7", "--yes"}), 0));
  const Site::Image disk = main_.BackUp();
  EXPECT_EQ(Sign(main_), "7");
  main_.RestoreDisk(disk);
  EXPECT_EQ(Sign(main_), "8");
}

TEST_P(AnchorTest, ASilentTpmCostsNoLeafAndStopsNoOtherKey) {
  CreateAnchored();
  Must(main_.client().CreateAndWait("free", kTiny));
  tpm_.CutPower();
  EXPECT_EQ(Sign(main_), "WITNESS_UNAVAILABLE");
  EXPECT_EQ(Sign(main_, "free"), "0");
  tpm_.PowerOn();
  std::string leaf;
  EXPECT_TRUE(WaitUntil([&] { return (leaf = Sign(main_)) != "WITNESS_UNAVAILABLE"; }));
  EXPECT_EQ(leaf, "0");
}

TEST_P(AnchorTest, OneDaemonUsesAnAnchorAndItsWritesAreBounded) {
  CreateAnchored();
  EXPECT_TRUE(Ends(
      main_.Run("serve", {"--plaintext", "--listen=127.0.0.1:0", "--metrics-listen=127.0.0.1:0"}),
      2, "another daemon"));
  main_.Start({"--anchor-writes-per-day=6"});
  const double before = main_.daemon().Metric("leafkeep_anchor_writes_total").value();
  Must(main_.client().BatchSign(BatchOf("fw", 2)));
  int signatures = 2;
  while (signatures < 20 && Sign(main_) == absl::StrCat(signatures)) ++signatures;
  EXPECT_EQ(Sign(main_), "QUOTA_EXCEEDED");
  EXPECT_EQ(Version(main_).next_leaf(), signatures);
  EXPECT_TRUE(
      WaitUntil([&] { return main_.daemon().Metric("leafkeep_anchor_writes_total") >= 6; }));
  EXPECT_LT(before, 6);
  EXPECT_TRUE(Ends(At(main_, "leafkeep key disable fw"), 0));
}

TEST_P(AnchorTest, TheTableFitsSmallIndicesAndSurvivesATornWrite) {
  CreateAnchored();
  EXPECT_EQ(OnTpm("tpm2_getcap handles-nv-index"), "- 0x1804C4B\n- 0x1804C4C\n");
  const Site::Image disk = main_.BackUp();
  Sign(main_);
  main_.Stop();
  Strings copies;
  for (const char* index : kIndices) {
    const std::string attributes = OnTpm("tpm2_nvreadpublic ", index);
    EXPECT_TRUE(Contains(attributes, "size: 1024"));  // An SLB9670 allows 1,664.
    EXPECT_FALSE(Contains(attributes, "orderly"));
    copies.push_back(OnTpm("tpm2_nvread --size=1024 ", index));
  }
  const size_t older = copies[0].substr(16, 8) < copies[1].substr(16, 8) ? 0 : 1;
  Write("torn", copies[older].substr(0, 16) + std::string(400, '\xff'));
  OnTpm("tpm2_nvwrite --input=torn ", kIndices[older]);
  main_.RestoreDisk(disk);
  EXPECT_EQ(Sign(main_), "1");
}

TEST_P(AnchorTest, OneIndexAloneIsTakenOnlyFromAnInitThatWasCutShort) {
  main_.Stop();
  OnTpm("tpm2_nvundefine ", kIndices[1]);
  EXPECT_TRUE(Ends(main_.Run("init"), 0));
  main_.Start();
  CreateAnchored();
  Sign(main_);
  main_.Stop();
  OnTpm("tpm2_nvundefine ", kIndices[1]);
  for (const char* command : {"init", "check"}) EXPECT_TRUE(Ends(main_.Run(command), 2, "damaged"));
}

TEST_P(AnchorTest, AHungTpmIsShownAndNoOtherKeyWaitsForIt) {
  CreateAnchored();
  // Whatever waits for the TPM now waits for longer than the client does.
  main_.Start({"--stall-timeout=300"});
  tpm_.Signal(SIGSTOP);
  std::future<bool> waiting =
      std::async(std::launch::async, [&] { return main_.client().Sign("fw", "waits").ok(); });
  Must(main_.client().CreateAndWait("free", kTiny));
  EXPECT_EQ(Sign(main_, "free"), "0");
  EXPECT_TRUE(Ends(At(main_, "leafkeep key rotate free && leafkeep key list"), 0));
  tpm_.Signal(SIGCONT);
  EXPECT_TRUE(waiting.get());

  main_.Start({"--stall-timeout=2"});
  Daemon& daemon = main_.daemon();
  EXPECT_EQ(daemon.Metric("leafkeep_anchor_up"), 1);
  tpm_.Signal(SIGSTOP);
  ASSERT_TRUE(daemon.WaitForLog("anchor_down"));  // With no call to find it out.
  EXPECT_EQ(daemon.Metric("leafkeep_anchor_up"), 0);
  EXPECT_EQ(daemon.Get("/readyz").status, 200);
  EXPECT_EQ(Sign(main_), "WITNESS_UNAVAILABLE");
  EXPECT_TRUE(Ends(At(main_, "leafkeep key disable fw"), 0));
  tpm_.Signal(SIGCONT);
  ASSERT_TRUE(daemon.WaitForLog("anchor_back"));
  EXPECT_EQ(daemon.Metric("leafkeep_anchor_up"), 1);
  EXPECT_TRUE(Ends(At(main_, "leafkeep key enable fw"), 0));
  EXPECT_EQ(Sign(main_), "1");
}

TEST_P(AnchorTest, AnchoringCannotBeUndoneAndSoNeedsApproval) {
  Create();
  Access access(
      absl::StrCat(R"({"rules": [)", Rule("admin", "*", {"admin", "read"}),
                   R"(], "approvals": [{"keys": ["*"], "for": ["admin"], "count": 1}]})"));
  main_.Start(access.DaemonFlags());
  Client admin(main_.daemon().address(), access.OptionsOf("admin"));
  EXPECT_EQ(Result(admin.UpdateKey(Proto("key: 'fw' settings { anchored: true }"))),
            "APPROVAL_REQUIRED");
  EXPECT_FALSE(FirstVersion(admin, "fw").anchored());
}

TEST_P(AnchorTest, TheRunbooksSharesGiveTheKekBack) {
  Create();
  const std::string page = ReadFile("docs/runbook.md");
  const size_t start = page.find("od -An");
  Write("kek", ReadFile(main_.stores.keks[0]));
  Ok("set -e\n" + page.substr(start, page.find("```", start) - start));
  main_.stores.keks = {folder_ / "kek.restored"};
  EXPECT_TRUE(Ends(main_.Run("check"), 0, "fw version 1 opens"));
}

// The limit that the README states.
TEST_P(AnchorTest, ATpmThatGoesBackWithTheDiskProtectsNothing) {
  CreateAnchored();
  const Site::Image disk = main_.BackUp();
  CopyFolder(tpm_.state(), folder_ / "state");
  EXPECT_EQ(Sign(main_), "0");
  main_.Stop();
  tpm_.CutPower();
  CopyFolder(folder_ / "state", tpm_.state());
  tpm_.PowerOn();
  main_.RestoreDisk(disk);
  EXPECT_EQ(Version(main_).next_leaf(), 0);
}

}  // namespace

}  // namespace leafkeep::harness
