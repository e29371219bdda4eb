// An issuer's keys: what a key set may hold, and how it is fetched.

#include "absl/strings/str_replace.h"
#include "tests/access/tokens_fixture.h"

namespace leafkeep::harness {
namespace {

using IssuersTest = TokensTest;

std::string Adding(const IssuerKey& key, std::string_view members) {
  return absl::StrCat("{", members, ", ", key.jwk().substr(1));
}

TEST_F(IssuersTest, AnOddKeyIsSkippedAndTheRestReplaceTheOldSet) {
  Start(FromFile());
  const IssuerKey next("2", "ES256");
  const std::string old_token = key_.Sign(Claims()), new_token = next.Sign(Claims());
  for (const std::string odd :
       {R"({"kty": "RSA", "n": null, "e": null})", R"({"kty": "RSA", "n": "!", "e": "AQAB"})",
        R"({"kty": "EC", "crv": "P-192", "x": "AA", "y": "AA"})",
        R"({"kty": "EC", "crv": "P-256", "x": "AQ", "y": "AQ"})",
        R"({"kty": "OKP", "crv": "Ed25519", "x": ""})", R"({"kty": 1, "kid": []})",
        "null, 7, []"}) {
    site_.Publish({odd, next.jwk()});
    ASSERT_TRUE(ComesTo(new_token, "OK")) << odd;
    EXPECT_EQ(SignWith(old_token), "NO_IDENTITY") << odd;
    site_.Publish({key_.jwk()});
    ASSERT_TRUE(ComesTo(old_token, "OK"));
  }
  for (const char* none :
       {R"({"keys": []})", R"({"keys": null})", R"({"keys": [{"kty": "oct"}]})"}) {
    site_.PublishText(none);
    EXPECT_TRUE(ComesTo(old_token, "NO_IDENTITY")) << none;
    site_.Publish({key_.jwk()});
    ASSERT_TRUE(ComesTo(old_token, "OK"));
  }
  EXPECT_EQ(daemon_->Metric("leafkeep_reload_failures_total", {"issuer"}), 0);
}

TEST_F(IssuersTest, KeysWorkAsRealIssuersWriteThem) {
  const IssuerKey padded("padded", "RS256"), nulls("nulls", "RS256"), spiffe("spiffe", "ES256"),
      named("named", "Ed25519"), renamed("renamed", "EdDSA"), cipher("cipher", "RS256"),
      wrapper("wrapper", "RS256");
  site_.Publish({absl::StrReplaceAll(padded.jwk(), {{"\"}", "==\"}"}}),
                 Adding(nulls, R"("crv": null, "alg": null, "use": null, "key_ops": null)"),
                 Adding(spiffe, R"("use": "jwt-svid")"), Adding(named, R"("alg": "Ed25519")"),
                 Adding(renamed, R"("alg": "Ed25519", "key_ops": ["verify"])"),
                 Adding(cipher, R"("use": "enc")"), Adding(wrapper, R"("key_ops": ["wrapKey"])")});
  Start(FromFile());
  for (const IssuerKey* key : {&padded, &nulls, &spiffe, &named, &renamed})
    EXPECT_EQ(SignWith(key->Sign(Claims())), "OK") << key->jwk();
  for (const IssuerKey* key : {&cipher, &wrapper})
    EXPECT_EQ(SignWith(key->Sign(Claims())), "NO_IDENTITY") << key->jwk();
}

TEST_F(IssuersTest, ARotationIsFollowedWithoutAKeyIdOrUnderTheSameOne) {
  site_.Start();
  Start(ByDiscovery());
  ASSERT_TRUE(ComesTo(key_.Sign(Claims()), "OK"));
  for (const char* id : {"1", ""}) {
    const IssuerKey next(id, "RS256");
    site_.Publish({next.jwk()});
    EXPECT_TRUE(ComesTo(next.Sign(Claims()), "OK")) << id;
  }
}

TEST_F(IssuersTest, TheIssuersCaIsFoundInOpenSslsUsualPlaces) {
  site_.Start();
  const std::string token = key_.Sign(Claims());
  Ok("mkdir hashed && cp " + site_.ca_file() + " hashed/ca.pem && openssl rehash hashed");
  // The token is as long as a real cluster's.
  const std::string by_default = absl::Substitute(
      R"("token_file": "$0")", WriteFile(folder_ / "token", std::string(4000, 't')));
  for (const auto& [source, environment] : std::vector<std::pair<std::string, Strings>>{
           {by_default, {"SSL_CERT_FILE=" + site_.ca_file()}},
           {by_default, {"SSL_CERT_FILE=/absent", "SSL_CERT_DIR=/absent:" + folder_ / "hashed"}},
           {absl::Substitute(R"("ca_file": "$0")", folder_ / "hashed"), {}}}) {
    Access access(PolicyWith(source));
    const Daemon daemon(stores_, Join(access.DaemonFlags(), {"--allow-tokens"}),
                        {.environment = environment});
    Client client(daemon.address(), {.ca = access.OptionsOf("admin").ca, .token = token});
    EXPECT_TRUE(WaitUntil([&] { return client.WhoAmI({}).ok(); }, absl::Seconds(20)))
        << daemon.Log();
  }
}

TEST_F(IssuersTest, DiscoveryFollowsARotationAndOutlastsTheIssuer) {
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

TEST_F(IssuersTest, KeysAreNotTakenFromAServerThatTheCaDoesNotKnow) {
  site_.Start();
  const Authority other;
  Start(absl::Substitute(R"("ca_file": "$0")", other.certificate()), {"--allow-tokens"},
        {.environment = {"SSL_CERT_FILE=" + site_.ca_file()}});  // The ca_file takes its place.
  EXPECT_TRUE(daemon_->WaitForLog("cannot fetch"));
  EXPECT_EQ(SignWith(key_.Sign(Claims())), "ISSUER_UNAVAILABLE");
}

}  // namespace
}  // namespace leafkeep::harness
