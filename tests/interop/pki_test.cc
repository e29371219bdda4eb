// `leafkeep cert` and `sign --cms` against a real daemon, and all that OpenSSL can judge.

#include <filesystem>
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

  // The same with a key and a root of OpenSSL's, which keeps the key in old.key.
  void ImportRoot() {
    Write("message", "firmware\n");
    Write("altered", "firmwarf\n");
    Ok(R"(set -e
          openssl req -x509 -newkey SLH-DSA-SHA2-128f -noenc -keyout old.key -subj /CN=Root -out root.pem
          leafkeep key import $KEY --format pkcs8 --in old.key --next-leaf 0)");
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

TEST_F(PkiTest, VerifyTakesOurCmsAndOpenSsls) {
  ImportRoot();
  Ok("leafkeep sign --key $KEY --cms --signer-cert root.pem message");
  Ok("leafkeep verify --key $KEY message && leafkeep verify --public-key root.pem message");
  EXPECT_TRUE(
      Ends(Run("openssl asn1parse -inform der -in message.p7s"), 0, "CMSAlgorithmProtection"));
  const std::string sign = "openssl cms -sign -signer root.pem -inkey old.key -in message -out s ";
  const std::string verify = "leafkeep verify --signature s --public-key root.pem ";
  for (const std::string how : {"-outform der", "-outform der -stream", "-outform pem -nodetach",
                                "", "-outform der -keyid -nocerts -md sha3-384"}) {
    Ok(absl::StrCat(sign, "-binary -md sha256 ", how));
    EXPECT_TRUE(Ends(Run(verify + "message"), 0, "Valid: message (9 bytes)")) << how;
    EXPECT_TRUE(Ends(Run(verify + "altered"), 1, "NOT VALID")) << how;
  }
  Ok(sign + "-binary -md sha256 -outform der -nodetach");
  EXPECT_TRUE(
      Ends(Run("sed -i s/firmware/firmwarf/ s; " + verify + "message"), 1, "other content"));
  EXPECT_TRUE(Ends(Run(sign + "-md sha256 -outform der; " + verify + "message"), 1, "-binary"));
  EXPECT_TRUE(Ends(Run(sign + "-binary -md sha1; " + verify + "message"), 1, "weak"));
  EXPECT_TRUE(Ends(Run(verify + "message --digest sha256"), 2, "Leave out"));
  Ok("openssl genpkey -algorithm SLH-DSA-SHA2-128f -out other.key -outpubkey other.pub");
  EXPECT_TRUE(Ends(Run("leafkeep verify --public-key other.pub message"), 1, "names CN=Root"));
}

// `openssl cms` cannot make one with these keys, so its generator of ASN.1 lays it out.
TEST_F(PkiTest, CmsWithoutAttributesSignsTheContentItself) {
  ImportRoot();
  Write("layout", R"(asn1=SEQUENCE:cms
      [cms]
      type=OID:pkcs7-signedData
      content=EXPLICIT:0,SEQUENCE:signed
      [signed]
      version=INTEGER:3
      hashes=SETWRAP,SEQWRAP,OID:sha256
      content=SEQWRAP,OID:pkcs7-data
      signers=SETWRAP,SEQUENCE:signer
      [signer]
      version=INTEGER:3
      id=IMPLICIT:0,OCTETSTRING:root
      hash=SEQWRAP,OID:sha256
      algorithm=SEQWRAP,OID:SLH-DSA-SHA2-128f
      signature=FORMAT:HEX,OCTETSTRING:)");
  Ok("openssl dgst -sign old.key -hex -r message | cut -d' ' -f1 >> layout && "
     "openssl asn1parse -genconf layout -noout -out message.p7s");
  Ok("leafkeep verify --public-key root.pem message && leafkeep verify --key $KEY message");
  EXPECT_TRUE(
      Ends(Run("leafkeep verify --public-key root.pem --signature message.p7s altered"), 1));
}

TEST_F(PkiTest, OpenSslsOtherFilesAreTakenOrNamed) {
  ImportRoot();
  Ok(R"(set -e
        openssl x509 -in root.pem -trustout -addtrust codeSigning -out trusted.pem
        openssl dgst -sign old.key -hex message > message.sig
        leafkeep verify --public-key trusted.pem message
        openssl pkcs8 -topk8 -in old.key -passout pass:word -outform der -out locked.der)");
  EXPECT_EQ(Ok("leafkeep key public --in trusted.pem --server 127.0.0.1:1"),
            Ok("openssl pkey -in old.key -pubout"));
  EXPECT_TRUE(Ends(Run("leafkeep key import new --format pkcs8 --in locked.der --next-leaf 0"), 2,
                   "encrypted"));
}

// OpenSSL has no pre-hash mode, but signs and verifies a message that FIPS 205 has framed.
TEST_F(PkiTest, AReadyDigestAndAPrehashKeyAgreeWithOpenSsl) {
  ImportRoot();
  Ok(R"(set -e
        { printf '\1\0\6\11\140\206\110\1\145\3\4\2\1'; openssl dgst -sha256 -binary message; } > framed
        openssl pkey -in old.key -pubout -outform der -out key.der
        sha256sum message | leafkeep sign --key $KEY --prehash sha256 --prehashed - > ours.sig
        openssl pkeyutl -verify -inkey old.key -in framed -sigfile ours.sig -pkeyopt message-encoding:0
        openssl pkeyutl -sign -inkey old.key -in framed -out message.sig -pkeyopt message-encoding:0)");
  std::string key = Read("key.der");
  key.at(14) = 36;  // The last arc of the identifier.
  Write("prehash.der", key);
  EXPECT_TRUE(
      Ends(Run("leafkeep verify --public-key prehash.der message"), 0, "SHA2-256 pre-hash"));
  EXPECT_TRUE(Ends(Run("leafkeep verify --public-key key.der message"), 1));
  EXPECT_TRUE(
      Ends(Run("leafkeep verify --public-key prehash.der message --prehash sha512"), 2, "ties it"));
  EXPECT_EQ(Ok("leafkeep key public --in prehash.der --format der"), key);
}

TEST_F(PkiTest, ACrlOfOpenSslIsContinuedWithItsScopeAndItsNumber) {
  ImportRoot();
  Write("index", "R\t300101000000Z\t260101000000Z,superseded\t0A\tunknown\t/CN=A\n");
  Write("number", "7A7A7A7A7A7A7A7A7A7A7A7A7A7A7A7A7A7A7A7A\n");
  Write(
      "ca.cnf",
      "[ca]\ndefault_ca=own\n[own]\ndatabase=index\ncrlnumber=number\ndefault_md=default\n"
      "[scoped]\nissuingDistributionPoint=critical,onlyuser:TRUE,fullname:URI:http://ca.example/1\n"
      "[delta]\n2.5.29.27=critical,DER:020101\n");
  const std::string make =
      "openssl ca -gencrl -config ca.cnf -keyfile old.key -cert root.pem -crldays 1 ";
  Ok(make + "-crlexts scoped -out old.crl && " + make + "-crlexts delta -out delta.crl");
  const std::string crl = "leafkeep cert crl --key $KEY --issuer root.pem ";
  EXPECT_TRUE(
      Ends(Run(crl +
               "--previous old.crl --revoke-serial-decimal 4096 --reason keyCompromise -o new.crl"),
           0, "Revoked serial 0x1000 (4096)."));
  const Outcome text = Run("openssl crl -in new.crl -CAfile root.pem -noout -text");
  for (const char* words :
       {"verify OK", "7A7A7B\n", "Distribution Point: critical", "http://ca.example/1", "Only User",
        "Number: 0A", "Superseded", "Number: 1000", "Key Compromise"}) {
    EXPECT_TRUE(Ends(text, 0, words)) << words;
  }
  EXPECT_TRUE(Ends(Run(crl + "--previous old.crl -o new.crl"), 2, "would be lost"));
  EXPECT_TRUE(Ends(Run(crl + "--previous delta.crl"), 2, "delta CRL"));
  EXPECT_TRUE(Ends(Run(crl + "--previous old.crl --revoke root.pem"), 2, "only end entities"));
}

TEST_F(PkiTest, OpenSslAcceptsEachKindOfCertificateAndWeAcceptItsChain) {
  ImportRoot();
  const std::string request = "openssl req -new -noenc -keyout any.key -out any.csr ";
  const std::string issue =
      " && leafkeep cert issue --key $KEY --issuer root.pem --csr any.csr -o any.pem ";
  Ok(request + "-newkey ed25519 -subj / -addext subjectAltName=critical,URI:urn:a");
  EXPECT_TRUE(Ends(Run("true" + issue + "--extension subjectAltName=URI:urn:a"), 2, "critical"));
  EXPECT_TRUE(Ends(Run("true" + issue +
                       "--extension subjectAltName=critical,URI:urn:a "
                       "--extension certificatePolicies=1.2.3.4,anyPolicy --extension "
                       "keyUsage=critical,nonRepudiation "
                       "--not-before 2020-02-29 --not-after 9999-12-31T23:59:59Z"),
                   0, "outlives its issuer"));
  const Outcome text =
      Run("openssl verify -CAfile root.pem any.pem && openssl x509 -in any.pem -noout -text");
  for (const char* words :
       {"Subject: \n", "URI:urn:a", "Policy: 1.2.3.4", "Any Policy", "  Non Repudiation\n",
        "Feb 29 00:00:00 2020 GMT", "Dec 31 23:59:59 9999 GMT"}) {
    EXPECT_TRUE(Ends(text, 0, words)) << words;
  }
  Ok("leafkeep cert verify --ca root.pem any.pem");

  const Outcome weak =
      Run(request +
          "-newkey rsa:1024 -sha1 -subj /CN=A -addext subjectAltName=DNS:a.example "
          "-addext basicConstraints=CA:TRUE" +
          issue);
  for (const char* words : {"RSA of 1024 bits", "weak hash: SHA1",
                            "(DNS:a.example), which is left out", "(CA:TRUE), but gets"}) {
    EXPECT_TRUE(Ends(weak, 0, words)) << words;
  }
  EXPECT_TRUE(Ends(
      Run(request + "-subj /CN=CA -newkey ec -pkeyopt group:P-256 -pkeyopt ec_param_enc:explicit" +
          issue),
      0, "explicit curve"));
  EXPECT_EQ(Run(request + "-subj /CN=CA -newkey ec -pkeyopt group:P-256 2> log" + issue +
                "--intermediate")
                .err,
            "");
  Ok("openssl req -x509 -newkey ed25519 -noenc -keyout end.key -subj /CN=End -CA any.pem -CAkey "
     "any.key -out end.pem");
  EXPECT_TRUE(Ends(Run("leafkeep cert verify --ca root.pem end.pem any.pem"), 0,
                   "CN=End, issued by CN=CA"));
  EXPECT_TRUE(
      Ends(Run("LEAFKEEP_CA=root.pem leafkeep cert verify any.pem"), 2, "--ca is required"));
  Ok("leafkeep cert crl --key $KEY --issuer root.pem --revoke any.pem -o root.crl");
  const Outcome revoked =
      Run("leafkeep cert verify --json --ca root.pem --crl root.crl end.pem any.pem");
  EXPECT_EQ(revoked.exit_code, 1);
  EXPECT_EQ(Field(revoked.out, "/problem"), "CN=CA: certificate revoked.");
}

TEST_F(PkiTest, ASubjectIsEncodedAsOpenSslEncodesIt) {
  CreateKey();
  const std::string dump = " | openssl req -noout -subject -nameopt RFC2253,dump_all,dump_der";
  EXPECT_EQ(
      Ok(R"(leafkeep cert csr --key $KEY --subject 'c=DE,S="A, B",OU=x\2Cy+CN=Pr\C3\BCfung,E=a@b.example')" +
         dump),
      Ok("openssl req -new -newkey ed25519 -noenc -keyout key -utf8 -subj "
         "'/C=DE/ST=A, B/OU=x,y+CN=Pr\xc3\xbc"
         "fung/emailAddress=a@b.example'" +
         dump));
}

TEST_F(PkiTest, ARequestIdRepeatsACertificateOrACrlForFree) {
  MakeRoot(kTinyAlgorithm);
  const std::string issue =
      "leafkeep cert issue --key $KEY --issuer root.pem --csr ec.csr --request-id ";
  const std::string crl =
      "leafkeep cert crl --key $KEY --issuer root.pem --revoke-serial a -o root.crl "
      "--request-id c > log && cat root.crl";
  const std::string certificate = Ok(issue + "a");
  const std::string list = Ok(crl);
  EXPECT_EQ(Ok(issue + "a"), certificate);
  EXPECT_EQ(Ok(crl), list);
  EXPECT_TRUE(Ends(Run(issue + "a --days 2"), 2, "REQUEST_ID_REUSED"));
  const std::string root = "leafkeep cert root --key $KEY --subject CN=B --request-id r";
  const std::string earlier = Ok(absl::StrCat(
      "CLOCK_SHIFT=-10800 LD_PRELOAD=",
      std::filesystem::absolute("tests/harness/shifted_clock.so").string(), " ", root));
  EXPECT_EQ(Ok(root), earlier);
  Write("earlier.pem", earlier);
  EXPECT_TRUE(
      Ends(Run("openssl x509 -in earlier.pem -noout -checkend $((3653 * 86400 - 2 * 3600))"), 1,
           "will expire"));
  EXPECT_EQ(Spent(), "4");

  // The result was signed, but could not be written.
  const Outcome lost =
      Run("exec 3> >(:); wait $!; leafkeep cert root --key $KEY --subject CN=A >&3");
  ASSERT_TRUE(Ends(lost, 2, "--request-id"));
  EXPECT_TRUE(Ends(Run("leafkeep cert root --key $KEY --subject CN=A " +
                       lost.err.substr(lost.err.find("--key-v"))),
                   0, "a repeat"));
}

// One kind of key signs it as a stream, and the other whole.
class LongCrl : public PkiTest, public testing::WithParamInterface<const char*> {};
INSTANTIATE_TEST_SUITE_P(Pki, LongCrl, testing::Values(kTinyAlgorithm, "SLH-DSA-SHA2-128f"));

TEST_P(LongCrl, OfOverFourMiBIsSignedAndContinued) {
  MakeRoot(GetParam());
  const std::string crl = "leafkeep cert crl --key $KEY --issuer root.pem --der -o root.crl ";
  for (int i = 0; i < 4; ++i) {
    Ok(absl::StrCat(crl, i > 0 ? "--previous root.crl" : "",
                    " --reason superseded --revoke-serial ", "$(seq -f 7", i,
                    "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaa%08g 20000) > log"));
  }
  EXPECT_GT(Read("root.crl").size(), 4 * kMiB);
  EXPECT_EQ(Ok("openssl crl -in root.crl -noout -text | grep -c 'Serial Number'"), "80000\n");
  Ok("leafkeep cert verify --ca root.pem --crl root.crl root.pem");
  if (std::string_view(GetParam()) == kTinyAlgorithm) return;  // OpenSSL has no LMS.
  EXPECT_TRUE(Ends(Run("openssl crl -in root.crl -noout -CAfile root.pem"), 0, "verify OK"));
}

TEST_F(PkiTest, TheRootCaGuideRuns) {
  Ok(CommandsOfGuide("guides/root-ca.md"));
  const std::string serial = Ok("openssl x509 -in issuing.pem -noout -serial");
  EXPECT_TRUE(Ends(Run("openssl crl -in root.crl -noout -text"), 0, serial.substr(7)));
  EXPECT_TRUE(Ends(Run("openssl x509 -in release.pem -noout -text"), 0, "Code Signing"));
}

TEST_F(PkiTest, TheWolfBootGuideRuns) {
  Write("firmware_v1_digest.bin", std::string(32, '\x80'));
  Ok(CommandsOfGuide("guides/firmware.md", "wolfBoot"));
  EXPECT_EQ(Read("boot.pub").size(), 60);
  EXPECT_EQ(Read("firmware.sig").size(), 1456);
}

}  // namespace
}  // namespace leafkeep::harness
