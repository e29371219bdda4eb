// The KEK in a PKCS#11 token: SoftHSM as it is, and behind token_shim.cc.

#include <cstdlib>
#include <filesystem>
#include <future>
#include <list>

#include "tests/custody/custody_fixture.h"
#include "tests/custody/load.h"

namespace leafkeep::harness {
namespace {

class SoftHsm : public CustodyTest {
 protected:
  static constexpr char kModule[] = "/usr/lib/softhsm/libsofthsm2.so";

  SoftHsm() {
    const std::string settings =
        WriteFile(folder_ / "conf", "directories.tokendir = " + tokens_.path() + "\n");
    // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing else is running between tests.
    setenv("SOFTHSM2_CONF", settings.c_str(), /*replace=*/1);
    MustRun({"softhsm2-util", "--init-token", "--free", "--label=vault", "--so-pin=87654321",
             "--pin=s3cret-pin"});
    for (const std::string label : {"kek", "other"}) {
      MustRun({"pkcs11-tool", "--module", kModule, "--login", "--pin=s3cret-pin", "--keygen",
               "--key-type=AES:32", "--sensitive", "--private", "--label=" + label});
    }
  }

  std::string Uri(std::string_view object, std::string_view pin = "s3cret-pin\n") {
    return absl::StrCat("pkcs11:token=vault;object=", object, "?module-path=", module_,
                        "&pin-source=", WriteFile(pins_.emplace_back() / "pin", pin));
  }

  std::string module_ = kModule;
  TempDir folder_;
  TempDir tokens_;
  std::list<TempDir> pins_;
};

TEST_F(SoftHsm, KekInATokenWrapsKeysThatOnlyItOpens) {
  stores_ = {Postgres::Shared().NewDatabase(), folder_ / "witness", {Uri("kek")}};
  MustRun(stores_.Command("init"));
  Replica& replica = StartWithKey(kLms32);
  ASSERT_EQ(SignNew(replica, 2), Range(0, 2));
  replica.Relaunch();
  ASSERT_EQ(SignNew(replica, 2), Range(2, 2));
  EXPECT_FALSE(Mentions(replica.Log(), "s3cret"));

  const auto refusal_with = [&](const std::string& kek) {
    return RefusalToServe({stores_.database, stores_.witness, {kek}});
  };
  EXPECT_TRUE(Mentions(refusal_with(Uri("other")), "WRONG_KEK"));
  EXPECT_TRUE(Mentions(refusal_with(Uri("absent")), "KEK_UNAVAILABLE"));
  const std::string with_wrong_pin = refusal_with(Uri("kek", "s3cret-typo"));
  EXPECT_TRUE(Mentions(with_wrong_pin, "the HSM refused the PIN"));
  EXPECT_FALSE(Mentions(with_wrong_pin, "s3cret"));
  const std::string with_open_pin = Uri("kek");
  MustRun({"chmod", "o+r", pins_.back() / "pin"});
  EXPECT_TRUE(Mentions(refusal_with(with_open_pin), "chmod o-rwx"));

  Sql(stores_.database, "UPDATE key_version SET wrapped_secret = wrapped_tag_key");
  replica.Relaunch();
  EXPECT_TRUE(Refused(Reason::kStateCorrupt, TrySign(replica)));
}

TEST_F(SoftHsm, RewrapMovesKeysFromAFileToTheToken) {
  ASSERT_EQ(SignNew(StartWithKey(kLms32), 2), Range(0, 2));
  const Stores with_file = stores_;
  stores_.keks = {Uri("kek"), with_file.keks[0]};
  MustRun(stores_.Command("rewrap"));

  stores_.keks.pop_back();
  Replica& replica = Start();
  EXPECT_EQ(SignNew(replica, 2), Range(2, 2));
  ExpectSoundLedger(replica);
  EXPECT_TRUE(Mentions(RefusalToServe(with_file), "WRONG_KEK"));
}

TEST_F(SoftHsm, AKeyThatMovesIntoTheTokenKeepsItsId) {
  ASSERT_EQ(SignNew(StartWithKey(kLms32), 1), Range(0, 1));
  MustRun({"pkcs11-tool", "--module", kModule, "--login", "--pin=s3cret-pin", "--write-object",
           stores_.keks[0], "--type=secrkey", "--key-type=AES:32", "--usage-decrypt",
           "--label=moved"});
  stores_.keks = {Uri("moved")};
  EXPECT_EQ(SignNew(Start(), 1), Range(1, 1));
}

TEST_F(SoftHsm, SpacesAfterAPinAreIgnoredUnlessTheyArePartOfIt) {
  stores_ = {
      Postgres::Shared().NewDatabase(), folder_ / "witness", {Uri("kek", "s3cret-pin \t\r\n")}};
  EXPECT_EQ(stores_.Run("init").exit_code, 0);
  MustRun({"pkcs11-tool", "--module", kModule, "--login", "--pin=s3cret-pin", "--change-pin",
           "--new-pin=spaced "});
  stores_.keks = {Uri("kek", "spaced \n")};
  EXPECT_EQ(stores_.Run("init").exit_code, 0);
}

class SickToken : public SoftHsm {
 protected:
  SickToken() {
    module_ = std::filesystem::absolute("tests/custody/token_shim.so");
    // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing else is running between tests.
    setenv("SHIM_MODE", (folder_ / "mode").c_str(), /*replace=*/1);
    stores_ = {Postgres::Shared().NewDatabase(), folder_ / "witness", {Uri("kek")}};
  }

  void SetMode(std::string_view mode) {
    std::filesystem::rename(WriteFile(folder_ / "draft", mode), folder_ / "mode");
  }
  size_t Logins() const { return ReadFile(folder_ / "mode.logins").size(); }

  // The daemon has unwrapped "k", and none of the keys "cold-0" and on.
  Replica& StartWithColdKeys(int count) {
    MustRun(stores_.Command("init"));
    Replica& replica = StartWithKey(kLms1024, {kSweepOften});
    for (int i = 0; i < count; ++i) Must(replica.CreateAndWait(absl::StrCat("cold-", i), kLms32));
    replica.Relaunch();
    SignNew(replica, 1);
    return replica;
  }

  static bool KekBecomes(const Daemon& daemon, int up) {
    return WaitUntil([&] { return daemon.Metric("leafkeep_kek_up") == up; });
  }
};

TEST_F(SickToken, KeysThatAreUnwrappedSignWhileItHangs) {
  Replica& replica = StartWithColdKeys(8);
  SetMode("hang");
  std::list<std::future<absl::Status>> cold;
  for (int i = 0; i < 8; ++i) {
    cold.push_back(std::async(std::launch::async, [&, i] {
      return replica.Sign(absl::StrCat("cold-", i), "m").status();
    }));
  }
  EXPECT_EQ(SignNew(replica, 20), Range(1, 20));
  for (auto& call : cold) EXPECT_TRUE(Refused(Reason::kKekUnavailable, call.get()));
  EXPECT_TRUE(KekBecomes(replica, 0));
  EXPECT_EQ(replica.Get("/readyz").status, 200);

  SetMode("");
  EXPECT_TRUE(KekBecomes(replica, 1));
  EXPECT_EQ(Must(replica.Sign("cold-0", "m")).leaf(), 0);

  SetMode("hang");
  EXPECT_TRUE(KekBecomes(replica, 0));
  EXPECT_EQ(replica.Stop(), 0);
}

TEST_F(SickToken, AGeneralErrorIsNotBlamedOnTheDatabase) {
  Replica& replica = StartWithColdKeys(1);
  SetMode("general-error");
  EXPECT_TRUE(Refused(Reason::kKekUnavailable, replica.Sign("cold-0", "m")));
  EXPECT_EQ(replica.Metric("leafkeep_state_corruptions_total"), 0);
  SetMode("");
  EXPECT_TRUE(Ok(replica.Sign("cold-0", "m")));
}

TEST_F(SickToken, APinThatItComesToRefuseIsTriedOnceUntilTheFileChanges) {
  Replica& replica = StartWithColdKeys(1);
  const size_t before = Logins();
  SetMode("new-pin");
  for (int i = 0; i < 30; ++i)
    EXPECT_TRUE(Refused(Reason::kKekUnavailable, replica.Sign("cold-0", "m")));
  EXPECT_TRUE(KekBecomes(replica, 0));
  EXPECT_TRUE(Mentions(RefusalToServe(stores_), "until that file changes"));
  EXPECT_EQ(Logins(), before + 1);

  SetMode("");
  WriteFile(pins_.front() / "pin", "s3cret-pin\n");
  EXPECT_TRUE(Ok(replica.Sign("cold-0", "m")));
}

TEST_F(SickToken, AWrongPinIsTriedOnceHoweverOftenTheProgramStarts) {
  const std::string pin = WriteFile(pins_.front() / "pin", "s3cret-typo");
  for (int i = 0; i < 3; ++i) EXPECT_EQ(stores_.Run("init").exit_code, 2);
  EXPECT_EQ(Logins(), 1);
  EXPECT_FALSE(Mentions(
      Sql(stores_.database, "SELECT encode(attempt, 'escape') FROM refused_pin")[0][0], "s3cret"));

  WriteFile(pin, "s3cret-pin");
  EXPECT_EQ(stores_.Run("init").exit_code, 0);
}

class OwnNonces : public SickToken, public testing::WithParamInterface<const char*> {};
INSTANTIATE_TEST_SUITE_P(Token, OwnNonces, testing::Values("overwrite-nonce", "append-nonce"));

TEST_P(OwnNonces, KeysOpenAfterARestartAndAChangeOfKek) {
  SetMode(GetParam());
  Replica& replica = StartWithColdKeys(1);
  EXPECT_TRUE(Ok(replica.Sign("cold-0", "m")));
  EXPECT_EQ(stores_.Run("rewrap").out, "Key versions moved to the first KEK: 0\n");
  const Stores with_first = stores_;
  stores_.keks = {Uri("other")};
  EXPECT_TRUE(Mentions(RefusalToServe(stores_), "WRONG_KEK"));

  stores_.keks.push_back(with_first.keks[0]);
  Replica& with_both = Start();
  EXPECT_EQ(stores_.Run("rewrap").out, "Key versions moved to the first KEK: 2\n");
  EXPECT_EQ(SignNew(with_both, 1), Range(1, 1));
  EXPECT_TRUE(Ok(with_both.CreateAndWait("later", kLms32)));
  stores_.keks.pop_back();
  EXPECT_TRUE(Ok(Start().Sign("later", "m")));
  EXPECT_TRUE(Mentions(RefusalToServe(with_first), "WRONG_KEK"));

  Sql(stores_.database, "UPDATE key_version SET wrapped_secret = wrapped_tag_key");
  EXPECT_TRUE(Refused(Reason::kStateCorrupt, TrySign(Start())));
}

}  // namespace
}  // namespace leafkeep::harness
