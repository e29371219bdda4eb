// Bouncy Castle and Botan judge the daemon's signatures, and hand it their part-used keys.

#include <cstdint>
#include <filesystem>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/substitute.h"
#include "tests/cli/fixture.h"
#include "tests/interop/guide.h"
#include "tests/sites/site.h"

namespace leafkeep::harness {
namespace {

using absl::Substitute;

// Compiles Bouncy.java on first use.
const std::string& ClassPath() {
  static const TempDir kClasses;
  static const std::string kPath = [] {
    const std::string folder = std::filesystem::absolute("tests/interop");
    if (!std::filesystem::exists(folder + "/jars")) Fail("Run tests/interop/install first.");
    MustRun({"javac", "-J-XX:TieredStopAtLevel=1", "-cp", folder + "/jars/*", "-d", kClasses.path(),
             folder + "/Bouncy.java"});
    return kClasses.path() + ":" + folder + "/jars/*";
  }();
  return kPath;
}

class InteropTest : public CliTest {
 protected:
  InteropTest() {
    Write("message", "firmware");
    Write("altered", "firmwarf");
  }

  // A JVM is slow to start, so questions wait for Ask(). The answer must contain `answer`.
  void Expect(const std::string& command, const std::string& answer = "yes") {
    commands_.push_back(command);
    answers_.push_back(answer);
  }
  void Ask() {
    const Strings lines = absl::StrSplit(
        MustRun(Join({"java", "-XX:+UseSerialGC", "-cp", ClassPath(), "Bouncy"}, commands_),
                {.directory = folder_.path()}),
        '\n', absl::SkipEmpty());
    ASSERT_EQ(lines.size(), commands_.size());
    for (size_t i = 0; i < lines.size(); ++i) {
      EXPECT_TRUE(answers_[i] == "yes" ? lines[i] == "yes"
                                       : absl::StrContains(lines[i], answers_[i]))
          << commands_[i] << " -> " << lines[i];
    }
    commands_.clear();
    answers_.clear();
  }

  // Signs with the key, which must use `leaf`. Bouncy Castle must accept that, and nothing altered.
  void ExpectSignature(const std::string& key, uint64_t leaf, const std::string& public_key,
                       bool bare_lms = false) {
    const std::string file = Substitute("$0-$1.sig", key, leaf);
    EXPECT_EQ(
        Field(Ok(Substitute("leafkeep --json sign --key $0 message -o $1", key, file)), "/leaf"),
        std::to_string(leaf));
    std::string signature = std::string(bare_lms ? 4 : 0, '\0') + Read(file);
    Write(file, signature);
    signature.back() ^= 1;
    Write("bad-" + file, signature);
    Expect(Substitute("verify $0 message $1", public_key, file));
    Expect(Substitute("verify $0 altered $1", public_key, file), kWrong);
    Expect(Substitute("verify $0 message bad-$1", public_key, file), kWrong);
  }

  static constexpr const char* kWrong = "the signature is wrong";

 private:
  Strings commands_;
  Strings answers_;
};

TEST_F(InteropTest, BouncyCastleAcceptsTheFirstAndLastLeavesAndBothSidesOfEachBorder) {
  constexpr uint64_t kOne = 1;
  int count = 0;
  for (const auto& [algorithm, leaves] : std::vector<std::pair<std::string, std::vector<uint64_t>>>{
           {"XMSS-SHA2_10_256", {0, 511, 512, 1023}},
           {"XMSS-SHAKE256_10_256", {0, 1023}},
           {"XMSSMT-SHA2_20/4_256", {0, 31, 32, 32767, 32768, (kOne << 20) - 1}},
           {"XMSSMT-SHA2_20/4_512", {0}},
           {"XMSSMT-SHAKE_60/12_256", {(kOne << 32) - 1, kOne << 32, (kOne << 60) - 1}},
           {"LMS-SHA256_M32_H10_W4", {0, 511, 512, 1023}},
           {"LMS-SHAKE_M24_H5_W1", {0, 31}},
           {"HSS-SHA256_M32_H5_W8_L2", {0, 31, 32, 1023}},
           {"HSS-SHAKE_M32_H5_W2_L8", {0, (kOne << 40) - 1}},
           {"HSS-SHA256_M24_H5_W4_H10_W2_H5_W1_L3", {31, 32, 32767, 32768, (kOne << 20) - 1}}}) {
    SCOPED_TRACE(algorithm);
    const std::string key = Substitute("edges-$0", ++count);
    Ok(Substitute("leafkeep key create $0 --algorithm $1 && leafkeep key public $0 -o $0.pem", key,
                  algorithm));
    uint64_t next = 0;
    for (const uint64_t leaf : leaves) {
      if (leaf > next) Ok(Substitute("leafkeep key advance $0 --to $1 --yes", key, leaf));
      ExpectSignature(key, leaf, key + ".pem", algorithm.starts_with("LMS"));
      next = leaf + 1;
    }
  }
  Ask();
}

TEST_F(InteropTest, BouncyCastleAcceptsTheSignaturesOfBothSitesUnderOneKey) {
  Site giver, receiver;
  int count = 0;
  for (const auto& [algorithm, first, end] :
       std::vector<std::tuple<std::string, uint64_t, uint64_t>>{
           {"XMSS-SHA2_10_256", 1, 6},
           {"LMS-SHA256_M32_H10_W4", 1, 6},
           {"HSS-SHA256_M32_H5_W8_L2", 64, 96},
           {"XMSSMT-SHA2_20/4_256", 32768, 65536}}) {
    SCOPED_TRACE(algorithm);
    const std::string key = Substitute("shared-$0", ++count), package = giver.NewPath();
    const bool bare_lms = algorithm.starts_with("LMS");
    server_ = giver.daemon().address();
    Ok(Substitute(
        "leafkeep key create $0 --algorithm $1 --exportable && leafkeep key public $0 -o $0.pem",
        key, algorithm));
    ExpectSignature(key, 0, key + ".pem", bare_lms);
    ASSERT_TRUE(Ends(giver.HandOver(key, 5, receiver, package), 0));
    ASSERT_TRUE(Ends(receiver.Receive(package), 0));
    ExpectSignature(key, end, key + ".pem", bare_lms);
    server_ = receiver.daemon().address();
    ExpectSignature(key, first, key + ".pem", bare_lms);
  }
  Ask();
}

TEST_F(InteropTest, BouncyCastleValidatesChainsCrlsRequestsAndCms) {
  int count = 0;
  for (const std::string algorithm :
       {"LMS-SHA256_M32_H5_W8", "HSS-SHAKE_M32_H5_W4_H5_W2_L2", "XMSS-SHA2_10_256",
        "XMSSMT-SHA2_20/4_256", "ECDSA-P256-SHA256", "ECDSA-P384-SHA384", "Ed25519", "ML-DSA-44",
        "ML-DSA-65", "ML-DSA-87"}) {
    SCOPED_TRACE(algorithm);
    const std::string ca = Substitute("ca-$0", ++count);
    Ok(Substitute(R"(set -e
        leafkeep key create $0 --algorithm $1
        leafkeep key create $0-sub --algorithm $1
        leafkeep cert root --key $0 --subject CN=Root,O=Example -o $0.pem
        leafkeep cert csr --key $0-sub --subject CN=Sub -o $0-sub.csr
        leafkeep cert issue --key $0 --issuer $0.pem --csr $0-sub.csr --intermediate -o $0-sub.pem
        openssl req -new -newkey ed25519 -noenc -keyout end.key -subj /CN=End -out end.csr
        leafkeep cert issue --key $0-sub --issuer $0-sub.pem --csr end.csr --der -o $0-end.der
        leafkeep cert crl --key $0 --issuer $0.pem --revoke-serial 01 -o $0-good.crl
        leafkeep cert crl --key $0 --issuer $0.pem --revoke $0-sub.pem -o $0-revoked.crl)",
                  ca, algorithm));
    std::string forged = Read(ca + "-end.der");
    forged.back() ^= 1;
    Write(ca + "-forged.der", forged);

    const std::string verify = Substitute("leafkeep cert verify --ca $0.pem ", ca);
    Ok(verify + Substitute("--crl $0-good.crl $0-end.der $0-sub.pem", ca));
    EXPECT_TRUE(Ends(Run(verify + Substitute("$0-forged.der $0-sub.pem", ca)), 1, "signature"));
    EXPECT_TRUE(
        Ends(Run(verify + Substitute("--crl $0-revoked.crl $0-sub.pem", ca)), 1, "revoked"));

    Expect(Substitute("request $0-sub.csr", ca));
    Expect(Substitute("chain $0.pem - $0-end.der $0-sub.pem", ca));
    Expect(Substitute("chain $0.pem - $0-forged.der $0-sub.pem", ca),
           "validate certificate signat");
    Expect(Substitute("chain $0.pem $0-good.crl $0-sub.pem", ca));
    Expect(Substitute("chain $0.pem $0-revoked.crl $0-sub.pem", ca),
           "Certificate revocation after");
    if (algorithm.starts_with("XMSS")) continue;
    if (!algorithm.starts_with("LMS")) {
      Ok(Substitute("leafkeep key public $0 -o $0.pub && leafkeep sign --key $0 message -o $0.sig",
                    ca));
      Expect(Substitute("verify $0.pub message $0.sig", ca));
      Expect(Substitute("verify $0.pub altered $0.sig", ca), kWrong);
    }
    Ok(
        Substitute("cat $0-sub.pem $0.pem > chain.pem && "
                   "leafkeep sign --key $0-sub --cms --signer-cert chain.pem message -o $0.p7s",
                   ca));
    Ok(Substitute("leafkeep verify --public-key chain.pem --signature $0.p7s message", ca));
    Expect(Substitute("cms message $0.p7s", ca));
    Expect(Substitute("cms altered $0.p7s", ca), "message-digest attribute value does not match");
  }
  Ask();
}

TEST_F(InteropTest, BouncyCastleAcceptsBothFormsOfOneTreeAndOurFullestCertificateAndCrl) {
  CreateKey("HSS-SHA256_M32_H10_W8_L1");
  Ok(R"(set -e
        leafkeep sign --key $KEY --signature-format lms message
        leafkeep key public $KEY | leafkeep key public --in - --format lms -o key.lms
        leafkeep key public --in key.lms -o key.pem
        leafkeep key create $KEY-lms --algorithm LMS-SHA256_M32_H5_W4
        leafkeep key public $KEY-lms -o lms.pem
        leafkeep sign --key $KEY-lms --signature-format hss message -o counted.sig
        leafkeep cert root --key $KEY --subject 'CN=Pr\C3\BCfung+OU=A' --not-after 9999-12-31 -o root.pem
        openssl req -new -newkey ed25519 -noenc -keyout end.key -subj / -out end.csr
        leafkeep cert issue --key $KEY --issuer root.pem --csr end.csr --request-id a -o end.pem \
          --extension subjectAltName=critical,URI:urn:a certificatePolicies=1.2.3 keyUsage=nonRepudiation
        leafkeep cert crl --key $KEY --issuer root.pem --revoke end.pem --reason keyCompromise -o root.crl)");
  Expect("lms key.lms message message.sig");
  Expect("lms key.lms altered message.sig", kWrong);
  Expect("verify lms.pem message counted.sig");
  Expect("chain root.pem - end.pem");
  Expect("chain root.pem root.crl end.pem", "keyCompromise");
  Ask();
}

TEST_F(InteropTest, BouncyCastleKeysGoOnFromTheRightLeaf) {
  struct Migration {
    std::string key, kind;
    int used, shard;
    bool show_last_signature;
    uint64_t first_leaf;
  };
  const std::vector<Migration> migrations = {
      {"bc-xmss", "xmss", 3, 2, false, 3},          {"bc-xmssmt", "xmssmt", 35, 0, true, 35},
      {"bc-xmssmt-shard", "xmssmt", 3, 2, true, 3}, {"bc-lms", "lms", 3, 0, false, 3},
      {"bc-hss", "hss", 35, 0, true, 35},           {"bc-hss-shard", "hss", 31, 2, true, 31},
      {"bc-hss-unproven", "hss", 35, 0, false, 64}};
  for (const Migration& m : migrations) {
    Expect(Substitute("use $0 $1 $2 $3", m.kind, m.used, m.shard, m.key));
  }
  Ask();

  for (const Migration& m : migrations) {
    SCOPED_TRACE(m.key);
    Write("last-message", std::string(1, static_cast<char>(m.used - 1)));
    Ok(Substitute("leafkeep verify --public-key $0.pub --signature $0.last last-message", m.key));

    const std::string import =
        Substitute("leafkeep key import $0 --format bouncy-castle --in $0.key $1 --next-leaf ",
                   m.key, m.show_last_signature ? "--last-signature " + m.key + ".last" : "");
    EXPECT_TRUE(Ends(Run(absl::StrCat(import, m.used - 1)), 2, "are spent"));
    ASSERT_TRUE(Ends(Run(absl::StrCat(import, m.used)), 0, "must never sign again"));
    ExpectSignature(m.key, m.first_leaf, m.key + ".pub");
    ExpectSignature(m.key, m.first_leaf + 1, m.key + ".pub");
    EXPECT_TRUE(Ends(Run("leafkeep sign message --key " + m.key), m.shard == 0 ? 0 : 2,
                     m.shard == 0 ? "" : "KEY_EXHAUSTED"));
  }
  Ask();
}

// Botan exits 0 whatever its verdict.
TEST_F(InteropTest, BotanVerifiesWithOurExportedKey) {
  CreateKey("XMSS-SHA2_10_256");
  Ok("leafkeep key public $KEY --format botan -o key.pem && "
     "leafkeep sign --key $KEY message -o - | base64 > signature");
  EXPECT_EQ(Ok("botan verify key.pem message signature"), "Signature is valid\n");
  EXPECT_EQ(Ok("botan verify key.pem altered signature"), "Signature is invalid\n");
}

TEST_F(InteropTest, ABotanKeyGoesOnFromTheRightLeafAsTheGuideSays) {
  Ok("rm() { mv old.key kept.key; }\n" + CommandsOfGuide("guides/migrate-a-key.md"));
  EXPECT_EQ(Field(Ok("leafkeep --json verify --public-key old.pub two.bin"), "/leaf"), "1");
  EXPECT_EQ(Ok("botan verify old.pub one.bin two.bin.b64"), "Signature is invalid\n");
  const std::string again = "leafkeep key import $KEY --format botan --in kept.key --next-leaf ";
  EXPECT_TRUE(Ends(Run(again + "0"), 2, "below 1 are spent"));
  EXPECT_TRUE(Ends(Run(again + "1"), 2, "SECRET_ALREADY_HELD"));
}

TEST_F(InteropTest, BouncyCastleAcceptsWhatEachOpenSslSignsThroughTheProvider) {
  int run = 0;
  for (const auto& [openssl, version] : {std::pair("/usr/bin/openssl", "3.0."),
                                         {"$(which openssl)", "3.5."},
                                         {"$OPENSSL_4", "4.0."}}) {
    ASSERT_TRUE(Ends(Run(Substitute("$0 version", openssl)), 0, Substitute("OpenSSL $0", version)));
    for (const std::string algorithm :
         {kTinyAlgorithm, "HSS-SHA256_M32_H5_W4_L2", "XMSS-SHA2_10_256", "XMSSMT-SHA2_20/4_256",
          "SLH-DSA-SHA2-128f", "ECDSA-P256-SHA256", "ECDSA-P384-SHA384", "Ed25519", "ML-DSA-65"}) {
      const std::string key = Substitute("provider-$0", ++run);
      SCOPED_TRACE(Substitute("$0, $1, $2", key, version, algorithm));
      const bool has_cms = std::string_view(version) != "3.0." || algorithm.starts_with("ECDSA");
      const std::string count = has_cms ? "10\n" : "9\n";
      Ok(Substitute("leafkeep key create $0 --algorithm $1", key, algorithm));
      EXPECT_EQ(Ok(Substitute("mkdir $0 && cd $0 && OPENSSL_MODULES=$1/client/openssl "
                              "$1/tests/plugins/sign-everything $2 $0 $3",
                              key, std::filesystem::current_path().string(), openssl, algorithm)),
                count);
      EXPECT_EQ(Ok(Substitute("leafkeep audit export --key $0 | wc -l", key)), count);
      for (const char* command :
           {"chain $0/root.pem $0/root.crl $0/by-x509.pem", "chain $0/root.pem - $0/by-ca.pem",
            "request $0/own.csr", "ocsp $0/public.pem $0/ocsp.der",
            "verify $0/public.pem $0/message $0/dgst.sig",
            "verify $0/public.pem $0/message $0/pkeyutl.sig"}) {
        Expect(absl::StrReplaceAll(command, {{"$0", key}}));
      }
      Expect(Substitute("verify $0/public.pem $0/altered $0/dgst.sig", key), kWrong);
      if (has_cms) Expect(Substitute("cms $0/message $0/cms.der", key));
    }
  }
  Ask();
}

TEST_F(InteropTest, ImgtoolAndRaucTakeOurSignaturesAsTheManualSays) {
  Write("app.bin", std::string(5000, 'x'));
  Write("openssl.cnf",
        absl::StrCat("openssl_conf = start\n[start]\nproviders = providers\n[providers]\n",
                     "default = on\nleafkeep = on\n[on]\nactivate = 1\n"));
  Ok("mkdir content && head -c 100000 /dev/urandom >content/rootfs.img");
  Write(
      "content/manifest.raucm",
      "[update]\ncompatible=board\n[bundle]\nformat=verity\n[image.rootfs]\nfilename=rootfs.img\n");
  const std::string debian =
      absl::StrCat("openssl() { OPENSSL_CONF=openssl.cnf /usr/bin/openssl \"$@\"; }\n",
                   "rauc() { OPENSSL_CONF=openssl.cnf command rauc \"$@\"; }\n",
                   "export PATH=$PATH:$PYTHON_PROGRAMS OPENSSL_MODULES=",
                   std::filesystem::absolute("client/openssl").string(), "\n");
  const Outcome guide = Run(debian + CommandsOfGuide("guides/firmware.md", "MCUboot") +
                            CommandsOfGuide("guides/firmware.md", "RAUC"));
  EXPECT_TRUE(Ends(guide, 0, "Image was correctly validated"));
  EXPECT_TRUE(Ends(guide, 0, "Verified inline signature by 'CN = Bundles'"));
  EXPECT_EQ(Ok("leafkeep audit export --key bundles | wc -l"), "2\n");
  EXPECT_EQ(Field(Ok("leafkeep audit export --file app.signed.bin"), "/key"), "mcuboot");
  EXPECT_EQ(Field(Ok("leafkeep audit export --file update.raucb"), "/key"), "bundles");

  // RAUC, with no provider, also takes a signature that the command line has made.
  Ok(R"(set -e
      rauc extract-signature --keyring bundles.pem update.raucb old.cms
      openssl cms -verify -inform der -in old.cms -CAfile bundles.pem -out manifest
      leafkeep key create $KEY --algorithm ECDSA-P384-SHA384
      leafkeep cert root --key $KEY --subject CN=Release -o release.pem
      leafkeep sign --key $KEY --cms --attached --signer-cert release.pem manifest
      rauc replace-signature --keyring bundles.pem --signing-keyring release.pem update.raucb manifest.p7m release.raucb
      rauc info --keyring release.pem release.raucb)");
  EXPECT_NE(Run("rauc info --keyring bundles.pem release.raucb").exit_code, 0);
}

TEST_F(InteropTest, PycoseAcceptsOurCoseAndWeAcceptItsOwn) {
  const std::string cose =
      "$PYTHON_PROGRAMS/python -P " + std::filesystem::absolute("tests/interop/cose.py").string();
  int count = 0;
  for (const auto& [algorithm, number] : {std::pair("ECDSA-P256-SHA256", -7),
                                          {"ECDSA-P384-SHA384", -35},
                                          {"Ed25519", -8},
                                          {kTinyAlgorithm, -46},
                                          {"HSS-SHA256_M32_H5_W8_L2", -46},
                                          {"ML-DSA-65", -49}}) {
    for (const char* attached : {"", "--attached"}) {
      const std::string key = Substitute("cose-$0", ++count);
      Ok(
          Substitute("leafkeep key create $0 --algorithm $1 && leafkeep key public $0 -o $0.pem && "
                     "leafkeep sign --key $0 --cose $2 message -o $0",
                     key, algorithm, attached));
      EXPECT_EQ(Ok(Substitute("$0 split $1 message", cose, key)),
                Substitute("18 {1: $0}\n", number));
      if (number <= -46) {
        Expect(Substitute("verify $0.pem $0.signed $0.signature", key));
        continue;
      }
      Ok(Substitute("$0 verify $1.pem $1 message", cose, key));
      if (*attached != '\0') continue;
      EXPECT_EQ(Run(Substitute("$0 verify $1.pem $1 altered", cose, key)).exit_code, 1);
    }
  }
  Ask();
  Ok("openssl genpkey -algorithm EC -pkeyopt group:P-256 -out own.key && " + cose +
     " sign own.key own.cose message && "
     "openssl pkey -in own.key -pubout | leafkeep verify --public-key - own.cose");
}

}  // namespace
}  // namespace leafkeep::harness
