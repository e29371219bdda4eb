// A release as the guide ships one: a job with only a token, two keys and two replicas.

#include <filesystem>

#include "absl/strings/str_replace.h"
#include "absl/strings/substitute.h"
#include "absl/time/clock.h"
#include "tests/access/issuer.h"
#include "tests/cli/fixture.h"
#include "tests/interop/guide.h"

namespace leafkeep::harness {
namespace {

class Release : public CliTest {
 protected:
  Release() {
    server_ = first_.address() + "," + second_->address();
    for (const std::string caller :
         {"operator", "release-manager", "security-officer", "auditor"}) {
      const ClientOptions files = access_.OptionsOf(caller);
      Write("ca.crt", ReadFile(files.ca));
      Write(caller + ".crt", ReadFile(files.cert));
      Write(caller + ".key", ReadFile(files.cert_key));
    }
    Write("token", Token(981));
    Write("fetch-token", "#!/bin/sh\necho >>fetched\ncat token\n");
    Ok("chmod +x fetch-token && mkdir images && for name in camera router; do echo $name "
       ">images/$name.bin; done");
  }

  std::string PolicyOfGuide() {
    site_.Publish({key_.jwk()});
    const std::string page = ReadFile("docs/guides/two-approvals.md");
    const size_t start = page.find("```json\n") + 8;
    return absl::StrReplaceAll(
        page.substr(start, page.find("```", start) - start),
        {{R"("audience")", R"("jwks_file": ")" + site_.jwks_file() + R"(", "audience")"}});
  }

  std::string Token(int run, int seconds = 600, std::string_view tag = "v4.2.0") const {
    return key_.Sign(absl::Substitute(
        R"({"iss": "https://ci.example.org", "aud": "leafkeep", "sub": "repo:$2", "repository_id": "4711",
            "ref": "refs/tags/$2", "sha": "5f1c9e0b", "run_id": $0, "exp": $1})",
        run, absl::ToUnixSeconds(absl::Now()) + seconds, tag));
  }

  Outcome Try(const std::string& lines) const {
    return Run(R"(set -e; unset LEAFKEEP_PLAINTEXT
      as() { leafkeep --ca ca.crt --cert "$1.crt" --cert-key "$1.key" "${@:2}"; }
      job() { leafkeep --ca ca.crt --token-command ./fetch-token "$@"; }
      ask() { job sign --key firmware-a --label release=1 "$@"; }
      agree() { for who in release-manager security-officer; do as $who approval approve --yes "$@"; done; }
      )" + lines);
  }
  std::string Do(const std::string& lines) const {
    const Outcome outcome = Try(lines);
    EXPECT_TRUE(Ends(outcome, 0)) << lines;
    return outcome.out;
  }
  void Create(const std::string& algorithm = "LMS-SHA256_M32_H10_W2") const {
    Do("as operator key create firmware-a --algorithm " + algorithm);
  }
  std::string FirstOpen(const std::string& field) const {
    return Field(Do("as auditor --json approval list"), "/approvals/0/" + field);
  }

  IssuerSite site_;
  const IssuerKey key_{"1", "EdDSA"};
  const std::string policy_ = PolicyOfGuide();
  Access access_{policy_};
  const Strings flags_ = Join(access_.DaemonFlags(), {"--allow-tokens"});
  FreshStores stores_;
  Daemon first_{stores_, flags_};
  std::optional<Daemon> second_{std::in_place, stores_, flags_};
};

TEST_F(Release, TheGuideRuns) {
  const Outcome outcome = Run("unset LEAFKEEP_PLAINTEXT; export LEAFKEEP_YES=1\n" +
                              CommandsOfGuide("guides/two-approvals.md"));
  EXPECT_TRUE(Ends(outcome, 0, "2 to sign, 2 for an administrative act"));
  EXPECT_TRUE(Ends(outcome, 0,
                   "release-manager, security-officer  release=4.2.0  " +
                       Sha256Hex(Read("images/router.bin")) + "  run_id=981, sha=5f1c9e0b"));
  EXPECT_TRUE(Ends(outcome, 0, "The export is as"));
  EXPECT_EQ(Ok("ls images/*.sig | wc -l; grep -c '^{\"event\":.*GrantApproval.*checked=true' "
               "ledger.jsonl"),
            "4\n8\n");
  EXPECT_TRUE(Ends(Run("sed -i /GrantApproval/d ledger.jsonl && leafkeep audit check --export "
                       "ledger.jsonl --public-key audit.pem"),
                   2, "was changed"));
}

TEST_F(Release, AFileSlippedInUnderTheLabelIsNamedAndNotSigned) {
  Create();
  Write("evil.bin", "evil");
  Do("mkdir slipped; cp evil.bin slipped/router.bin; ask images/*.bin slipped/router.bin || true");
  const std::string approve =
      "as release-manager approval approve --label release=1 --file images/*.bin ";
  EXPECT_TRUE(Ends(Try(approve), 2, "--yes"));
  EXPECT_TRUE(Ends(Try(approve + "ca.crt --yes"), 2, "would sign ca.crt"));
  EXPECT_TRUE(
      Ends(Try("as release-manager approval approve --label release=1 --yes"), 2, "needs --file"));
  EXPECT_EQ(Do("as auditor approval list | grep -c 'waiting, 0 of 2'"), "3\n");

  EXPECT_TRUE(Ends(Try("agree --label release=1 --file images/*.bin"), 0,
                   "which calls its file slipped/router.bin"));
  EXPECT_TRUE(Ends(Try("ask images/*.bin slipped/router.bin"), 2, "1 of 3 files were not signed"));
  EXPECT_EQ(
      Do("ls slipped; as auditor audit export --file evil.bin; as auditor audit export | wc -l"),
      "router.bin\n2\n");
}

TEST_F(Release, AllOf256FilesAreAskedForBeforeAnyIsWaitedFor) {
  Create();
  Do(R"(for i in $(seq 252); do echo $i >images/$i.bin; done
        for i in 0 00; do head -c 5M /dev/urandom >images/$i.bin; done
        ask images/*.bin --wait-for-approval 200 >out 2>err &
        until [ $(as auditor approval list | grep -c waiting) = 256 ]; do kill -0 $!; sleep 0.5; done
        job sign --key firmware-a --label release=2 images/*.bin 2>&1 | grep -c APPROVAL_REQUIRED >second || true
        agree --label release=1 --file images/*.bin
        wait $!)");
  EXPECT_EQ(Do("cat second; ls images/*.sig | wc -l"), "256\n256\n");
}

TEST_F(Release, AJobThatRunsAgainFindsItsApprovalAndNoLabelPosesAsAClaim) {
  Create();
  EXPECT_TRUE(Ends(Try("ask images/router.bin --label =sha=0"), 2, "a label needs a name"));
  const std::string sign = "ask images/router.bin --label sha=0 --request-id r";
  Do(sign + " || true");
  EXPECT_EQ(FirstOpen("claims"), R"({"run_id":"981","sha":"5f1c9e0b"})");
  EXPECT_EQ(FirstOpen("file_name"), "images/router.bin");
  const std::string id = FirstOpen("id");
  Do("as release-manager approval approve " + id +
     "; as security-officer approval approve --file images/router.bin " + id);
  EXPECT_EQ(FirstOpen("checked_by"), R"(["security-officer"])");

  for (const int run : {982, 983}) {  // The second is a replay.
    Write("token", Token(run));
    Do(sign);
  }
  const std::string entry = Do("as auditor audit export --claim sha=5f1c9e0b");
  EXPECT_EQ(Field(entry, "/claims/run_id") + Field(entry, "/labels"),
            R"(982{"release":"1","sha":"0"})");
  EXPECT_EQ(Do("as auditor audit export --claim sha=0; as auditor audit export --label run_id=982"),
            "");
  Do("as auditor audit check");
}

TEST_F(Release, ACallerWithdrawsItsOwnRequestsAndAnAdminAnyones) {
  Create();
  Do("ask images/*.bin || true");
  const std::string id = FirstOpen("id");
  Write("other", Token(1, 600, "v5"));
  EXPECT_TRUE(Ends(Try("leafkeep --ca ca.crt --token-file other approval deny " + id), 2,
                   "APPROVAL_NOT_FOUND"));
  EXPECT_TRUE(Ends(Try("as auditor approval deny " + id), 2, "NOT_ALLOWED"));
  EXPECT_TRUE(Ends(Try("job approval deny --label release=1"), 0, "It is now withdrawn"));
  EXPECT_EQ(FirstOpen("id"), "absent");
  EXPECT_TRUE(Ends(Try("agree " + id), 2, "APPROVAL_CLOSED"));

  const Outcome denied = Try(R"(ask images/*.bin --wait-for-approval 60 2>err &
      until [ $(as auditor approval list | grep -c waiting) = 2 ]; do sleep 0.1; done
      as operator approval deny $(as auditor approval list | awk '/waiting/ {print $1}') --reason $'wrong\nbranch'
      wait $! || cat err; as auditor audit events)");
  EXPECT_TRUE(Ends(denied, 0, R"(denied by operator: "wrong\nbranch")"));
  EXPECT_TRUE(Ends(denied, 0, R"(reason="wrong\nbranch")"));
}

TEST_F(Release, ACommandRenewsTheTokenAndAFileThatWillNotLastIsWarnedOf) {
  Create();
  EXPECT_TRUE(Ends(Try("leafkeep --ca ca.crt --token-file token sign --key firmware-a "
                       "images/router.bin --wait-for-approval 3600 2>err & "
                       "as auditor approval list --wait; as operator approval deny $(as auditor "
                       "approval list | awk '/waiting/ {print $1}'); "
                       "wait; cat err"),
                   0, "the token in token expires in"));
  EXPECT_TRUE(
      Ends(Try("leafkeep --ca ca.crt --token-command false whoami"), 2, "--token-command failed"));
  EXPECT_TRUE(
      Ends(Try("leafkeep --ca ca.crt --token-command yes whoami"), 2, "longer than 32 KiB"));

  Write("token", Token(1, 4));
  Write("later", Token(2));
  Do(R"(echo image | job sign --key firmware-a --label release=1 - -o piped.sig --wait-for-approval 60 &
        as auditor approval list --wait; mv later token
        until [ $(wc -l <fetched) -ge 2 ]; do sleep 0.1; done
        echo image >copy; agree --label release=1 --file copy
        wait $!)");
  EXPECT_EQ(Field(Do("as auditor audit export"), "/claims/run_id"), "2");
  EXPECT_LE(Read("fetched").size(), 4);
}

TEST_F(Release, TheProviderPassesItsLabelOnAndSaysHowToWait) {
  Create();
  const Outcome refused =
      Try(absl::StrCat("LEAFKEEP_CA=ca.crt LEAFKEEP_TOKEN_COMMAND=./fetch-token "
                       "LEAFKEEP_LABEL=release=7 OPENSSL_MODULES=",
                       std::filesystem::absolute("client/openssl").string(),
                       " openssl req -provider default -provider leafkeep -x509 -key "
                       "leafkeep:firmware-a -subj /CN=Root"));
  EXPECT_TRUE(Ends(refused, 1, "set LEAFKEEP_WAIT_FOR_APPROVAL"));
  EXPECT_EQ(refused.err.find("repeat the call"), std::string::npos);
  EXPECT_EQ(FirstOpen("labels/release"), "7");
}

TEST_F(Release, EachChangeOfThePolicyIsOneEventAndAMistypedPatternIsNamed) {
  Create();
  EXPECT_TRUE(Ends(Try("job whoami"), 0, "firmware-*  sign, admin        2"));
  const std::string mistyped = absl::StrReplaceAll(
      policy_, {{R"([{"keys": ["firmware-*"])", R"([{"keys": ["firmwear-*"])"}});
  Write("next.json", mistyped);
  const std::string sentence = R"("firmwear-*" in entry 1 of "approvals" matches no key)";
  EXPECT_TRUE(
      Ends(stores_.Run("check", {"--policy", folder_ / "next.json"}), 0, "WARNING: " + sentence));
  Write("broken.json", "{\"rules\": [{}]}");
  EXPECT_TRUE(
      Ends(stores_.Run("check", {"--policy", folder_ / "broken.json"}), 2, "rule 1 of the policy"));

  const auto changes = [&] {
    return Do("as auditor audit events --format jsonl | grep PolicyChanged");
  };
  access_.SetPolicy(mistyped, {&first_, &*second_});
  ASSERT_TRUE(WaitUntil([&] { return std::ranges::count(changes(), '\n') == 2; }));
  EXPECT_TRUE(WaitUntil([&] { return first_.Log().find("firmwear-*") != std::string::npos; }));
  second_.emplace(stores_, flags_);
  const std::string both = changes();
  EXPECT_EQ(Field(both.substr(both.find('\n') + 1), "/detail"),
            "sha256=" + Sha256Hex(mistyped) +
                R"(; removed approvals {"count":2,"for":["sign","admin"],"keys":["firmware-*"]})"
                R"(; added approvals {"count":2,"for":["sign","admin"],"keys":["firmwear-*"]})");
  EXPECT_EQ(Field(Do("as operator --json key show firmware-a"), "/approvals_to_sign"), "0");

  second_.emplace(stores_);  // In plaintext, which asks for no approval at all.
  EXPECT_NE(changes().find("sha256=none"), std::string::npos);
}

TEST_F(Release, APromotionShowsTheNewPublicKeyAndTheGaugeNamesTheKey) {
  Create();
  Do("as operator key rotate firmware-a; as operator key promote firmware-a || true");
  EXPECT_EQ(
      FirstOpen("detail"),
      "public_key_sha256=" +
          Sha256Hex(Do("as operator key public firmware-a --key-version 2 --format raw | cat")));
  EXPECT_TRUE(WaitUntil([&] {
    return Ok("curl --silent --noproxy '*' http://" + first_.metrics_address() + "/metrics")
               .find("leafkeep_key_approvals_waiting{key=\"firmware-a\"} 1") != std::string::npos;
  }));
}

using Search = CliTest;

TEST_F(Search, FindsTheEntryOfAShippedImageOrOfASignature) {
  CreateKey("HSS-SHA256_M32_H5_W8_L1");
  Write("other", "other");
  // wolfBoot: the magic, the firmware's size and a version; the digest; the signature; padding.
  Ok(R"(set -e; leafkeep sign --key $KEY other
        printf 'WOLF\10\0\0\0\1\0\4\0\1\0\0\0' >head; printf firmware >body
        cat head body | openssl dgst -sha256 -binary >digest
        leafkeep sign --key $KEY digest
        { cat head; printf '\3\0\40\0'; cat digest; printf '\40\0\20\5'; cat digest.sig; printf '\377\377\377\377'; cat body; } >wolf.bin
        LC_ALL=C sed s/firmware/firmwarf/ wolf.bin >altered.bin
        leafkeep cert root --key $KEY --subject CN=Root -o root.pem
        leafkeep sign --key $KEY --cms --attached --signer-cert root.pem body
        { head -c 20M /dev/zero; cat body.p7m; printf %016x $(stat -c %s body.p7m) | sed 's/../\\x&/g' | xargs -0 printf; } >bundle.raucb
        leafkeep sign --key $KEY --cose --attached other -o attached.cose
        leafkeep sign --key $KEY --cose body)");
  for (const auto& [search, leaf] : {std::pair("--file wolf.bin", "1"),
                                     {"--signature wolf.bin", "1"},
                                     {"--signature digest.sig", "1"},
                                     {"--file bundle.raucb", "3"},
                                     {"--signature body.p7m", "3"},
                                     {"--file attached.cose", "4"},
                                     {"--signature body.cose", "5"}}) {
    EXPECT_EQ(Field(Ok(absl::StrCat("leafkeep audit export --key $KEY ", search)), "/leaf"), leaf)
        << search;
  }
  const Outcome none = Run("leafkeep audit export --key $KEY --file altered.bin");
  EXPECT_EQ(none.out, "");
  EXPECT_TRUE(Ends(none, 0, "compared the file itself, its sha256 digest"));
  EXPECT_TRUE(Ends(none, 0, "the digest of this wolfBoot image"));
}

}  // namespace
}  // namespace leafkeep::harness
