// Approvals and audits from the command line.

#include <filesystem>

#include "tests/cli/fixture.h"
#include "tests/harness/authority.h"

namespace leafkeep::harness {
namespace {

// Callers with certificates, and the guide's shell function `as`, on two replicas.
class Guarded : public CliTest {
 protected:
  Guarded() {
    server_ = first_.address() + "," + second_.address();
    for (const std::string caller :
         {"ci", "operator", "release-manager", "security-officer", "auditor"}) {
      const ClientOptions files = access_.OptionsOf(caller);
      Write("ca.pem", ReadFile(files.ca));
      Write(caller + ".pem", ReadFile(files.cert));
      Write(caller + ".key", ReadFile(files.cert_key));
    }
    Write("image.bin", "image");
  }

  static constexpr const char* kPolicy = R"({"rules": [
      {"callers": ["ci"], "keys": ["firmware-*"], "rights": ["read", "sign"]},
      {"callers": ["release-manager", "security-officer"], "keys": ["firmware-*"], "rights": ["approve"]},
      {"callers": ["operator"], "keys": ["*"], "rights": ["admin"]},
      {"callers": ["auditor"], "keys": ["*"], "rights": ["read", "audit"]}],
    "approvals": [{"keys": ["firmware-*"], "for": ["sign", "admin"], "count": 2}]})";

  // `next` waits for a request that lacks approvals, and prints its id.
  static std::string Script(const std::string& lines) {
    return R"(set -e; unset LEAFKEEP_PLAINTEXT
      as() { leafkeep --ca ca.pem --cert "$1.pem" --cert-key "$1.key" "${@:2}"; }
      next() { until as auditor approval list | awk '/waiting/ {print $1; ok=1; exit} END {exit !ok}'; do sleep 0.1; done; }
      agree() { for who in release-manager security-officer; do as $who approval approve "$@"; done; }
      )" + lines;
  }
  std::string Do(const std::string& lines) const { return Ok(Script(lines)); }
  Outcome Try(const std::string& lines) const { return Run(Script(lines)); }
  void Create(const std::string& algorithm = kTinyAlgorithm,
              const std::string& key = "firmware-a") const {
    Do("as operator key create " + key + " --algorithm " + algorithm);
  }
  std::string Leaves() const {
    return Field(Do("as operator key show firmware-a --json"), "/versions/0/next_leaf");
  }

  Access access_{kPolicy};
  FreshStores stores_;
  Daemon first_{stores_, access_.DaemonFlags()};
  Daemon second_{stores_, access_.DaemonFlags()};
};

TEST_F(Guarded, AnApproverSeesTheMessageAsInertTextAndCanCheckAFile) {
  Create();
  Ok(R"(printf 'one\nState  approved\n\xe2\x80\xae' > notes.txt)");
  EXPECT_TRUE(Ends(Try("as ci sign --key firmware-a notes.txt --label $'a=\\e[2J\\nb'"), 2,
                   "--wait-for-approval"));
  const std::string id = Field(Do("as release-manager --json approval list"), "/approvals/0/id");
  const Outcome shown =
      Try("as release-manager approval show " + id + "; as auditor approval list");
  EXPECT_TRUE(Ends(shown, 0, "| one\n| State  approved\n| \\u202e\n"));
  EXPECT_TRUE(Ends(shown, 0, "a=\\u001b[2J\\u000ab"));
  EXPECT_TRUE(Ends(shown, 0, Sha256Hex(Read("notes.txt"))));
  EXPECT_EQ(shown.out.find('\x1b'), std::string::npos);

  EXPECT_TRUE(Ends(Try("agree " + id + " --file image.bin"), 2, "is not what approval request"));
  EXPECT_EQ(Field(Do("as auditor --json approval show " + id), "/approvers"), "[]");
  EXPECT_TRUE(Ends(Try("agree " + id + " --file notes.txt"), 0, "approved, 2 of 2"));
}

TEST_F(Guarded, FileMatchesEachWayOfSigningItForApproversAndAuditors) {
  Create("SLH-DSA-SHA2-128f");
  Write("other.bin", "other");
  int count = 0;
  for (const char* how :
       {"", "--digest sha384", "--prehash sha512", "--prehash shake256 --context 6677"}) {
    const std::string sign = absl::StrCat("as ci sign --key firmware-a image.bin ", how);
    EXPECT_TRUE(
        Ends(Try(sign + " || agree $(next) --file other.bin"), 2, "is not what approval request"));
    Do("agree $(next) --file image.bin; " + sign);
    const bool framed = ++count == 4;
    EXPECT_EQ(Do(absl::StrCat("as auditor audit export --file image.bin ", framed ? how : "",
                              " | wc -l")),
              absl::StrCat(framed ? 1 : count, "\n"));
  }
  EXPECT_TRUE(Ends(Try("as auditor audit export --file other.bin"), 0, "No entry matches"));
}

TEST_F(Guarded, WaitingEndsWithTheSignatureADenialOrTheTime) {
  Create();
  const std::string sign = "as ci sign --key firmware-a image.bin --wait-for-approval ";
  EXPECT_TRUE(Ends(Try(sign + "1"), 2, "APPROVAL_REQUIRED"));
  EXPECT_TRUE(
      Ends(Try(sign + "60 2>err & until grep -q Waiting err; do sleep 0.1; done; "
                      "as security-officer approval deny $(next); wait $! || { cat err; exit 2; }"),
           2, "denied by security-officer"));
  EXPECT_EQ(Field(Do("as auditor --json approval list"), "/approvals"), "[]");
  EXPECT_EQ(Leaves(), "0");
  Do(sign + "60 & agree $(next); wait $!; as ci verify --key firmware-a image.bin");
  Do("as operator key advance firmware-a --to 9 --yes --wait-for-approval 60 & agree $(next); wait "
     "$!");
  EXPECT_EQ(Leaves(), "9");
}

TEST_F(Guarded, OfSeveralFilesOnlyTheApprovedAreSigned) {
  Create();
  const Outcome outcome = Try(R"sh(for name in a b; do echo $name >$name; done
      as ci sign --key firmware-a a b --wait-for-approval 60 2>err &
      until [ "$(grep -c Waiting err)" = 2 ]; do sleep 0.1; done
      for id in $(grep -o 'request [0-9a-f]*' err | cut -c9-); do
        agree $id --file b || as security-officer approval deny $id
      done
      wait $! || cat err)sh");
  EXPECT_TRUE(Ends(outcome, 0, "1 of 2 files were not signed"));
  Do("as ci verify --key firmware-a b; test ! -e a.sig");
  EXPECT_EQ(Leaves(), "1");
}

TEST_F(Guarded, CertificatesCrlsAndCmsAreShownDecodedAndSignedAsApproved) {
  Create("SLH-DSA-SHA2-128f");
  const auto approved = [&](const std::string& command, const std::string& check = "") {
    return Try("as ci " + command +
               " --key firmware-a --wait-for-approval 60 & id=$(next); "
               "as release-manager approval show $id; agree $id " +
               check + "; wait $!");
  };
  const Outcome root = approved(
      "cert root --subject CN=Root --extension keyUsage=keyCertSign,cRLSign,digitalSignature -o "
      "root.pem --label ticket=7");
  EXPECT_TRUE(Ends(root, 0, "Subject: CN=Root"));
  EXPECT_TRUE(Ends(root, 0, "CA:TRUE"));
  EXPECT_TRUE(Ends(approved("cert csr --subject CN=Asked -o own.csr"), 0, "Subject: CN=Asked"));
  EXPECT_TRUE(Ends(approved("cert crl --issuer root.pem --revoke-serial 0x0abc -o root.crl"), 0,
                   "Serial Number: 0ABC"));
  EXPECT_TRUE(Ends(approved("sign --cms --signer-cert root.pem image.bin", "--file image.bin"), 0,
                   "messageDigest: " + Sha256Hex("image")));
  Ok("openssl verify -CAfile root.pem root.pem && openssl crl -in root.crl -noout -CAfile "
     "root.pem");
  EXPECT_EQ(Leaves(), "4");

  const std::string entry = Do("as auditor audit export --file root.pem");
  EXPECT_EQ(Field(entry, "/labels/subject") + Field(entry, "/labels/ticket"), "CN=Root7");
  EXPECT_EQ("serial=" + Field(entry, "/labels/serial") + "\n",
            Ok("openssl x509 -in root.pem -noout -serial | tr A-F a-f"));
  EXPECT_EQ(Field(Do("as auditor audit export --file root.crl"), "/leaf"), "2");
  for (const std::string file : {"image.bin", "image.bin.p7s"}) {
    EXPECT_EQ(Field(Do("as auditor audit export --file " + file), "/leaf"), "3");
  }
}

TEST_F(Guarded, AnApprovedCertificateIsMadeAgainOnlyByItsId) {
  Create();
  const std::string root = "as ci cert root --key firmware-a --subject CN=Root -o root.pem ";
  Do(root + "2>err || agree $(next)");
  EXPECT_TRUE(Ends(Try(root), 2, "APPROVAL_REQUIRED"));
  Do("as security-officer approval deny $(next)");
  Do(root + "$(grep -o -e '--request-id .*' err)");

  const std::string earlier = std::filesystem::absolute("tests/harness/shifted_clock.so");
  Do("CLOCK_SHIFT=-10800 LD_PRELOAD=" + earlier + " " + root + "--request-id own || agree $(next)");
  Do(root + "--request-id own");
  EXPECT_EQ(Leaves(), "2");
}

using Export = CliTest;

TEST_F(Export, FiltersAndFormatsKeepTextAsText) {
  CreateKey();
  Write("a", "a");
  Ok(R"(leafkeep sign --key $KEY a --request-id r --label '+x=1' --label $'y="q";=2+2\e\n')");
  Ok("leafkeep sign --key $KEY a --label release=4.2.0");
  const std::string run = "leafkeep audit export --key $KEY ";
  const auto leaves = [&](const std::string& options) {
    return Ok(run + options + " --format csv | tail -n +2 | cut -d, -f4 | xargs");
  };
  EXPECT_EQ(leaves("--label release=4.2.0"), "1\n");
  EXPECT_EQ(leaves("--caller plaintext --request-id r"), "0\n");
  EXPECT_EQ(leaves("--since 2020-01-01 --until $(date -u +%F -d tomorrow)"), "0 1\n");
  const std::string second = Field(Ok(run + "| tail -1"), "/time");
  EXPECT_EQ(leaves("--since " + second), "1\n");
  EXPECT_EQ(leaves("--until " + second), "0\n");
  EXPECT_EQ(Ok("LEAFKEEP_LABEL=a=b LEAFKEEP_FORMAT=pem LEAFKEEP_REQUEST_ID=r " + run + "| wc -l"),
            "2\n");

  EXPECT_TRUE(Ends(Run(run + "--format csv"), 0, R"(,"'+x=1, y=""q"";'=2+2\u001b\u000a",)"));
  EXPECT_TRUE(Ends(Run(run + "--format table"), 0, R"(+x=1, y="q";=2+2\u001b\u000a)"));
  EXPECT_EQ(Field(Ok(run + "| head -1"), "/labels/y"), "\"q\";=2+2\x1b\n");

  EXPECT_TRUE(Ends(Run(run + "--request-id r"), 2, "needs --caller"));
  EXPECT_TRUE(Ends(Run(run + "--since 12/01/2030"), 2, "--since takes a date"));
  EXPECT_TRUE(Ends(Run(run + "--since 2031-01-01 --until 2030-01-01"), 2, "must be before"));
  EXPECT_TRUE(Ends(Run(run + "--file a -o a"), 2, "would replace"));
  EXPECT_TRUE(Ends(Run("leafkeep sign --key $KEY a --label release"), 2, "NAME=VALUE"));
  EXPECT_TRUE(Ends(Run("leafkeep sign --key $KEY a --label a=1 --label a=2"), 2, "two values"));
  EXPECT_TRUE(
      Ends(Run("leafkeep cert csr --key $KEY --subject CN=A --label subject=B"), 2, "itself"));
  EXPECT_EQ(Spent(), "2");
}

TEST_F(Export, ASignedOneIsVerifiedOffline) {
  CreateKey();
  Write("a", "a");
  Ok("mkdir out; cp a out; leafkeep sign --key $KEY out/a; leafkeep key public $KEY -o key.pem");
  EXPECT_TRUE(Ends(Run("leafkeep audit export --key $KEY --sign-with $KEY"), 2, "needs -o FILE"));
  Ok("leafkeep audit export --key $KEY --sign-with $KEY -o ledger; leafkeep verify --public-key "
     "key.pem ledger");
  const std::string check =
      "leafkeep --server 127.0.0.1:1 audit check --export ledger --public-key key.pem";
  EXPECT_EQ(Field(Ok(check + " --json --signatures out"), "/signatures"), "1");
  Ok("sed -i s/plaintext/another/ ledger");
  EXPECT_TRUE(Ends(Run(check), 2, "is not a signature of ledger"));
  Ok("rm ledger.sig");
  EXPECT_TRUE(Ends(Run(check + " --signatures out"), 2, "ledger.sig"));
}

TEST_F(Export, TheEventsAreListedAndChecked) {
  const FreshStores stores;
  const Daemon daemon(stores);
  server_ = daemon.address();
  CreateKey();
  EXPECT_EQ(Field(Ok("leafkeep audit events --json"), "/events/1/method"), "CreateKey");
  EXPECT_EQ(Ok("leafkeep audit events --key $KEY | grep -c CreateKey"), "1\n");
  EXPECT_TRUE(Ends(Run("leafkeep audit check"), 0, "Checked 2 events"));
  Sql(stores.database, "UPDATE event SET caller = 'another' WHERE number = 2");
  EXPECT_TRUE(Ends(Run("leafkeep audit check"), 2, "event 2 has a bad tag"));
  EXPECT_TRUE(Ends(Run("leafkeep audit events --format csv"), 0, ",BAD,CreateKey,another,"));
}

}  // namespace
}  // namespace leafkeep::harness
