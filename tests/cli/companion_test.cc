// ECDSA, Ed25519 and ML-DSA in the daemon, and the envelopes, judged by OpenSSL's command line.

#include "absl/strings/substitute.h"
#include "tests/cli/fixture.h"
#include "tests/harness/client.h"
#include "tests/interop/guide.h"

namespace leafkeep::harness {
namespace {

struct Companion {
  const char* set;
  const char* generate;  // For `openssl genpkey`.
  const char* sign;      // For `openssl pkeyutl`, to be deterministic.
};

class CompanionTest : public CliTest {
 protected:
  CompanionTest() { Write("image", "firmware"); }
};
class EachCompanionTest : public CompanionTest, public testing::WithParamInterface<Companion> {};

TEST_P(EachCompanionTest, AnImportedKeySignsAsOpenSslDoesAndGoesThroughAKeysLife) {
  Ok(absl::StrCat("openssl genpkey -out own.key -algorithm ", GetParam().generate));
  Ok(absl::StrCat("openssl pkeyutl -sign -rawin -in image -inkey own.key -out expected ",
                  GetParam().sign));
  EXPECT_TRUE(
      Ends(Run("leafkeep key import $KEY --in own.key --max-signatures 2"), 0, GetParam().set));
  EXPECT_EQ(Ok("leafkeep key public $KEY"),
            Ok("openssl pkey -in own.key -pubout | tee public.pem"));
  for (const char* replayed : {"false", "true"}) {
    EXPECT_EQ(Field(Ok("leafkeep --json sign --key $KEY --request-id a image"), "/replayed"),
              replayed);
    EXPECT_EQ(Read("image.sig"), Read("expected"));
  }
  for (const std::string key : {"--key $KEY", "--public-key public.pem"}) {
    Ok("leafkeep verify image " + key);
    EXPECT_TRUE(Ends(Run("leafkeep verify own.key --signature image.sig " + key), 1, "NOT VALID"));
  }
  EXPECT_TRUE(Ends(Run("leafkeep verify image --public-key own.key"), 2, "holds a private key"));
  EXPECT_TRUE(Ends(Run("leafkeep key import $KEY-2 --in own.key"), 2, "SECRET_ALREADY_HELD"));
  Ok("leafkeep sign --key $KEY own.key");
  EXPECT_TRUE(Ends(Run("leafkeep sign --key $KEY public.pem"), 2, "KEY_EXHAUSTED"));
  Ok("leafkeep key rotate $KEY && leafkeep key promote $KEY && leafkeep sign --key $KEY image");
  EXPECT_NE(Read("image.sig"), Read("expected"));
  Ok("leafkeep verify --key $KEY image && leafkeep audit check --key $KEY");
}

TEST_P(EachCompanionTest, OpenSslAcceptsItsCertificatesAndCmsAndWeAcceptOpenSsls) {
  CreateKey(GetParam().set);
  Ok(absl::StrCat("openssl genpkey -out own.key -algorithm ", GetParam().generate));
  Ok(R"(set -e
      leafkeep cert root --key $KEY --subject CN=Root -o root.pem
      leafkeep cert csr --key $KEY --subject CN=Root | openssl req -verify -noout
      openssl req -new -key own.key -subj /CN=Own -out own.csr
      leafkeep cert issue --key $KEY --issuer root.pem --csr own.csr -o own.pem
      leafkeep cert crl --key $KEY --issuer root.pem -o root.crl
      openssl verify -check_ss_sig -crl_check -CAfile root.pem -CRLfile root.crl own.pem
      leafkeep cert verify --ca root.pem --crl root.crl own.pem
      leafkeep sign --key $KEY --cms --signer-cert root.pem image
      leafkeep verify --public-key root.pem image
      openssl cms -verify -binary -inform der -in image.p7s -content image -CAfile root.pem
      leafkeep sign --key $KEY --cms --attached --signer-cert root.pem image
      openssl cms -verify -inform der -in image.p7m -CAfile root.pem | cmp - image
      leafkeep verify --key $KEY image.p7m)");
  const std::string hash =
      Ok("openssl cms -cmsout -print -inform der -in image.p7s | grep -m1 -o 'sha[0-9]\\+' | tr -d "
         "'\n'");
  Ok("openssl cms -sign -binary -signer own.pem -inkey own.key -in image -out own.p7s -outform der "
     "-md " +
     hash);
  Ok("leafkeep verify --public-key own.pem --signature own.p7s image");
  EXPECT_TRUE(Ends(Run("leafkeep verify --public-key root.pem --signature own.p7s image"), 1));
}

INSTANTIATE_TEST_SUITE_P(
    All, EachCompanionTest,
    testing::Values(Companion{"ECDSA-P256-SHA256", "EC -pkeyopt group:P-256",
                              "-digest sha256 -pkeyopt nonce-type:1"},
                    Companion{"ECDSA-P384-SHA384", "EC -pkeyopt group:P-384",
                              "-digest sha384 -pkeyopt nonce-type:1"},
                    Companion{"Ed25519", "ED25519", ""},
                    Companion{"ML-DSA-44", "ML-DSA-44", "-pkeyopt deterministic:1"},
                    Companion{"ML-DSA-65", "ML-DSA-65", "-pkeyopt deterministic:1"},
                    Companion{"ML-DSA-87", "ML-DSA-87", "-pkeyopt deterministic:1"}));

TEST_F(CompanionTest, EcdsaGivesOneSignatureForAFileOfAnySizeOrItsDigest) {
  CreateKey("ECDSA-P384-SHA384");
  Ok("leafkeep key public $KEY -o public.pem");
  for (const size_t size : {size_t{0}, 5 * kMiB, 20 * kMiB}) {
    Write("image", std::string(size, 'x'));
    Ok(R"(set -e
        leafkeep sign --key $KEY image
        openssl dgst -sha384 -verify public.pem -signature image.sig image
        leafkeep sign --key $KEY --digest sha384 image -o - | cmp - image.sig
        sha384sum image | leafkeep sign --key $KEY --prehash sha384 --prehashed - | cmp - image.sig
        leafkeep verify --key $KEY --digest sha384 image
        leafkeep sign --key $KEY --signature-format fixed image
        leafkeep verify --key $KEY image
        leafkeep verify --public-key public.pem image)");
    EXPECT_EQ(Read("image.sig").size(), 96);
    EXPECT_EQ(Ok("leafkeep audit export --key $KEY --file image | wc -l"), "4\n");
  }
  EXPECT_TRUE(
      Ends(Run("leafkeep sign --key $KEY --digest sha256 image"), 2, "only digests of SHA2-384"));
}

TEST_F(CompanionTest, OnlyEcdsaHasTheFixedWidthFormInTheApi) {
  Ok(absl::StrCat("leafkeep key create fixed --algorithm ECDSA-P256-SHA256 && ",
                  "leafkeep key create fixed-lms --algorithm ", kTinyAlgorithm));
  Client client(server_);
  const auto batch = client.BatchSign(
      Proto("key: 'fixed' items { message: 'm' fixed_width: true } items { message: 'm' }"));
  const std::string fixed =
      client.Sign(Proto("key: 'fixed' message: 'm' fixed_width: true"))->signature();
  EXPECT_EQ(batch->results(0).response().signature(), fixed);
  Write("der", batch->results(1).response().signature());
  EXPECT_EQ(Ok("openssl asn1parse -inform der -in der | sed -n 's/.*INTEGER *://p' | while read n; "
               "do printf %64s $n; done | tr ' A-F' 0a-f"),
            ToHex(AsView(fixed)));

  v1::VerifyRequest request = Proto("key: 'fixed' message: 'm'");
  request.set_signature(fixed);
  EXPECT_FALSE(client.Verify(request)->valid());
  request.set_fixed_width(true);
  EXPECT_TRUE(client.Verify(request)->valid());
  EXPECT_EQ(ReasonOf(client.Sign(Proto("key: 'fixed-lms' fixed_width: true")).status()),
            Reason::kBadRequest);
  EXPECT_EQ(client.Sign("fixed-lms", "m")->leaf(), 0);
}

TEST_F(CompanionTest, KeyFilesAsOpenSslWritesThemImportOrAreRefusedWithTheCause) {
  int count = 0;
  for (const char* make :
       {"ecparam -genkey -name prime256v1", "ecparam -genkey -name secp384r1 -noout -outform der",
        "ecparam -genkey -name prime256v1 -noout | openssl ec -no_public",
        "genpkey -algorithm ML-DSA-44 -provparam ml-dsa.output_formats=seed-only"}) {
    const std::string key = absl::StrCat("$KEY-", ++count);
    Ok(absl::Substitute("openssl $0 >own.key && leafkeep key import $1 --format pkcs8 --in own.key",
                        make, key));
    EXPECT_EQ(Ok("leafkeep key public " + key), Ok("openssl pkey -in own.key -pubout"));
  }
  for (const auto& [make, words] :
       {std::pair("genpkey -algorithm EC -pkeyopt group:P-521", "secp521r1"),
        {"ecparam -genkey -name secp256k1", "secp256k1"},
        {"genpkey -algorithm ED448", "ED448"},
        {"genpkey -algorithm ML-DSA-44 -provparam ml-dsa.output_formats=priv-only",
         "its 32-byte seed"}}) {
    EXPECT_TRUE(
        Ends(Run(absl::StrCat("openssl ", make, " | leafkeep key import $KEY --in -")), 2, words));
  }
  Ok("openssl ecparam -genkey -name prime256v1 -noout -out own.key && openssl dgst -sign own.key "
     "-out image.sig image && "
     "openssl ec -in own.key -pubout -conv_form compressed | leafkeep verify --public-key - image");
}

TEST_F(CompanionTest, CoseIsVerifiedDetachedOrAttachedAndFoundInTheLedger) {
  Write("other", "firmwarf");
  int count = 0;
  for (const char* set : {kTinyAlgorithm, "HSS-SHA256_M32_H5_W4_H5_W2_L2", "ECDSA-P256-SHA256",
                          "Ed25519", "ML-DSA-44"}) {
    const std::string key = absl::StrCat("K=$KEY-", ++count, "; ");
    Ok(key + "leafkeep key create $K --algorithm " + set +
       " && leafkeep key public $K -o public.pem");
    for (const std::string attached : {"", " --attached"}) {
      Ok(absl::StrCat(key, "leafkeep sign --key $K --cose image", attached));
      for (const std::string by : {" --key $K", " --public-key public.pem"}) {
        Ok(absl::StrCat(key, "leafkeep verify image", by));
        EXPECT_TRUE(
            Ends(Run(absl::StrCat(key, "leafkeep verify other --signature image.cose", by)), 1));
        EXPECT_TRUE(Ends(Run(absl::StrCat(key, "leafkeep verify image.cose", by)),
                         attached.empty() ? 2 : 0));
      }
    }
    EXPECT_TRUE(Ends(Run("LC_ALL=C sed s/firmware/firmwarf/ image.cose | leafkeep verify "
                         "--public-key public.pem -"),
                     1));
    EXPECT_EQ(Ok(key + "leafkeep audit export --key $K --file image | wc -l"), "2\n");
  }
  CreateKey("XMSS-SHA2_10_256");
  EXPECT_TRUE(Ends(Run("leafkeep sign --key $KEY --cose image"), 2, "no standard defines COSE"));
  EXPECT_TRUE(Ends(Run("leafkeep sign --key $KEY --attached image"), 2, "--cms and --cose"));
  EXPECT_TRUE(
      Ends(Run("truncate -s 241M big && leafkeep sign --key $KEY-1 --cose big"), 2, "240 MiB"));
  EXPECT_EQ(Spent(), "0");
}

TEST_F(CompanionTest, CmsThatLeafkeepCannotJudgeIsNotCalledInvalid) {
  CreateKey("SLH-DSA-SHA2-128f");
  Ok("leafkeep cert root --key $KEY --subject CN=Root -o root.pem && leafkeep key public $KEY "
     "--format der -o key.der && "
     "leafkeep sign --key $KEY --cms --signer-cert root.pem image");
  // The last arc of the identifier, for the pre-hash mode.
  const std::string to_prehash = R"(LC_ALL=C sed 's/\x65\x03\x04\x03\x15/\x65\x03\x04\x03\x24/g' )";
  Ok(to_prehash + "key.der >prehash.der && " + to_prehash + "image.p7s >prehash.p7s");
  for (const std::string files :
       {"prehash.der", "prehash.der --signature prehash.p7s", "key.der --signature prehash.p7s"}) {
    EXPECT_TRUE(Ends(Run("leafkeep verify image --public-key " + files), 2, "not supported"));
  }
  Ok("openssl req -x509 -newkey ec -pkeyopt group:P-384 -noenc -keyout own.key -subj /CN=Own -out "
     "own.pem && "
     "openssl cms -sign -binary -md sha256 -signer own.pem -inkey own.key -in image -outform der "
     "-out image.p7s");
  EXPECT_TRUE(Ends(Run("leafkeep verify image --public-key own.pem"), 2, "not supported"));
}

TEST_F(CompanionTest, TheGuideSignsOneImageTwiceAndOneSearchFindsBoth) {
  Write("image.bin", "firmware");
  Ok(CommandsOfGuide("guides/firmware.md", "LMS and ECDSA together"));
  EXPECT_EQ(Ok("leafkeep audit export --label release=4.2.0 --file image.bin | grep -o "
               "'\"key\":\"[^\"]*\"' | sort"),
            "\"key\":\"rom-ecdsa\"\n\"key\":\"rom-lms\"\n");
}

}  // namespace
}  // namespace leafkeep::harness
