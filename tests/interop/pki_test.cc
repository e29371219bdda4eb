// `leafkeep cert` and `sign --cms` against a real daemon, and all that OpenSSL can judge.

#include <set>
#include <vector>

#include "tests/cli/fixture.h"
#include "tests/interop/guide.h"

namespace leafkeep::harness {
namespace {

class PkiTest : public CliTest {
 protected:
  // Makes $KEY with root.pem, a request by an ordinary key in ec.csr, and a file called message.
  void MakeRoot(const std::string& algorithm) {
    CreateKey(algorithm);
    Ok("leafkeep cert root --key $KEY --subject CN=Root -o root.pem");
    Ok("openssl req -new -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -keyout ec.key "
       "-subj /CN=Device -out ec.csr");
    Write("message", "firmware");
  }
};

TEST_F(PkiTest, EveryWayToSignSpendsALeafOfItsOwnAndIsInTheLedger) {
  MakeRoot("HSS-SHA256_M32_H5_W4_L1");
  Write("a", "a");
  Write("b", "b");
  Write("large", std::string(5 * kMiB, 'x'));
  Ok(R"(set -e
        leafkeep sign --key $KEY message
        leafkeep sign --key $KEY a b
        leafkeep sign --key $KEY large
        leafkeep cert csr --key $KEY --subject CN=Root --der -o own.csr
        leafkeep cert issue --key $KEY --issuer root.pem --csr ec.csr --der -o device.der
        leafkeep cert crl --key $KEY --issuer root.pem --revoke device.der --der -o root.crl
        leafkeep sign --key $KEY --cms --signer-cert root.pem message
        openssl x509 -in root.pem -outform der -out root.der)");
  const std::vector<std::string> ledger =
      absl::StrSplit(Ok("leafkeep audit export --key $KEY"), '\n', absl::SkipEmpty());

  // Each file ends in its signature, whose second word is the leaf.
  const size_t size = Read("a.sig").size();
  std::set<size_t> leaves;
  for (const std::string name : {"message.sig", "a.sig", "b.sig", "large.sig", "root.der",
                                 "own.csr", "device.der", "root.crl", "message.p7s"}) {
    const std::string file = Read(name);
    const size_t leaf = static_cast<uint8_t>(file[file.size() - size + 7]);
    EXPECT_TRUE(leaves.insert(leaf).second) << name;
    EXPECT_EQ(Field(ledger.at(leaf), "/leaf"), std::to_string(leaf));
    EXPECT_EQ(Field(ledger.at(leaf), "/kind"), "LEDGER_ENTRY_KIND_SIGNED");
  }
  EXPECT_EQ(ledger.size(), leaves.size());
  EXPECT_EQ(Spent(), "9");
  Ok("leafkeep audit check --key $KEY");
}

TEST_F(PkiTest, ARefusalSpendsNothing) {
  MakeRoot(kTinyAlgorithm);
  Write("old.crl", "revocations");
  const std::string issue = "cert issue --issuer root.pem --csr ";
  const std::string cms = "sign --cms --signer-cert root.pem ";
  for (const auto& [command, words] : std::vector<std::pair<std::string, std::string>>{
           {"cert root --subject Root", "TYPE=VALUE"},
           {"cert root --subject CN=Root --days 0", "--days"},
           {"cert csr --subject CN=Root -o missing/out", "missing/out"},
           {"cert csr --subject CN=Root --json", "Add -o"},
           {issue + "ec.key", "holds a private key"},
           {issue + "ec.csr -o root.pem", "would replace root.pem"},
           {issue + "ec.csr --path-length 1", "--intermediate"},
           {"cert crl --issuer ec.csr", "not a certificate"},
           {"cert crl --issuer root.pem -o old.crl", "--previous old.crl"},
           {"sign --cms message", "--signer-cert"},
           {cms + "absent", "absent"},
           {cms + "message -o message", "would replace message"},
           {cms + "message --digest sha256", "no --digest"}}) {
    EXPECT_TRUE(Ends(Run("leafkeep " + command + " --key $KEY"), 2, words)) << command;
  }
  EXPECT_EQ(Spent(), "1");
}

TEST_F(PkiTest, ACmsSignatureIsRepeatedForFree) {
  MakeRoot(kTinyAlgorithm);
  const std::string sign = "leafkeep sign --key $KEY --cms --signer-cert root.pem --request-id r ";
  Ok(sign + "message");
  EXPECT_EQ(Ok(sign + "- < message"), Read("message.p7s"));
  EXPECT_EQ(Spent(), "2");
}

class SlhDsaTest : public PkiTest, public testing::WithParamInterface<const char*> {};

TEST_P(SlhDsaTest, OpenSslAcceptsOurSignaturesChainCrlRequestAndCms) {
  MakeRoot(GetParam());
  Write("altered", "firmwarf");
  Ok(R"(set -e
        leafkeep key public $KEY -o key.pem
        leafkeep sign --key $KEY --context 0102ff message
        leafkeep cert csr --key $KEY --subject CN=Root -o own.csr
        leafkeep cert issue --key $KEY --issuer root.pem --csr ec.csr -o device.pem
        leafkeep cert crl --key $KEY --issuer root.pem -o empty.crl
        leafkeep cert crl --key $KEY --issuer root.pem --revoke device.pem -o full.crl
        leafkeep sign --key $KEY --cms --signer-cert root.pem message)");

  const std::string raw = "openssl pkeyutl -verify -pubin -inkey key.pem -sigfile message.sig -in ";
  const std::string context = " -pkeyopt hexcontext-string:0102ff";
  EXPECT_TRUE(Ends(Run(raw + "message" + context), 0, "Verified Successfully"));
  EXPECT_TRUE(Ends(Run(raw + "altered" + context), 1, "Verification Failure"));
  EXPECT_TRUE(Ends(Run(raw + "message"), 1, "Verification Failure"));

  const std::string chain =
      "openssl verify -x509_strict -check_ss_sig -CAfile root.pem -crl_check ";
  EXPECT_TRUE(Ends(Run(chain + "-CRLfile empty.crl device.pem"), 0, "OK"));
  EXPECT_TRUE(Ends(Run(chain + "-CRLfile full.crl device.pem"), 2, "certificate revoked"));
  EXPECT_TRUE(Ends(Run("openssl req -in own.csr -verify -noout"), 0, "verify OK"));

  const std::string cms =
      "openssl cms -verify -binary -inform der -in message.p7s -CAfile root.pem -content ";
  EXPECT_TRUE(Ends(Run(cms + "message"), 0, "Verification successful"));
  EXPECT_TRUE(Ends(Run(cms + "altered"), 4, "Verification failure"));
}

// One set for each hash that CMS uses on the content.
INSTANTIATE_TEST_SUITE_P(Sets, SlhDsaTest,
                         testing::Values("SLH-DSA-SHA2-128f", "SLH-DSA-SHA2-192f",
                                         "SLH-DSA-SHAKE-128f", "SLH-DSA-SHAKE-256f"));

TEST_F(PkiTest, AnOpenSslKeyIsImportedAndEachAcceptsTheOthersSignatures) {
  Write("message", "firmware");
  Ok(R"(set -e
        openssl genpkey -algorithm SLH-DSA-SHA2-128f -out old.key -outpubkey old.pub
        openssl pkeyutl -sign -inkey old.key -in message -out old.sig
        leafkeep verify --public-key old.pub --signature old.sig message
        leafkeep key import $KEY --format pkcs8 --in old.key --next-leaf 0
        leafkeep sign --key $KEY message
        openssl pkeyutl -verify -pubin -inkey old.pub -sigfile message.sig -in message)");
  EXPECT_EQ(Ok("leafkeep key public $KEY"), Read("old.pub"));
}

TEST_F(PkiTest, ARequestForAnyTypeOfKeyIsCertified) {
  MakeRoot(kTinyAlgorithm);
  for (const std::string type : {"rsa:2048", "ed25519", "ML-DSA-65", "SLH-DSA-SHA2-128f"}) {
    Ok("openssl req -new -noenc -keyout any.key -subj /CN=Any -out any.csr -newkey " + type);
    EXPECT_EQ(Ok("leafkeep cert issue --key $KEY --issuer root.pem --csr any.csr | "
                 "openssl x509 -noout -pubkey"),
              Ok("openssl pkey -in any.key -pubout"));
  }
}

TEST_F(PkiTest, TheRootCaGuideRuns) {
  Ok(CommandsOfGuide("root-ca.md"));
  const std::string serial = Ok("openssl x509 -in issuing.pem -noout -serial");
  EXPECT_TRUE(Ends(Run("openssl crl -in root.crl -noout -text"), 0, serial.substr(7)));
  EXPECT_TRUE(Ends(Run("openssl x509 -in release.pem -noout -text"), 0, "Code Signing"));
}

TEST_F(PkiTest, TheWolfBootGuideRuns) {
  Write("firmware_v1_digest.bin", std::string(32, '\x80'));
  Ok(CommandsOfGuide("wolfboot.md"));
  EXPECT_EQ(Read("boot.pub").size(), 60);
  EXPECT_EQ(Read("firmware.sig").size(), 1456);
}

}  // namespace
}  // namespace leafkeep::harness
