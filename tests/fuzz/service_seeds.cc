// The seeds of the daemon's own parsers.

#include "tests/fuzz/seeds.h"
#include "tests/fuzz/targets.h"

namespace leafkeep::fuzz {

std::map<std::string_view, std::vector<Bytes>> ServiceSeeds() {
  std::map<std::string_view, std::vector<Bytes>> seeds;
  seeds["policy"] = {Join({AsView(R"({
    "issuers": [{"name": "ci", "issuer": "https://i", "audience": "a", "ca_file": "c", "token_file": "t"},
                {"name": "b", "issuer": "b", "audience": "a", "jwks_file": "f"}],
    "rules": [{"callers": ["spiffe://example.org/*"], "keys": ["*"], "rights": ["admin", "approve"]},
              {"callers": ["oidc:ci:*", "*"], "keys": ["firm*"], "rights": ["sign"], "leaves_per_day": 9,
               "quota_per": "rule", "claims": {"ref": ["v*", 1], "pod": {"ci": true}}}],
    "approvals": [{"keys": ["firmware"], "for": ["sign"], "count": 2, "expires_after_seconds": 60}]})"),
                           AsView(R"({"ref": "v1", "pod": [{"ci": null}, {"ci": true}]})")})};

  // Throw-away keys, and tokens that OpenSSL signed with them.
  seeds["key_set"] = {
      Join(
          {AsView(
               R"({"keys": [{"kid": "1", "kty": "OKP", "crv": "Ed25519", "x": "7zTjhhKSIUUBSA9v-sCtpsw)"
               R"(Ili2fI892yQYN_69eR08", "key_ops": ["verify"]}]})"),
           AsView(
               R"(eyJhbGciOiAiRWREU0EiLCAia2lkIjogIjEifQ.eyJpc3MiOiJpIiwiYXVkIjpbImEiXSwic3ViIjoiam9iI)"
               R"(iwibmJmIjoxLCJleHAiOjk5OTk5OTk5OTk5fQ.8MVe0w49x7_WHNkTieBAOOaH1yKVWPubVAu0Fp8tVGsmr8)"
               R"(gJKkwWfJ_zVwL3tMkdM-uHfLUpTafHhq6I0wAeAg)")}),
      Join(
          {AsView(
               R"({"keys": [{"kid": "1", "kty": "EC", "crv": "P-256", "x": "m-C5e5OVNjq6YlpJLZHdrKl8F4)"
               R"(myxlq28jRTbWRsQyo", "y": "Ye6psk0mgvmtatsEeEOeKhkBeeW5L0chrnYVDyg91ww", "use": "jwt-)"
               R"(svid"}]})"),
           AsView(
               R"(eyJhbGciOiAiRVMyNTYiLCAia2lkIjogIjEifQ.eyJpc3MiOiJpIiwiYXVkIjpbImEiXSwic3ViIjoiam9iI)"
               R"(iwibmJmIjoxLCJleHAiOjk5OTk5OTk5OTk5fQ.TQwfSrmgs2Sowb3mxix3CyqwsVneePGuiMLN0mA0raRDiT)"
               R"(ybdrRzxlznpZsqDx7CSEJ9JZFYGQIe0uuJOz9MIw)")}),
      Join(
          {AsView(
               R"({"keys": [{"kid": "1", "kty": "RSA", "e": "AQAB", "n": "reO0QSZfDVUS2_TAU57ALeQ_PL0o)"
               R"(Z8TPXi3nS9BRRacYkHJ6McxRS5ZL4QYphgYctxzUp_LlTICVNfORmN1UBUEsZS6h7snpzinvF9yBu36OTjiT)"
               R"(wzEKa_bq0LFk290jDEEpQaDPvTEsNVjg76aZQWfk3porqVQ2yh-lCQE-kawNwUCSn79zTq8R5tbAxCVy-ONV)"
               R"(AuzjkTygXQWsXwoVZoPofxU37MoPxorgB_zXnEd2DWDrwyZ1JeEpTpjCJERNZJtVDByhdt2JRdmBglI28gF0)"
               R"(DUZN9tTtvXSdtrV__brZdFkkWI8TogqyvmnuhmwNscSi0MKe3x7NBQYj8S0Ebw", "alg": "RS256", "cr)"
               R"(v": null}]})"),
           AsView(
               R"(eyJhbGciOiAiUlMyNTYiLCAia2lkIjogIjEifQ.eyJpc3MiOiJpIiwiYXVkIjpbImEiXSwic3ViIjoiam9iI)"
               R"(iwibmJmIjoxLCJleHAiOjk5OTk5OTk5OTk5fQ.o7qivq363hQqD-1YnB4oM6EC3d_mQ4XREyEZEhERr5r7B6)"
               R"(xE5FuvbylDX8HpW8KlSQq2L9It4bLYVLi08DoZd2iq9Z5-XYLgpIonfUuli8QVpjd4gcd_jFunB6bU54aEfi)"
               R"(IoTOpmAiHNKy4CkT9zi954vbY4cb46l1fD67YKSUo5CpT6diJQvEHXbeGYtsHACw47vAG70I0J9qMX0dpPFo)"
               R"(hy6_OcAA-BqcNg9Vg3ysquCVM8zW75JSpaXvO6ViJE-d9owkgKPw4jar-Vy9kg_6Tc0FqwDs4YeekLcbTpxQ)"
               R"(8FiqvSdXzwWWAnZo_6axqDKQJrmJlQPG7qNYwnDwjg6A)")})};

  seeds["settings"] = {ToBytes(AsView("# note\r\nA=x y\nexport B='$c'\nD=\"e\\\"\\$\"\n"))};

  seeds["json_request"] = {
      Join({AsView("BatchSignRequest"),
            AsView(R"({"key": "k\u00e9", "version": "1", "items": [{"message": "aGk=",
                "request_id": "r", "messageCrc32c": 1e3, "labels": {"a": "b\"["}}, {}]})")}),
      Join({AsView("ImportKeyRequest"),
            AsView(R"({"key": "k", "secret": "c2VjcmV0", "settings": {"exportable": true}})")}),
      Join({AsView("ListLedgerEntriesRequest"),
            AsView(R"({"pageSize": 5, "filter": {"since": "2027-01-15T08:00:00.5+01:00",
                "digests": ["AA", "_w=="], "caller": null}})")})};
  return seeds;
}

}  // namespace leafkeep::fuzz
