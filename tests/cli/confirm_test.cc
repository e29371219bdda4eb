// `key confirm`, copies of a --dev folder, and what the audit says after a loss.

#include "tests/cli/fixture.h"

namespace leafkeep::harness {
namespace {

// Each of two keys has signed one file before a backup of both stores, and $KEY two more after it.
class ConfirmTest : public CliTest {
 protected:
  ConfirmTest() {
    server_ = daemon_.address();
    CreateKey();
    Ok(absl::StrCat("leafkeep key create other --algorithm ", kTinyAlgorithm));
    Ok("mkdir out && for f in a b c d; do echo $f > out/$f; done");
    Ok("leafkeep sign --key $KEY --label release=1 out/a && leafkeep sign --key other out/d");
    dump_ = Dump(stores_.database);
    CopyFolder(stores_.witness, folder_ / "witness");
    Ok("leafkeep sign --key $KEY out/b && leafkeep sign --key $KEY out/c");
    Ok("leafkeep audit export -o ledger");
  }

  void RestoreBoth() {
    daemon_.Kill();
    Restore(stores_.database, dump_);
    CopyFolder(folder_ / "witness", stores_.witness);
    ClearShadows(stores_.witness);
    daemon_.Restart();
  }

  FreshStores stores_;
  Daemon daemon_{stores_};
  std::string dump_;
};

TEST_F(ConfirmTest, ItShowsWhatTheStoresHoldAndOnlyATypedAnswerCounts) {
  EXPECT_TRUE(Ends(Run("leafkeep key confirm --all"), 0, "No version waits"));
  RestoreBoth();
  EXPECT_TRUE(Ends(Run("leafkeep sign --key $KEY out/b"), 2, "KEY_UNCONFIRMED"));
  EXPECT_EQ(Ok("leafkeep key list | grep -c ' unconfirmed '"), "2\n");
  EXPECT_TRUE(Ends(Run("leafkeep audit check"), 0, "other version 1 is unconfirmed"));

  const Outcome asked = Run("leafkeep key confirm --all");
  for (const char* words :
       {"other version 1", "Next leaf       1", "leaf 0, 20", "release=1", "CreateKey",
        "signed or handed leaves over", "for good?", "add --yes"}) {
    EXPECT_TRUE(Ends(asked, 2, words));
  }
  Write("settings", "LEAFKEEP_YES=1\n");
  for (const char* line : {"LEAFKEEP_YES=1 leafkeep key confirm --all",
                           "leafkeep key confirm --all --config settings"}) {
    EXPECT_TRUE(Ends(Run(line), 2, "LEAFKEEP_YES does not count"));
  }
  for (const char* wrong :
       {"", "other --all", "--all --next-leaf 5", "absent", "other --next-leaf 0",
        "other --next-leaf 33", "other --key-version 2"}) {
    EXPECT_TRUE(Ends(Run(absl::StrCat("leafkeep key confirm --yes ", wrong)), 2)) << wrong;
  }
  EXPECT_EQ(Ok("leafkeep key list | grep -c ' unconfirmed '"), "2\n");

  EXPECT_TRUE(
      Ends(Run("leafkeep key confirm $KEY --next-leaf 010 --yes"), 0, "at leaf 10: 22 signatures"));
  EXPECT_EQ(Field(Ok("LEAFKEEP_NEXT_LEAF=9 leafkeep --yes key confirm --all --json"),
                  "/confirmed/0/next_leaf"),
            "1");
  EXPECT_EQ(Field(Ok("leafkeep sign --key $KEY out/b --json"), "/leaf"), "10");
}

TEST_F(ConfirmTest, ItRefusesALeafThatSignaturesOrAnExportShowToBeUsed) {
  RestoreBoth();
  EXPECT_TRUE(Ends(Run("leafkeep key confirm --all --yes --export ledger"), 2, "has used leaf 2"));
  EXPECT_TRUE(Ends(Run("leafkeep key confirm $KEY --yes --next-leaf 2 --signatures out"), 2,
                   "out/c.sig shows"));
  EXPECT_TRUE(Ends(Run("leafkeep key confirm $KEY --yes --signatures absent"), 2, "cannot list"));
  EXPECT_EQ(Ok("leafkeep key list | grep -c ' unconfirmed '"), "2\n");
  // The files beside them show that the later signatures are not this key's.
  Ok("leafkeep key confirm other --yes --signatures out --export ledger");
  Ok("leafkeep key confirm $KEY --yes --next-leaf 3 --signatures out --export ledger");
}

TEST_F(ConfirmTest, TheAuditStillNamesALossThatWasWrittenOff) {
  Ok(absl::StrCat("leafkeep key create late --algorithm ", kTinyAlgorithm));
  Ok("leafkeep sign --key late out/c -o late.sig");
  Restore(stores_.database, dump_);
  daemon_.Restart();
  MustRun(stores_.Command("write-off", {"--yes"}));
  for (int pruned = 0; pruned < 2; ++pruned) {
    for (const char* line : {"leafkeep audit export --file out/c", "leafkeep audit check"}) {
      const Outcome outcome = Run(line);
      EXPECT_TRUE(Ends(outcome, 0, "version 1: leaves 1 to 2 have no record")) << line;
      EXPECT_TRUE(Ends(outcome, 0, "late version 1: the database has lost")) << line;
    }
    MustRun(stores_.Command("prune", {"--keep-days=0", "--yes"}));
  }
  EXPECT_TRUE(Ends(Run("leafkeep audit export --file out/a"), 0, "leaves 0 to 0 were pruned"));
}

TEST_F(CliTest, ACopyOfADevFolderSkipsAheadAndAfterARebootWaits) {
  const auto serve = [&](const char* name) {
    auto daemon =
        std::make_unique<Daemon>(Stores(), Strings{"--dev", "--data-dir", folder_ / name});
    server_ = daemon->address();
    return daemon;
  };
  const auto sign = [&] {
    return Field(Ok("leafkeep sign --key $KEY --json <(date +%N) -o sig"), "/leaf");
  };
  std::unique_ptr<Daemon> original = serve("dev");
  CreateKey();
  EXPECT_EQ(sign(), "0");
  original->Stop();
  Ok("cp -a dev copy && cp -a dev backup");

  original = serve("dev");
  EXPECT_EQ(sign(), "1");
  const std::unique_ptr<Daemon> copy = serve("copy");
  EXPECT_EQ(sign(), "2");
  EXPECT_EQ(copy->Metric("leafkeep_rollbacks_seen_total"), 1);
  server_ = original->address();
  EXPECT_EQ(sign(), "3");
  copy->Stop();
  original->Stop();

  Ok("cp -a backup/. dev");
  original = serve("dev");
  EXPECT_EQ(sign(), "4");
  original->Stop();
  ClearShadows(folder_ / "dev/witness");
  original = serve("dev");
  EXPECT_TRUE(Ends(Run("leafkeep sign --key $KEY sig"), 2, "KEY_UNCONFIRMED"));
  Ok("leafkeep key confirm --all --yes");
  EXPECT_EQ(sign(), "5");
}

TEST_F(CliTest, ANewKeyComesWithWhatCannotBeChangedLater) {
  const Outcome research = Run("leafkeep key create $KEY --algorithm PRUNE-HORST-S");
  EXPECT_TRUE(Ends(research, 0, "PRUNE-HORST is a research scheme"));
  EXPECT_TRUE(Ends(research, 0, "can never have a recovery site"));
  EXPECT_TRUE(Ends(Run("leafkeep key show $KEY"), 0, "research scheme"));
  const Outcome plain =
      Run(absl::StrCat("leafkeep key create $KEY-2 --exportable --algorithm ", kTinyAlgorithm,
                       " && ! leafkeep key show $KEY-2 | grep research"));
  EXPECT_TRUE(Ends(plain, 0));
  EXPECT_EQ(plain.err, "");
}

TEST_F(CliTest, ALimitThatOthersLeavesWouldUseUpIsRefused) {
  Ok("head -c 48 /dev/urandom | base64 > seed");
  const std::string import = absl::StrCat("leafkeep key import $KEY --format seed --in seed --yes",
                                          " --next-leaf 20 --algorithm ", kTinyAlgorithm);
  EXPECT_TRUE(Ends(Run(import + " --max-signatures 5"), 2, "give 25"));
  EXPECT_TRUE(Ends(Run(import), 0, "12 signatures left"));
  EXPECT_TRUE(Ends(Run("leafkeep key update $KEY --max-signatures 5 --yes"), 2, "give 25"));
  EXPECT_TRUE(Ends(Run("leafkeep key update $KEY --max-signatures 25"), 2, "would have 5 left"));
  EXPECT_TRUE(Ends(Run("leafkeep key list --timeout 0x10"), 2, "not a decimal number"));
}

}  // namespace
}  // namespace leafkeep::harness
