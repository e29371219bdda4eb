#include <algorithm>

#include "cli/commands/queue_watch.h"
#include "core/bytes.h"
#include "tests/cli/fixture.h"
#include "tests/harness/gates.h"

namespace leafkeep::harness {
namespace {

using KeyTest = CliTest;

TEST_F(KeyTest, CreateWaitsAndKeepsTheSettings) {
  const std::string json =
      Ok("leafkeep key create $KEY --algorithm xmss-sha2_10_192 --max-signatures 0100 --reserve 4 "
         "--successor-at 80 --auto-promote --json");
  EXPECT_EQ(Field(json, "/algorithm"), "XMSS-SHA2_10_192");
  EXPECT_EQ(Field(json, "/versions/0/state"), "KEY_STATE_ENABLED");
  EXPECT_EQ(Field(json, "/settings"),
            R"({"auto_promote":true,"max_signatures":100,"reserve":4,"successor_at":80})");
  EXPECT_TRUE(Ends(Run("leafkeep key list | grep \"^$KEY \""), 0, "██████████ 100 of 100"));
}

TEST_F(KeyTest, UpdateChangesOnlyWhatIsNamedAndAsksBeforeALimitFalls) {
  CreateKey();
  Ok("leafkeep key update $KEY --reserve 3 --successor-at 90 --auto-promote");
  const std::string json = Ok("leafkeep key update $KEY --auto-promote=false --json");
  EXPECT_EQ(Field(json, "/settings/reserve"), "3");
  EXPECT_EQ(Field(json, "/settings/auto_promote"), "false");
  EXPECT_TRUE(Ends(Run("leafkeep key update $KEY --max-signatures 10"), 2, "--yes"));
  EXPECT_TRUE(Ends(Run("leafkeep key update $KEY --max-signatures 20 --yes"), 0, "20 of 20"));
  EXPECT_TRUE(Ends(Run("leafkeep key update $KEY --max-signatures 21"), 2, "BAD_REQUEST"));
}

TEST_F(KeyTest, WrongNamesSayWhatToDo) {
  CreateKey();
  EXPECT_TRUE(Ends(Run("leafkeep key create $KEY --algorithm K2SN-MSS_10"), 2, "KEY_EXISTS"));
  EXPECT_TRUE(Ends(Run("leafkeep key create new --algorithm K2SN_10"), 2, "K2SN-MSS_10"));
  EXPECT_TRUE(Ends(Run("leafkeep key create 'A b' --algorithm K2SN-MSS_10"), 2, "BAD_REQUEST"));
  for (const std::string name : {"ML-DSA-128", "ecdsa_p256", "Ed448", "rsa"}) {
    EXPECT_TRUE(Ends(Run("leafkeep key create new --algorithm " + name), 2,
                     "and these: ECDSA-P256-SHA256"));
  }
  for (const std::string line : {"key show ", "sign - --key ", "key create new --algorithm "}) {
    EXPECT_TRUE(Ends(Run("leafkeep " + line + "$'\\xe9'"), 2, "must be UTF-8, but is '\\xe9'"));
  }
  Ok(R"(touch $'\xe9' && leafkeep sign --key $KEY $'\xe9' -o $'\xe9.sig' --json)");
  EXPECT_TRUE(Ends(Run("leafkeep key show absent"), 2, "KEY_NOT_FOUND"));
}

TEST_F(KeyTest, KeysAndFilesMayBeNamedLikeCommands) {
  Ok("leafkeep key create list --algorithm " + std::string(kTinyAlgorithm));
  EXPECT_EQ(Field(Ok("leafkeep key show list --json"), "/name"), "list");
  Ok("touch key verify && leafkeep sign --key list key verify && leafkeep verify --key list "
     "verify");
}

TEST_F(KeyTest, GenerationOfHoursNeedsConfirmation) {
  EXPECT_TRUE(
      Ends(Run("leafkeep key create $KEY --algorithm HSS-SHAKE_M32_H25_W8_L2"), 2, "--yes"));
  EXPECT_TRUE(Ends(Run("leafkeep key show $KEY"), 2, "KEY_NOT_FOUND"));
}

TEST_F(KeyTest, NoWaitReturnsAPendingKeyThatCanBeAbandoned) {
  const std::string json =
      Ok("leafkeep key create $KEY --algorithm XMSS-SHA2_20_256 --no-wait --yes --json");
  EXPECT_EQ(Field(json, "/versions/0/state"), "KEY_STATE_PENDING_GENERATION");
  EXPECT_TRUE(Ends(Run("leafkeep sign --key $KEY - < /dev/null"), 2, "KEY_NOT_READY"));
  Ok("leafkeep audit check --key $KEY && leafkeep key destroy $KEY --yes");
}

TEST_F(KeyTest, AdvanceNeedsConfirmationAndOnlyGoesForward) {
  CreateKey();
  EXPECT_TRUE(Ends(Run("leafkeep key advance $KEY --to 9"), 2, "9 leaves"));
  EXPECT_EQ(Spent(), "0");
  EXPECT_EQ(Field(Ok("leafkeep key advance $KEY --to 9 --yes --json"), "/skipped"), "9");
  EXPECT_TRUE(Ends(Run("leafkeep key advance $KEY --to 8 --yes"), 2, "BAD_REQUEST"));
  EXPECT_EQ(Field(Ok("echo a | leafkeep sign --key $KEY - --json"), "/leaf"), "9");
}

TEST_F(KeyTest, VersionsGoThroughTheirLifecycle) {
  CreateKey();
  Ok("echo a > a; leafkeep sign --key $KEY a");
  const std::string sign = "leafkeep sign --key $KEY a -o new --json";
  EXPECT_EQ(Field(Ok("leafkeep key rotate $KEY --json"), "/primary"), "false");
  EXPECT_EQ(Field(Ok(sign), "/version"), "1");
  Ok("leafkeep key promote $KEY");
  EXPECT_EQ(Field(Ok(sign), "/version"), "2");
  EXPECT_EQ(Field(Ok("leafkeep verify --key $KEY a --json"), "/version"), "1");

  const std::string first = " $KEY --key-version 1";
  EXPECT_TRUE(Ends(Run("leafkeep key destroy --yes" + first), 2, "key disable"));
  Ok("leafkeep key disable" + first);
  EXPECT_TRUE(Ends(Run(sign + " --key-version 1"), 2, "KEY_DISABLED"));
  Ok("leafkeep key enable" + first + " && " + sign + " --key-version 1");
  Ok("leafkeep key disable" + first);
  EXPECT_TRUE(Ends(Run("leafkeep key destroy" + first), 2, "--yes"));
  EXPECT_EQ(Field(Ok("LEAFKEEP_YES=1 leafkeep key destroy --json" + first), "/state"),
            "KEY_STATE_DESTROYED");
  EXPECT_TRUE(Ends(Run("leafkeep verify --key $KEY a"), 1));
}

TEST_F(KeyTest, CreateSaysThatItsKeyIsQueuedAndWaitsOn) {
  const FreshStores stores;
  Gates gates(stores.database);
  const Daemon daemon(stores);
  server_ = daemon.address();
  gates.HoldGeneration(true);
  Process create(
      Shell(absl::StrCat("leafkeep key create $KEY --exportable --algorithm ", kTinyAlgorithm)),
      Options());
  ASSERT_TRUE(WaitUntil([&] { return !create.err().empty(); }));
  gates.HoldGeneration(false);
  const Outcome outcome = create.Wait();
  EXPECT_TRUE(Ends(outcome, 0, "version 1 is queued behind other keys"));
  EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1);
}

TEST(QueueWatch, TellsOnceAndOnlyOfAWaitThatLasts) {
  cli::QueueWatch watch;
  std::string told;
  cli::QueueWatch::Clock::time_point now;
  for (const char state : std::string_view("qq.qq.qqqq.qqq")) {  // One answer a second.
    told += watch.IsTimeToTell(state == 'q', now += std::chrono::seconds(1)) ? '!' : ' ';
  }
  EXPECT_EQ(told, "        !     ");
}

class ImportTest : public CliTest {
 protected:
  const std::string import_ =
      absl::StrCat("leafkeep key import $KEY --format seed --in seed --algorithm ", kTinyAlgorithm);
};

// The key, the message and the signature's digest come from another implementation of RFC 8554.
TEST_F(ImportTest, SeedSignsAsItDidElsewhere) {
  Write("seed",
        "bed613bfa36f7e5bd2fe7ad798804da36b8ce3fce39db1c43e2353f86d5cf98e\r\n"
        "5909d3dac8464ecc94334b7dae2ce010\r\n");
  Write("public",
        "00000005000000035909d3dac8464ecc94334b7dae2ce010"
        "0835b98e488975c5c1a73350352648e0614d00ee44a516f7d2743f792f17ce0c");
  Write("message",
        AsText(*FromHex("64aa19e0cbc670abdaab04ff446b23f97d9431552cebbfa45c8522930b1ce70765"
                        "37b8564a5d7a6136b2269f6790a66d419c8ab9ba6e9e524220b6c46d7e87731574")));
  EXPECT_TRUE(Ends(Run(import_ + " --next-leaf 20 --public-key public"), 0, "never sign again"));
  EXPECT_EQ(Sha256Hex(Ok("leafkeep sign --key $KEY message -o -")),
            "d40142447d39b1f9761d58e0435463f03879598c6fbf7e61fabe67c94a6a6c70");
  EXPECT_TRUE(Ends(Run("KEY=twin; " + import_ + " --next-leaf 0 --yes"), 2, "SECRET_ALREADY_HELD"));
}

// The 64 bytes of hash-sigs: the index 100, two levels of H10 and W2, and the secret.
TEST_F(ImportTest, KeyFileShowsTheLevelsThatASeedDoesNot) {
  Ok("head -c 48 /dev/urandom > seed");
  Write("key", absl::StrCat(AsText(*FromHex("00000000000000646262ffffffffffff")), Read("seed")));
  const std::string import = "leafkeep key import $KEY --next-leaf 100 --yes ";
  EXPECT_TRUE(Ends(Run(import + "--format seed --in seed --algorithm HSS-SHA256_M32_H10_W2_L2"), 2,
                   "last signature"));
  EXPECT_TRUE(Ends(Run(import + "--format hash-sigs --in key"), 0, "starts at leaf 1024"));
  EXPECT_TRUE(Ends(Run("leafkeep key advance $KEY --to 1030"), 2, "1,024 leaves"));
}

// A new key of pyhsslms with two levels: leaf 0 of its top tree has signed a random lower one.
TEST_F(ImportTest, APyhsslmsKeyStartsUnderItsNextTopLeaf) {
  Ok(R"(tree() { printf 0000003c0000000500000003; head -c 48 /dev/urandom | od -An -tx1; printf %08x $1; }
        { printf 0000000211111111; tree 1; printf 00000004%08x 0; tree 0; } > key)");
  EXPECT_TRUE(Ends(Run("leafkeep key import $KEY --format pyhsslms --in key --next-leaf 0 --yes"),
                   0, "starts at leaf 32"));
}

TEST_F(ImportTest, DoubtfulImportCreatesNothing) {
  Ok("head -c 48 /dev/urandom > seed");
  EXPECT_TRUE(Ends(Run(import_ + " --yes"), 2, "--next-leaf"));
  EXPECT_TRUE(Ends(Run(import_ + " --next-leaf 0"), 2, "--yes"));
  EXPECT_TRUE(Ends(Run(import_ + " --next-leaf 18446744073709551615 --yes"), 2));
  EXPECT_TRUE(Ends(Run("printf 'current:\\n%096x\\nretired:\\n%096x\\n' 1 2 > seed; " + import_ +
                       " --next-leaf 0 --yes"),
                   2, "more than one block"));
  EXPECT_TRUE(
      Ends(Run("head -c 47 /dev/urandom > seed; " + import_ + " --next-leaf 0 --yes"), 2, "48"));
  EXPECT_TRUE(Ends(Run("leafkeep key show $KEY"), 2, "KEY_NOT_FOUND"));
}

// Opening the pipe's other end returns only once the import has begun to read.
TEST_F(ImportTest, CoreDumpsAreOffBeforeTheSecretIsRead) {
  Ok("mkfifo seed; " + import_ + R"( --next-leaf 0 --yes &
     { grep -E '^Max core file size +0 +0 ' /proc/$!/limits >&2 && head -c 48 /dev/urandom; } > seed
     wait $!)");
}

TEST_F(ImportTest, WrongPublicKeyFailsWithTheReason) {
  Ok("printf %096x 99 > seed; printf 0000000500000003%032x%064x 99 1 > public");
  const Outcome outcome = Run(import_ + " --next-leaf 0 --public-key public");
  EXPECT_TRUE(Ends(outcome, 2, "public key"));
  EXPECT_TRUE(Ends(outcome, 2, "failed"));
}

TEST_F(CliTest, ARepeatWithTheSameIdMakesNothingNew) {
  for (int i = 0; i < 2; ++i) {
    Ok(absl::StrCat("leafkeep key create $KEY --request-id a --algorithm ", kTinyAlgorithm));
  }
  for (int i = 0; i < 2; ++i)
    EXPECT_EQ(Field(Ok("leafkeep key rotate $KEY --request-id b --json"), "/version"), "2");
}

TEST_F(CliTest, AJobCanDeclareAKey) {
  const std::string declare = "leafkeep key create $KEY --if-missing --algorithm ";
  Ok(absl::StrCat("for i in 1 2 3; do ", declare, kTinyAlgorithm, " & jobs=\"$jobs $!\"; done;",
                  " for job in $jobs; do wait $job || exit; done; echo a | leafkeep sign --key "
                  "$KEY - -o a.sig"));
  const Outcome again = Run(declare + "lms-sha256_m32_h5_w4 --exportable=false");
  EXPECT_TRUE(Ends(again, 0, "exists already"));
  EXPECT_EQ(again.err, "");
  EXPECT_TRUE(Ends(Run(declare + kTinyAlgorithm + " --reserve 3"), 0, "settings differ"));
  EXPECT_EQ(Field(Ok(declare + kTinyAlgorithm + " --json"), "/versions/0/next_leaf"), "1");
  EXPECT_TRUE(Ends(Run(declare + "XMSS-SHA2_10_256"), 2, kTinyAlgorithm));
  EXPECT_TRUE(Ends(Run(absl::StrCat("leafkeep key create $KEY --algorithm ", kTinyAlgorithm)), 2,
                   "KEY_EXISTS"));
}

}  // namespace
}  // namespace leafkeep::harness
