#include "service/access/policy.h"

#include <string>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"

namespace leafkeep {
namespace {

constexpr std::string_view kFile = R"({"rules": [
  {"callers": ["spiffe://example.org/release"], "keys": ["firmware-*"],
   "rights": ["read", "sign"], "leaves_per_day": 100},
  {"callers": ["spiffe://example.org/*"], "keys": ["firmware-test", "docs"],
   "rights": ["sign", "audit"], "leaves_per_day": 5},
  {"callers": ["ops"], "keys": ["*"], "rights": ["admin"]},
  {"callers": ["officer"], "keys": ["firmware-a"], "rights": ["approve"]}
], "approvals": [
  {"keys": ["firmware-*"], "for": ["sign", "admin"], "count": 2},
  {"keys": ["firmware-a"], "for": ["admin"], "count": 3, "expires_after_seconds": 600},
  {"keys": ["firmware-a"], "for": ["admin"], "count": 1}
]})";
constexpr std::string_view kRelease = "spiffe://example.org/release";

Policy Parsed(std::string_view file) { return Policy::Parse(AsView(file)).value(); }

TEST(Policy, WhatNoRuleAllowsIsRefused) {
  const Policy policy = Parsed(kFile);
  EXPECT_EQ(policy.PermissionsFor(kRelease, "firmware-a").rights, kRead | kSign);
  EXPECT_EQ(policy.PermissionsFor(kRelease, "firmware").rights, 0);
  EXPECT_EQ(policy.PermissionsFor(kRelease, "docs2").rights, 0);
  EXPECT_EQ(policy.PermissionsFor("spiffe://example.org/release2", "firmware-a").rights, 0);
  EXPECT_EQ(policy.PermissionsFor("op", "docs").rights, 0);
  EXPECT_EQ(policy.RightsOnSomeKey("ops"), kAdmin);
  EXPECT_EQ(Parsed(R"({"rules": []})").RightsOnSomeKey("ops"), 0);
}

TEST(Policy, RightsAddUpAndTheLowestQuotaHolds) {
  const Policy policy = Parsed(kFile);
  EXPECT_EQ(policy.PermissionsFor(kRelease, "firmware-a").quotas.own, 100);
  EXPECT_EQ(policy.PermissionsFor(kRelease, "firmware-test").rights, kRead | kSign | kAudit);
  EXPECT_EQ(policy.PermissionsFor(kRelease, "firmware-test").quotas.own, 5);
  EXPECT_EQ(policy.PermissionsFor("ops", "docs").quotas.own, std::nullopt);
}

TEST(Policy, ARuleWithClaimsNeedsEachOfThem) {
  const Policy policy = Parsed(R"({"rules": [{"callers": ["*"], "keys": ["k"], "rights": ["sign"],
      "claims": {"ref": ["main", "v*"], "kubernetes.io": {"namespace": "ci"}, "protected": true}}]})");
  const auto rights = [&](std::string_view more) {
    const Claims claims =
        Claims::parse(absl::StrCat(R"({"kubernetes.io": {"namespace": "ci"}, )", more, "}"));
    return policy.PermissionsFor("oidc:a:b", "k", &claims).rights;
  };
  EXPECT_EQ(rights(R"("ref": "v1", "protected": true)"), kSign);
  EXPECT_EQ(rights(R"("ref": ["x", "main"], "protected": "true")"), kSign);
  EXPECT_EQ(rights(R"("ref": "main2", "protected": true)"), 0);
  EXPECT_EQ(rights(R"("ref": {"v1": "v1"}, "protected": true)"), 0);
  EXPECT_EQ(rights(R"("ref": "v1")"), 0);
  EXPECT_EQ(policy.PermissionsFor("a certificate", "k").rights, 0);
}

TEST(Policy, NestedClaimsMatchWithinOneObjectOnBothSides) {
  const Policy policy = Parsed(R"({"rules": [{"callers": ["*"], "keys": ["k"], "rights": ["sign"],
      "claims": {"access": [{"repo": "firmware", "role": "owner"}, {"repo": "test", "role": "*"}]}}]})");
  const auto signs = [&](std::string_view access) {
    const Claims claims = {{"access", Claims::parse(access)}};
    return policy.PermissionsFor("oidc:a:b", "k", &claims).rights == kSign;
  };
  EXPECT_TRUE(
      signs(R"([{"repo": "toy", "role": "guest"}, {"repo": "firmware", "role": "owner"}])"));
  EXPECT_TRUE(signs(R"({"repo": "test", "role": "guest"})"));
  EXPECT_FALSE(
      signs(R"([{"repo": "toy", "role": "owner"}, {"repo": "firmware", "role": "guest"}])"));
  EXPECT_FALSE(signs(R"({"repo": "firmware", "role": "guest"})"));
  EXPECT_FALSE(signs(R"({"repo": "test", "role": null})"));
}

TEST(Policy, ASharedQuotaKeepsItsCountWhileItsRuleMatchesTheSameCallers) {
  const Claims claims = {{"ref", "v1"}};
  const auto shared = [&](std::string_view fields) {
    const std::string rule = absl::StrCat(R"({"keys": ["k"], "rights": ["sign"], )", fields, "}");
    const auto quotas = Parsed(absl::StrCat(R"({"rules": [)", rule, "]}"))
                            .PermissionsFor("oidc:a:b", "k", &claims)
                            .quotas.shared;
    return quotas.empty() ? "" : quotas.begin()->first;
  };
  const std::string group =
      shared(R"("callers": ["*", "x"], "claims": {"ref": "v*"}, "leaves_per_day": 1)");
  // Of {"callers":["*","x"],"claims":{"ref":"v*"}}, by sha256sum. The database has such names.
  EXPECT_EQ(group, "8c72d6bd4224d81f5983587ffe20fe21");
  EXPECT_EQ(shared(R"("leaves_per_day": 2, "claims": {"ref": "v*"}, "callers": ["x", "*"])"),
            group);
  EXPECT_NE(shared(R"("callers": ["*", "x"], "claims": {"ref": "v1"}, "leaves_per_day": 1)"),
            group);
  EXPECT_EQ(shared(R"("callers": ["*"], "leaves_per_day": 1)"), "");
  EXPECT_NE(shared(R"("callers": ["*"], "leaves_per_day": 1, "quota_per": "rule")"), "");
}

TEST(Policy, ARuleForEveryoneGivesATokenItsQuotaAndNoRight) {
  const Policy policy = Parsed(
      R"({"rules": [{"callers": ["*", "o*"], "keys": ["k"], "rights": ["sign"], "leaves_per_day": 1}]})");
  const Claims none = Claims::object();
  EXPECT_EQ(policy.PermissionsFor("oidc:a:b", "k", &none).rights, 0);
  EXPECT_EQ(policy.PermissionsFor("oidc:a:b", "k", &none).quotas.own, 1);
}

TEST(Policy, AnIssuerOrAClaimThatWouldNotBindIsRefused) {
  constexpr std::string_view kGood = R"({
      "issuers": [{"name": "a", "issuer": "https://a", "audience": "x"}, {"name": "b", "issuer": "b", "audience": "y", "jwks_file": "f"}],
      "rules": [{"callers": ["oidc:a:*"], "keys": ["k"], "rights": ["sign"], "claims": {"ref": "v*"}}]})";
  EXPECT_EQ(Parsed(kGood).issuers().size(), 2);
  for (const auto& [from, to] : {std::pair(R"(, "audience": "x")", ""),
                                 {R"("x")", R"("")"},
                                 {"https:", "http:"},
                                 {R"("name": "b")", R"("name": "a")"},
                                 {R"("name": "b")", R"("name": "a:b")"},
                                 {R"("issuer": "b")", R"("issuer": "https://a")"},
                                 {"jwks_file", "jwks"},
                                 {R"("v*")", "[]"},
                                 {R"("v*")", R"("*v")"},
                                 {R"({"ref": "v*"})", "{}"},
                                 {"sign", "approve"}}) {
    EXPECT_FALSE(Policy::Parse(AsView(absl::StrReplaceAll(kGood, {{from, to}}))).ok()) << to;
  }
}

TEST(Policy, TheStrictestApprovalRuleHolds) {
  const auto policy = std::make_shared<Policy>(Parsed(kFile));
  const Quorum admin = Policy::QuorumFor(policy, "firmware-a", Guarded::kAdmin);
  EXPECT_EQ(admin.count, 3);
  EXPECT_EQ(admin.life, absl::Minutes(10));
  EXPECT_TRUE(admin.may_approve("officer"));
  EXPECT_FALSE(admin.may_approve("ops"));

  const Quorum sign = Policy::QuorumFor(policy, "firmware-b", Guarded::kSign);
  EXPECT_EQ(sign.count, 2);
  EXPECT_EQ(sign.life, absl::Hours(24));
  EXPECT_FALSE(sign.may_approve("officer"));
  EXPECT_EQ(Policy::QuorumFor(policy, "firmware-a", Guarded::kSign).count, 2);
  EXPECT_EQ(Policy::QuorumFor(policy, "docs", Guarded::kSign).count, 0);
}

TEST(Policy, EncodingAndLineEndsMakeNoDifference) {
  const std::string crlf = absl::StrReplaceAll(kFile, {{"\n", "\r\n"}});
  std::string little = "\xff\xfe";
  std::string big = "\xfe\xff";
  for (const char letter : crlf) {
    little += {letter, '\0'};
    big += {'\0', letter};
  }
  for (const std::string& file : {crlf, "\xef\xbb\xbf" + crlf, little, big}) {
    EXPECT_EQ(Parsed(file).PermissionsFor(kRelease, "firmware-a").quotas.own, 100);
  }
}

TEST(Policy, AnErrorNamesWhatIsWrong) {
  struct Edit {
    std::string_view from, to, error;
  };
  for (const Edit& edit : std::initializer_list<Edit>{
           {"\"rules\"", "\"rule\"", "unknown field \"rule\""},
           {"leaves_per_day\": 5", "per_day\": 5", "rule 2 of the policy has the unknown field"},
           {"\"audit\"", "\"Audit\"", "unknown right \"Audit\""},
           {"[\"ops\"]", "\"ops\"", "rule 3 of the policy needs \"callers\""},
           {"[\"ops\"]", "[\"\"]", "needs \"callers\""},
           {"[\"admin\"]", "[]", "needs \"rights\""},
           {R"("keys": ["*"], )", "", "needs \"keys\""},
           {"\"ops\"", "\"*.example.org\"", "* may only end a name"},
           {"\"docs\"", "\"Docs\"", R"("Docs" in "keys")"},
           {": 5", ": -5", "whole number"},
           {": 5", ": 5.5", "whole number"},
           {": 5", ": \"5\"", "whole number"},
           {": 5", ": 9223372036854775808", "whole number"},
           {": 5", ": 5, \"leaves_per_day\": 9", "\"leaves_per_day\" twice"},
           {": 5", R"(: 5, "quota_per": "tag")", R"("rule" or "caller")"},
           {R"("leaves_per_day": 5)", R"("quota_per": "rule")", R"(no "leaves_per_day")"},
           {R"("sign", "audit")", "\"audit\"", "not the right \"sign\""},
           {"\n]}", ",\n]}", "line 12"},
           {"\"count\": 3", "\"count\": 0", "entry 2 of the policy's \"approvals\" needs a whole"},
           {"\"count\": 3", "\"count\": 17", "from 1 to 16"},
           {"\"count\": 3", R"("count": "3")", "without quotes"},
           {"\"count\": 3, ", "", "as its \"count\""},
           {"\"count\": 3", "\"needs\": 3", "unknown field \"needs\""},
           {": 600", ": 2592001", "from 1 to 2592000"},
           {R"(["sign", "admin"])", R"(["signing"])", R"("signing" in "for")"},
           {R"(*"], "for")", R"(*", "Boot"], "for")", R"("Boot" in "keys")"},
           {kFile, R"({"rules": [], "approvals": {}})", "must be a list"},
           {kFile, "[]", "must be an object"},
           {kFile, "", "not JSON"},
       }) {
    const absl::Status status =
        Policy::Parse(AsView(absl::StrReplaceAll(kFile, {{edit.from, edit.to}}))).status();
    EXPECT_TRUE(absl::StrContains(status.message(), edit.error)) << edit.to << ": " << status;
  }
}

}  // namespace
}  // namespace leafkeep
