#include <csignal>

#include "tests/cli/fixture.h"
#include "tests/harness/gates.h"

namespace leafkeep::harness {
namespace {

// Two versions of a key have each signed leaves 0 and 1, into the folder "out".
class AuditTest : public CliTest {
 protected:
  AuditTest() {
    server_ = daemon_.address();
    Ok("head -c 48 /dev/urandom | base64 > seed && mkdir out && " + import_);
    Ok("leafkeep key rotate $KEY && cd out && for f in a b c d; do echo $f > $f; done");
    Ok("leafkeep sign --key $KEY out/a out/b");
    Ok("leafkeep sign --key $KEY --key-version 2 --digest sha384 out/c out/d");
    Ok("leafkeep audit export -o ledger");
  }

  const std::string import_ =
      absl::StrCat("leafkeep key import $KEY --format seed --in seed --next-leaf 0 --yes ",
                   "--algorithm ", kTinyAlgorithm);
  const std::string check_ = "leafkeep audit check --export ledger --signatures out";
  FreshStores stores_;
  Daemon daemon_{stores_};
};

TEST_F(AuditTest, ExportAndCheckCoverEveryPageOfEveryKey) {
  const std::string second = Ok("sed -n 2p ledger");
  EXPECT_EQ(Field(second, "/leaf"), "1");
  EXPECT_EQ(Field(second, "/digest"),
            Ok("openssl dgst -sha256 -binary out/b | base64 | tr -d '\n'"));

  Ok("leafkeep key create busy --algorithm HSS-SHA256_M32_H10_W2_L2");
  Ok("leafkeep bench --key busy --count 2100 --batch 256 --concurrency 2");
  EXPECT_EQ(Ok("leafkeep audit export | sort -u | wc -l"), "2104\n");
  EXPECT_EQ(Ok("leafkeep audit export --key $KEY"), Read("ledger"));
  EXPECT_EQ(Ok("leafkeep audit export --key $KEY --key-version 2 | wc -l"), "2\n");
  EXPECT_EQ(Field(Ok("leafkeep audit check --json"), "/versions/0/signed_leaves"), "2100");

  EXPECT_TRUE(Ends(Run("leafkeep audit export --key absent -o ledger"), 2, "KEY_NOT_FOUND"));
  EXPECT_EQ(Ok("wc -l < ledger"), "4\n");

  Sql(stores_.database, "UPDATE ledger SET digest = sha256('x') WHERE leaf = 2050");
  EXPECT_TRUE(Ends(Run("leafkeep audit check"), 2, "PROBLEM: busy version 1"));
}

TEST_F(AuditTest, ExportAndCheckGoPastAGapInTheVersions) {
  {
    Gates gates(stores_.database);
    gates.HoldGeneration(true);
    Ok("leafkeep key rotate $KEY --no-wait && leafkeep key rotate $KEY --no-wait");
    Ok("leafkeep key destroy $KEY --key-version 3 --yes");
  }
  Ok("leafkeep key rotate $KEY && leafkeep sign --key $KEY --key-version 5 out/a -o five.sig");
  EXPECT_EQ(Field(Ok("leafkeep audit export --key $KEY | tail -1"), "/version"), "5");
  EXPECT_EQ(Field(Ok("leafkeep audit check --key $KEY --key-version 5 --json"), "/ok"), "true");
  Sql(stores_.database,
      "UPDATE ledger SET caller = 'x' WHERE key IN (SELECT id FROM key_version WHERE version = 5)");
  EXPECT_TRUE(Ends(Run("leafkeep audit check --key $KEY"), 2, "version 5: the entry for leaf 0"));
}

TEST_F(AuditTest, CheckNamesWhatARestoreLost) {
  const std::string dump = Dump(stores_.database);
  Ok("leafkeep key rotate $KEY && leafkeep sign --key $KEY out/a -o again.sig");
  Ok(absl::StrCat("leafkeep key create gone --algorithm ", kTinyAlgorithm));
  Restore(stores_.database, dump);
  for (const char* problem : {"version 1: leaves 2 to 2 have no record",
                              "version 3: the database has lost this version"}) {
    EXPECT_TRUE(Ends(Run("leafkeep audit check --key $KEY"), 2, problem));
    EXPECT_TRUE(Ends(Run("leafkeep audit check"), 2, problem));
  }
  EXPECT_TRUE(Ends(Run("leafkeep audit check"), 2, "PROBLEM: gone version 1"));
  EXPECT_TRUE(Ends(Run("leafkeep audit check --key gone"), 2, "PROBLEM: gone version 1"));
  MustRun(stores_.Command("write-off", {"--yes"}));
  EXPECT_TRUE(Ends(Run("leafkeep audit check"), 0, "No problems"));
}

TEST_F(AuditTest, InterruptedExportLeavesTheOlderFileAndNoOther) {
  const std::string before = Ok("ls -A; cat ledger");
  daemon_.Kill();
  Process exporter(Shell("exec leafkeep audit export -o ledger --timeout 60"), Options());
  // gRPC starts only once the new file is open.
  ASSERT_TRUE(WaitUntil([&] {
    return Run(absl::StrCat("ls -l /proc/", exporter.pid(), "/fd | grep eventfd")).exit_code == 0;
  }));
  EXPECT_NE(Ok("ls -A; cat ledger"), before);
  exporter.Signal(SIGTERM);
  EXPECT_EQ(exporter.Wait().exit_code, 128 + SIGTERM);
  EXPECT_EQ(Ok("ls -A; cat ledger"), before);
}

TEST_F(AuditTest, OfflineCheckAcceptsHonestFoldersAndDoubtsDamagedExports) {
  Ok("mkdir out/mirror && cp out/a.sig out/mirror/copy.sig");
  const std::string json = Ok(check_ + " --json");
  EXPECT_EQ(Field(json, "/signatures"), "4");
  EXPECT_EQ(Field(json, "/ambiguous"), "0");

  const std::string piped = " ledger | leafkeep audit check --export - --signatures out";
  Ok("sed 's/$/\\r/'" + piped);
  EXPECT_TRUE(Ends(Run("sed s/caller...[a-z]/\\&x/" + piped), 0,
                   "whether anyone has edited the export's callers"));
  const std::string cut =
      Ok("echo | leafkeep sign --key $KEY --key-version 2 - > unreleased; "
         "leafkeep audit export | sed '$d' > ledger; cat" +
         piped);
  EXPECT_NE(cut.find("version 2 ends before leaf 2"), std::string::npos) << cut;
  EXPECT_NE(Field(json, "/unchecked/1").find("cut off"), std::string::npos);
  EXPECT_TRUE(Ends(Run("sed 1d" + piped), 2, "lacks leaves 0 to 0"));
  EXPECT_TRUE(Ends(Run("sed 2p" + piped), 2, "leaf 1 is repeated"));
  EXPECT_TRUE(Ends(Run("sed 2s/true/false/" + piped), 2, "bad tag"));
  EXPECT_TRUE(Ends(Run("head -c 300" + piped), 2, "not a ledger entry"));
  EXPECT_TRUE(Ends(Run("mkdir none; leafkeep audit check --export ledger --signatures none"), 2,
                   "no signature"));

  EXPECT_TRUE(Ends(Run("rm out/{a,b,c,d}; " + check_), 0, "4 signatures could belong to several"));
  Ok("echo e > out/e && leafkeep sign --key $KEY out/e");
  EXPECT_TRUE(Ends(Run(check_), 2, "e.sig: leaf 2 is not logged"));
}

TEST_F(AuditTest, OfflineCheckFindsALeafThatASecondSignerRepeated) {
  const FreshStores other_stores;
  const Daemon other(other_stores);
  server_ = other.address();
  Ok(import_ + " && echo twin > out/twin && leafkeep sign --key $KEY out/twin");
  EXPECT_TRUE(Ends(Run(check_), 2, "twin.sig: leaf 0 is not logged"));
  EXPECT_TRUE(Ends(Run("rm out/{a,b,c,d,twin}; " + check_), 2, "leaf 0 is repeated"));
  EXPECT_TRUE(Ends(Run("rm out/{c,d}.sig; " + check_ + " --key $KEY --key-version 1"), 2,
                   "leaf 0 is repeated. It also signed out/a.sig"));
}

}  // namespace
}  // namespace leafkeep::harness
