// A daemon with both ports, which trusts one issuer.

#ifndef LEAFKEEP_TESTS_ACCESS_TOKENS_FIXTURE_H_
#define LEAFKEEP_TESTS_ACCESS_TOKENS_FIXTURE_H_

#include <map>
#include <optional>
#include <string>

#include "absl/strings/substitute.h"
#include "absl/time/clock.h"
#include "tests/access/curl.h"
#include "tests/access/issuer.h"
#include "tests/service/fixture.h"

namespace leafkeep::harness {

inline std::string In(int64_t seconds) {
  return absl::StrCat(absl::ToUnixSeconds(absl::Now()) + seconds);
}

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

  void Start(const std::string& source, const Strings& flags = {"--allow-tokens"},
             const ProcessOptions& options = {}) {
    access_.emplace(PolicyWith(source));
    daemon_.emplace(stores_, Join(Join(access_->DaemonFlags(), {kHttpListen}), flags), options);
    admin_.emplace(daemon_->address(), access_->OptionsOf("admin"));
    Must(admin_->CreateAndWait("k", "LMS-SHA256_M32_H10_W2"));
  }

  // Beside the administrator's.
  void SetRules(const Strings& rules) {
    access_->SetPolicy(
        absl::Substitute(
            R"({"issuers": [{"name": "ci", "issuer": "$0", "audience": "leafkeep", $1}], "rules": [$2, $3]})",
            site_.url(), FromFile(), Rule("admin", "*", {"admin", "audit"}),
            absl::StrJoin(rules, ",")),
        {&*daemon_});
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
  HttpReply PostWith(const std::string& token) {
    return Curl(*daemon_, With(token), {.body = R"({"key": "k"})"});
  }
  bool ComesTo(const std::string& token, std::string_view result) {
    // Well before the fetch that comes every minute by itself.
    return WaitUntil([&] { return SignWith(token) == result; }, absl::Seconds(30));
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

}  // namespace leafkeep::harness

#endif  // LEAFKEEP_TESTS_ACCESS_TOKENS_FIXTURE_H_
