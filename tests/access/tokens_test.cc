// OIDC tokens in place of certificates, on both ports.

#include <filesystem>
#include <map>

#include "absl/strings/str_replace.h"
#include "absl/strings/substitute.h"
#include "absl/time/clock.h"
#include "tests/access/curl.h"
#include "tests/access/issuer.h"
#include "tests/service/fixture.h"

namespace leafkeep::harness {
namespace {

constexpr const char* kGrpcsOwn[] = {
    "/grpc.health.v1.Health/Check", "/grpc.reflection.v1.ServerReflection/ServerReflectionInfo",
    "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo"};
constexpr const char* kListServices = "\x3a\x01*";  // A health check takes it as empty.

std::string In(int64_t seconds) { return absl::StrCat(absl::ToUnixSeconds(absl::Now()) + seconds); }

class TokensTest : public CliTest {
 protected:
  TokensTest() { site_.Publish({key_.jwk()}); }

  std::string FromFile() const {
    return absl::Substitute(R"("jwks_file": "$0")", site_.jwks_file());
  }
  std::string ByDiscovery() const {
    return absl::Substitute(R"("ca_file": "$0")", site_.ca_file());
  }

  std::string PolicyWith(const std::string& source, std::string_view audience = "leafkeep") const {
    return absl::Substitute(
        R"({"issuers": [{"name": "ci", "issuer": "$0", "audience": "$1", $2}], "rules": [$3, $4, $5]})",
        site_.url(), audience, source, Rule("admin", "*", {"admin", "audit"}),
        Rule("*", "*", {"read"}),
        Rule("oidc:ci:repo:*", "k", {"sign"}, R"(, "claims": {"ref": "refs/tags/*"})"));
  }

  void Start(const std::string& source, const Strings& flags = {"--allow-tokens"}) {
    access_.emplace(PolicyWith(source));
    daemon_.emplace(stores_, Join(Join(access_->DaemonFlags(), {kHttpListen}), flags));
    admin_.emplace(daemon_->address(), access_->OptionsOf("admin"));
    Must(admin_->CreateAndWait("k", "LMS-SHA256_M32_H10_W2"));
  }

  // The claims of a good token, but for `changes`. An empty value leaves a claim out.
  std::string Claims(std::map<std::string, std::string> changes = {}) const {
    changes.insert({{"iss", "\"" + site_.url() + "\""},
                    {"aud", R"("leafkeep")"},
                    {"sub", R"("repo:firmware")"},
                    {"ref", R"("refs/tags/v1")"},
                    {"exp", In(600)}});
    Strings fields;
    for (const auto& [name, value] : changes) {
      if (!value.empty()) fields.push_back(absl::StrCat("\"", name, "\": ", value));
    }
    return absl::StrCat("{", absl::StrJoin(fields, ", "), "}");
  }

  ClientOptions With(const std::string& token) {
    return {.ca = access_->OptionsOf("admin").ca, .token = token};
  }
  std::string SignWith(const std::string& token) {
    return Result(Client(daemon_->address(), With(token)).Sign("k", "m"));
  }
  bool ComesTo(const std::string& token, std::string_view result) {
    return WaitUntil([&] { return SignWith(token) == result; });
  }

  std::string WithHmac(const std::string& secret) const {
    const std::string text =
        Base64Url(R"({"alg": "HS256", "kid": "1"})") + "." + Base64Url(Claims());
    return text + "." +
           Base64Url(MustRun({"openssl", "dgst", "-sha256", "-binary", "-hmac", secret},
                             {.input = text}));
  }

  IssuerSite site_;
  const IssuerKey key_{"1", "RS256"};
  FreshStores stores_;
  std::optional<Access> access_;
  std::optional<Daemon> daemon_;
  std::optional<Client> admin_;
};

TEST_F(TokensTest, ATokenSignsOnBothPortsUnderItsOwnName) {
  const IssuerKey others[] = {{"2", "PS256"}, {"3", "ES256"}, {"4", "EdDSA"}};
  site_.Publish({key_.jwk(), others[0].jwk(), others[1].jwk(), others[2].jwk()});
  Start(FromFile());
  for (const IssuerKey& key : others) EXPECT_EQ(SignWith(key.Sign(Claims())), "OK") << key.jwk();

  const ClientOptions caller =
      With(key_.Sign(Claims({{"aud", R"(["other", "leafkeep"])"}, {"nbf", In(30)}})));
  EXPECT_EQ(Verdict(Curl(*daemon_, caller, {.body = R"({"key": "k"})"})), "200");
  Client client(daemon_->address(), caller);
  EXPECT_EQ(Result(client.SignStream(HeaderFor("k", "m"), {"m"})), "OK");
  for (const char* path : kGrpcsOwn)
    EXPECT_EQ(Result(CallByName(client, path, kListServices)), "OK") << path;
  EXPECT_EQ(Must(admin_->ListLedgerEntries(Proto("key: 'k'"))).entries(4).caller(),
            "oidc:ci:repo:firmware");
  EXPECT_EQ(Result(client.GetKey(Proto("key: 'k'"))),
            "NOT_ALLOWED");  // The rule for "*" is for certificates.
}

TEST_F(TokensTest, NoOtherTokenGetsAnythingFromAnyRpc) {
  const IssuerKey weak("weak", "RS256", 1024);
  site_.Publish({key_.jwk(), weak.jwk(), R"({"kid": "1", "kty": "oct", "k": "c2VjcmV0"})"});
  Start(FromFile());
  const std::string good = key_.Sign(Claims());
  const std::string wrong_claim = key_.Sign(Claims({{"ref", R"("refs/heads/main")"}}));
  const std::map<std::string, std::string> tokens = {
      {"none at all", ""},
      {"unsigned", Base64Url(R"({"alg": "none", "kid": "1"})") + "." + Base64Url(Claims()) + "."},
      {"HMAC by the public key", WithHmac(key_.public_pem())},
      {"HMAC by a published secret", WithHmac("secret")},
      {"another key", IssuerKey("1", "RS256").Sign(Claims())},
      {"an unknown key", IssuerKey("9", "ES256").Sign(Claims())},
      {"a weak key", weak.Sign(Claims())},
      {"another's signature",
       good.substr(0, good.rfind('.')) + wrong_claim.substr(wrong_claim.rfind('.'))},
      {"another issuer", key_.Sign(Claims({{"iss", "\"" + site_.url() + "/\""}}))},
      {"another audience", key_.Sign(Claims({{"aud", R"("leafkeep2")"}}))},
      {"no audience", key_.Sign(Claims({{"aud", ""}}))},
      {"expired", key_.Sign(Claims({{"exp", In(-2)}}))},
      {"no expiry", key_.Sign(Claims({{"exp", ""}}))},
      {"not yet valid", key_.Sign(Claims({{"nbf", In(300)}}))},
      {"no subject", key_.Sign(Claims({{"sub", ""}}))},
      {"deeply nested",
       Base64Url("{}") + "." +
           Base64Url(Claims({{"a", std::string(2500, '[') + std::string(2500, ']')}})) + ".AA"},
      {"no JWT", "opaque-secret-of-another-service"},
      {"wrong claim", wrong_claim},
      {"wrong: no claim", key_.Sign(Claims({{"ref", ""}}))},
      {"wrong subject", key_.Sign(Claims({{"sub", R"("admin")"}}))}};
  for (const auto& [what, token] : tokens) {
    SCOPED_TRACE(what);
    const bool is_known = what.starts_with("wrong");
    const std::string reason = is_known ? "NOT_ALLOWED" : "NO_IDENTITY";
    const Client client(daemon_->address(), With(token));
    for (const auto* method : EveryRpc()) {
      EXPECT_EQ(Result(CallByName(client, PathOf(*method), RequestNaming("k", *method))), reason)
          << method->name();
    }
    for (const char* path : kGrpcsOwn) {
      EXPECT_TRUE(Contains(Result(CallByName(client, path, kListServices)), reason)) << path;
    }
    const HttpReply reply = Curl(*daemon_, With(token), {.body = R"({"key": "k"})"});
    EXPECT_EQ(Verdict(reply), (is_known ? "403 " : "401 ") + reason);
  }
  EXPECT_EQ(FirstVersion(*admin_, "k").next_leaf(), 0);
  EXPECT_EQ(SignWith(good), "OK");
}

TEST_F(TokensTest, NoPartOfATokenReachesTheLog) {
  Start(FromFile());
  const Strings tokens = {key_.Sign(Claims({{"exp", In(-2)}})), key_.Sign(Claims({{"ref", ""}})),
                          "opaque-secret.of-another.service-that-is-no-jwt"};
  for (const std::string& token : tokens) {
    EXPECT_NE(SignWith(token), "OK");
    EXPECT_NE(Curl(*daemon_, With(token), {.body = R"({"key": "k"})"}).status, 200);
  }
  daemon_->Stop();
  EXPECT_TRUE(Contains(daemon_->Log(), "is not a signed JWT"));
  for (const std::string& token : tokens) {
    for (const std::string_view part : absl::StrSplit(token, '.'))
      EXPECT_FALSE(Contains(daemon_->Log(), part.substr(0, 20)));
  }
}

TEST_F(TokensTest, ACertificateTakesNoTokensNameAndComesWithoutAToken) {
  Start(FromFile());
  Client impostor(daemon_->address(), access_->OptionsOf("oidc:ci:repo:firmware"));
  EXPECT_EQ(Result(impostor.WhoAmI({})), "NO_IDENTITY");
  ClientOptions both = access_->OptionsOf("admin");
  both.token = key_.Sign(Claims());
  EXPECT_EQ(Result(Client(daemon_->address(), both).WhoAmI({})), "NO_IDENTITY");
}

TEST_F(TokensTest, TokensAreOffUnlessAllowed) {
  Start(FromFile(), {});
  EXPECT_TRUE(absl::IsUnavailable(
      Client(daemon_->address(), With(key_.Sign(Claims()))).Sign("k", "m").status()));
}

TEST_F(TokensTest, ATokenThatWorkedStopsWithItsLifeItsKeyOrItsAudience) {
  Start(FromFile());
  const std::string brief = key_.Sign(Claims({{"exp", In(4)}}));
  const std::string lasting = key_.Sign(Claims());
  EXPECT_EQ(SignWith(brief), "OK");
  EXPECT_EQ(SignWith(lasting), "OK");
  access_->SetPolicy(PolicyWith(FromFile(), "other"), {&*daemon_});
  EXPECT_EQ(SignWith(lasting), "NO_IDENTITY");
  access_->SetPolicy(PolicyWith(FromFile()), {&*daemon_});
  absl::SleepFor(absl::Seconds(4));
  EXPECT_EQ(SignWith(brief), "NO_IDENTITY");

  WriteFile(site_.jwks_file(), "{");
  ASSERT_TRUE(
      WaitUntil([&] { return daemon_->Metric("leafkeep_reload_failed", {"issuer"}) == 1; }));
  EXPECT_EQ(SignWith(lasting), "OK");
  site_.Publish({IssuerKey("2", "ES256").jwk()});
  EXPECT_TRUE(ComesTo(lasting, "NO_IDENTITY"));
}

TEST_F(TokensTest, DiscoveryFollowsARotationAndOutlastsTheIssuer) {
  Start(ByDiscovery());
  const std::string first = key_.Sign(Claims());
  EXPECT_EQ(SignWith(first), "ISSUER_UNAVAILABLE");
  site_.Start();
  ASSERT_TRUE(ComesTo(first, "OK"));

  const IssuerKey next("2", "ES256");
  site_.Publish({next.jwk()});
  ASSERT_TRUE(ComesTo(next.Sign(Claims()), "OK"));
  site_.Stop();
  EXPECT_EQ(SignWith(first), "NO_IDENTITY");  // This has the daemon ask the issuer again.
  ASSERT_TRUE(
      WaitUntil([&] { return daemon_->Metric("leafkeep_reload_failed", {"issuer"}) == 1; }));
  EXPECT_EQ(SignWith(next.Sign(Claims({{"jti", R"("never seen")"}}))), "OK");
  EXPECT_EQ(daemon_->Get("/readyz").status, 200);
}

TEST_F(TokensTest, KeysAreNotTakenFromAServerThatTheCaDoesNotKnow) {
  site_.Start();
  const Authority other;
  Start(absl::Substitute(R"("ca_file": "$0")", other.certificate()));
  EXPECT_TRUE(daemon_->WaitForLog("cannot fetch"));
  EXPECT_EQ(SignWith(key_.Sign(Claims())), "ISSUER_UNAVAILABLE");
}

TEST_F(TokensTest, TheCommandLineReadsItsTokenFileAsSavedAndAgainWhenItChanges) {
  Start(FromFile());
  server_ = daemon_->address();
  const std::string leafkeep = absl::StrCat("leafkeep --ca ", With("").ca, " --token-file token ");
  Write("token", "\xef\xbb\xbf" + key_.Sign(Claims()) + "\r\n");
  EXPECT_EQ(Field(Ok(leafkeep + "whoami --json"), "/caller"), "oidc:ci:repo:firmware");
  Write("token", key_.Sign(Claims({{"groups", absl::StrCat("\"", std::string(3000, 'g'), "\"")}})));
  EXPECT_EQ(Field(Ok(leafkeep + "whoami --json"), "/caller"), "oidc:ci:repo:firmware");
  Write("token", "Bearer " + key_.Sign(Claims()));
  const Outcome prefixed = Run(leafkeep + "whoami");
  EXPECT_TRUE(Ends(prefixed, 2, "one token on one line"));
  EXPECT_FALSE(Contains(prefixed.err, "eyJ"));

  // The first token gets no further than ISSUER_UNAVAILABLE, which the command waits out.
  access_->SetPolicy(PolicyWith(ByDiscovery()), {&*daemon_});
  Write("token", key_.Sign(Claims({{"sub", R"("repo:first")"}})));
  Process waiting(Shell(leafkeep + "whoami --timeout 60"), Options());
  ASSERT_TRUE(daemon_->WaitForLog("ISSUER_UNAVAILABLE"));
  Write("token", key_.Sign(Claims({{"sub", R"("repo:second")"}})));
  site_.Start();
  EXPECT_TRUE(Ends(waiting.Wait(), 0, "oidc:ci:repo:second\n"));
}

}  // namespace
}  // namespace leafkeep::harness
