// OIDC tokens in place of certificates, on both ports.

#include <map>
#include <random>

#include "absl/strings/substitute.h"
#include "absl/time/clock.h"
#include "tests/access/tokens_fixture.h"

namespace leafkeep::harness {
namespace {

constexpr const char* kGrpcsOwn[] = {
    "/grpc.health.v1.Health/Check", "/grpc.reflection.v1.ServerReflection/ServerReflectionInfo",
    "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo"};
constexpr const char* kListServices = "\x3a\x01*";  // A health check takes it as empty.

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
      {"valid from the year 2400", key_.Sign(Claims({{"nbf", "13569465600"}}))},
      {"issued in the year 2400", key_.Sign(Claims({{"iat", "13569465600"}}))},
      {"valid from past 2^63", key_.Sign(Claims({{"nbf", "18446744073709551615"}}))},
      {"expired far below zero", key_.Sign(Claims({{"exp", "-10000000000"}}))},
      {"an expiry in quotes", key_.Sign(Claims({{"exp", "\"" + In(600) + "\""}}))},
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

TEST_F(TokensTest, ATimeMayBeFarAwayOrHaveAFraction) {
  Start(FromFile());
  for (const std::string& expiry : Strings{"13569465600", "253402300799", "1e300", In(600) + ".5"})
    EXPECT_EQ(SignWith(key_.Sign(Claims({{"exp", expiry}, {"nbf", "-10000000000"}}))), "OK")
        << expiry;
}

TEST_F(TokensTest, WhoAmISaysWhenTheTokenExpires) {
  Start(FromFile());
  server_ = daemon_->address();
  for (const auto& [expiry, words] :
       {std::pair("4071006245", "2099-01-02 at 03:04 UTC"), {"1e300", "9999-12-31"}}) {
    Write("token", key_.Sign(Claims({{"exp", expiry}})));
    EXPECT_TRUE(Ends(Run("leafkeep --ca " + With("").ca + " --token-file token whoami"), 0, words));
  }
}

TEST_F(TokensTest, ARuleWithClaimsHasOneQuotaForAllItsTags) {
  Start(FromFile());
  const auto sign = [&](const std::string& tag) {
    return SignWith(key_.Sign(Claims({{"sub", "\"repo:" + tag + "\""}})));
  };
  const auto rule = [](std::string_view quota) {
    return Rule("oidc:ci:*", "k", {"sign"},
                absl::StrCat(R"(, "claims": {"ref": "refs/tags/*"}, "leaves_per_day": )", quota));
  };
  SetRules({rule("2")});
  EXPECT_EQ((Strings{sign("a"), sign("b"), sign("c")}), (Strings{"OK", "OK", "QUOTA_EXCEEDED"}));
  const auto me = Must(Client(daemon_->address(), With(key_.Sign(Claims()))).WhoAmI({}));
  EXPECT_TRUE(me.grants(0).quota_shared() && me.grants(0).leaves_per_day() == 2);

  // The count stands, and a leaf must fit both kinds of quota.
  SetRules({rule(R"(1, "quota_per": "caller")"), rule("4")});
  EXPECT_EQ((Strings{sign("c"), sign("c"), sign("d"), sign("e")}),
            (Strings{"OK", "QUOTA_EXCEEDED", "OK", "QUOTA_EXCEEDED"}));
  SetRules({Rule("oidc:ci:*", "k", {"sign"}, R"(, "leaves_per_day": 1, "quota_per": "rule")")});
  EXPECT_EQ((Strings{sign("f"), sign("g")}), (Strings{"OK", "QUOTA_EXCEEDED"}));
}

TEST_F(TokensTest, TheLongestNameSignsUnderAQuotaAndIsFoundInTheLedger) {
  Start(FromFile());
  SetRules({Rule("oidc:ci:*", "k", {"sign"}, R"(, "leaves_per_day": 1)")});
  std::string subject;
  std::minstd_rand random(1);  // PostgreSQL would compress a name that repeats itself.
  while (subject.size() < 1014) subject += {'\xd0', static_cast<char>(0x90 + random() % 48)};
  const auto token = [&](const std::string& end) {
    return key_.Sign(Claims({{"sub", "\"" + subject + end + "\""}}));
  };
  EXPECT_EQ(SignWith(token("aa")), "OK");
  EXPECT_EQ(SignWith(token("aa")), "QUOTA_EXCEEDED");
  EXPECT_EQ(Verdict(PostWith(token("ab"))), "200");
  EXPECT_EQ(SignWith(token("abc")), "NO_IDENTITY");

  v1::ListLedgerEntriesRequest search = Proto("key: 'k'");
  const std::string recorded = Must(admin_->ListLedgerEntries(search)).entries(1).caller();
  for (const std::string& name : {recorded, "oidc:ci:" + subject + "ab"}) {
    search.mutable_filter()->set_caller(name);
    EXPECT_EQ(Must(admin_->ListLedgerEntries(search)).entries_size(), 1);
  }

  // A thousand such names are more than gRPC's clients take.
  SetRules({Rule("oidc:ci:*", "k", {"sign"})});
  Client client(daemon_->address(), With(token("aa")));
  for (int i = 0; i < 4; ++i) {
    v1::BatchSignRequest batch = BatchOf("k", 255);
    batch.set_request_id(absl::StrCat(i));
    Must(client.BatchSign(batch));
  }
  const auto page = Must(admin_->ListLedgerEntries(Proto("key: 'k'")));
  EXPECT_LE(page.ByteSizeLong(), kFourMiB);
  EXPECT_NE(page.next_page_token(), "");
}

TEST_F(TokensTest, TokensWithLongListsTakeLittleMemory) {
  const IssuerKey quick("2", "EdDSA");
  site_.Publish({quick.jwk()});
  Start(FromFile());
  const auto list_of = [](const std::string& item, int count) {
    return "[" + absl::StrJoin(Strings(count, item), ",") + "]";
  };
  for (int i = 0; i < 300; ++i) {
    // One name over many values, and the most objects that fit.
    const std::string token = quick.Sign(Claims({{std::string(2000, 'n'), list_of("0", 1500)},
                                                 {"objects", list_of("{}", 6000)},
                                                 {"jti", absl::StrCat(i)}}));
    ASSERT_EQ(Result(Client(daemon_->address(), With(token)).WhoAmI({})), "OK");
  }
  EXPECT_LT(daemon_->GrowthMiB(), 64 + kSanitizerMiB);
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
