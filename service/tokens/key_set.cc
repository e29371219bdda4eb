#include "service/tokens/key_set.h"

#include <openssl/err.h>
#include <openssl/evp.h>

#include <algorithm>
#include <exception>
#include <utility>

#define JWT_DISABLE_PICOJSON
#include "absl/cleanup/cleanup.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_replace.h"
#include "absl/time/clock.h"
#include "base/armor.h"
#include "base/bearer_token.h"
#include "jwt-cpp/traits/nlohmann-json/traits.h"
#include "service/access/json.h"

namespace leafkeep {
namespace {

using Json = nlohmann::json;

struct Traits : jwt::traits::nlohmann_json {
  static bool parse(Json& parsed, const std::string& text) {  // NOLINT(*-naming): the library's.
    parsed = ParseJson(text, "the token").value_or(nullptr);
    return parsed.is_object();
  }
};
using Decoded = jwt::decoded_jwt<Traits>;
using Verifier = jwt::verifier<jwt::default_clock, Traits>;

constexpr int kMinRsaBits = 2048;
constexpr absl::Duration kClockSkew = absl::Minutes(1);  // For a token's start, not its end.

absl::Status Refuse(std::string_view why) { return Error(Reason::kNoIdentity, "the token ", why); }

// The library reports by exceptions, whose texts may quote the token.
template <typename Read>
auto ReadToken(std::string_view token, Read read) -> decltype(read(std::declval<Decoded>())) {
  if (token.size() > kMaxTokenSize) return Refuse(kTokenTooLong);
  const absl::Cleanup tidy = [] { ERR_clear_error(); };
  try {
    return read(Decoded(std::string(token)));
  } catch (const std::exception&) {
    return Refuse(
        R"(is not a signed JWT with "iss", "aud", "sub" and "exp". Give an OIDC ID token.)");
  }
}

// One key of a set. Each method throws if what it reads is broken.
class Jwk {
 public:
  explicit Jwk(const Json& json) : json_(json) {}

  // Some issuers write null for each member that a key does not have.
  std::string Text(const char* name) const {
    return Has(name) ? json_[name].get<std::string>() : "";
  }

  // Allows the algorithms that fit this key, and says whether there are any.
  bool AllowAlgorithms(Verifier& verifier) const {
    namespace algorithm = jwt::algorithm;
    const std::string type = Text("kty"), curve = Text("crv"), only = Text("alg");
    bool any = false;
    const auto allow = [&](const auto&... each) {
      const auto allow_one = [&](const auto& one) {
        if (!only.empty() && Meaning(only) != Meaning(one.name())) return;
        verifier.allow_algorithm(one);
        any = true;
      };
      (allow_one(each), ...);
    };
    if (!IsForSignatures()) return false;
    if (type == "RSA") {
      const std::string pem =
          jwt::helper::create_public_key_from_rsa_components(Digits("n"), Digits("e"));
      if (EVP_PKEY_get_bits(jwt::helper::load_public_key_from_string(pem).get()) < kMinRsaBits)
        return false;
      allow(algorithm::rs256(pem), algorithm::rs384(pem), algorithm::rs512(pem),
            algorithm::ps256(pem), algorithm::ps384(pem), algorithm::ps512(pem));
    } else if (type == "EC" && curve.starts_with("P-")) {
      const std::string pem =
          jwt::helper::create_public_key_from_ec_components(curve, Digits("x"), Digits("y"));
      if (curve == "P-256") allow(algorithm::es256(pem));
      if (curve == "P-384") allow(algorithm::es384(pem));
      if (curve == "P-521") allow(algorithm::es512(pem));
    } else if (type == "OKP" && curve == "Ed25519") {
      const std::string pem = Ed25519Pem();
      allow(algorithm::ed25519(pem), algorithm::eddsa(pem, "", "", "", "Ed25519"));
    }
    return any;
  }

 private:
  // RFC 9864 gives EdDSA on this curve a name of its own.
  static std::string Meaning(const std::string& name) { return name == "EdDSA" ? "Ed25519" : name; }

  bool Has(const char* name) const { return json_.contains(name) && !json_[name].is_null(); }

  // SPIFFE has a use of its own.
  bool IsForSignatures() const {
    const std::string use = Text("use");
    if (!use.empty()) return use == "sig" || use == "jwt-svid";
    return !Has("key_ops") || json_["key_ops"].empty() ||
           std::ranges::count(json_["key_ops"], Json("verify")) > 0;
  }

  // Some issuers write plain base64, which can mean only one thing.
  std::string Digits(const char* name) const {
    return absl::StrReplaceAll(Text(name), {{"=", ""}, {"+", "-"}, {"/", "_"}});
  }

  std::string Ed25519Pem() const {
    std::string key;
    absl::WebSafeBase64Unescape(Digits("x"), &key);
    // The twelve bytes of DER before the key make whole digits of base64.
    return absl::StrCat("-----BEGIN PUBLIC KEY-----\nMCowBQYDK2VwAyEA", absl::Base64Escape(key),
                        "\n-----END PUBLIC KEY-----\n");
  }

  const Json& json_;
};

// It leaves the times to HolderOf. The library counts them in nanoseconds, which overflow.
Verifier VerifierFor(const Issuer& issuer) {
  Verifier verifier({});
  for (const char* time : {"exp", "nbf", "iat"})
    verifier.with_claim(time, Verifier::verify_check_fn_t([](const auto&, auto&) {}));
  return verifier.with_issuer(issuer.url).with_audience(issuer.audience);
}

// The library checks the signature first.
bool IsFlawOfClaims(std::error_code error) {
  using enum jwt::error::token_verification_error;
  return error == audience_missmatch || error == claim_value_missmatch || error == missing_claim ||
         error == claim_type_missmatch;
}

// Abseil's times stop at infinity. Throws unless it is a number.
absl::Time TimeOf(const Json& seconds) {
  return absl::UnixEpoch() + absl::Seconds(seconds.get<double>());
}

absl::StatusOr<Caller> HolderOf(const Decoded& token, std::string_view issuer_name) {
  auto claims = std::make_shared<const Claims>(token.get_payload_json());
  const absl::Time now = absl::Now(), expiry = TimeOf(claims->at("exp"));
  if (now >= expiry) return Refuse("has expired. Get a new one, and check the clocks.");
  for (const char* start : {"nbf", "iat"}) {
    if (claims->contains(start) && TimeOf(claims->at(start)) > now + kClockSkew)
      return Refuse("is not valid yet. Check the clocks.");
  }
  const std::string subject = token.get_subject();
  std::string name = absl::StrCat(kTokenPrefix, issuer_name, ":", subject);
  if (subject.empty() || name.size() > kMaxCallerSize) {
    return Refuse(R"(needs a "sub" that makes a caller's name of at most 1,024 bytes.)");
  }
  return Caller{std::move(name), std::move(claims), expiry};
}

}  // namespace

absl::StatusOr<std::string> ClaimedIssuer(std::string_view token) {
  return ReadToken(token, [](const Decoded& decoded) -> absl::StatusOr<std::string> {
    return decoded.get_issuer();
  });
}

struct KeySet::Key {
  std::string id;
  Verifier verifier;
};

KeySet::KeySet(std::string issuer_name) : issuer_name_(std::move(issuer_name)) {}
KeySet::~KeySet() = default;

absl::StatusOr<std::shared_ptr<const KeySet>> KeySet::Parse(const Issuer& issuer, View file) {
  ASSIGN_OR_RETURN(const Secret text, DecodeText(file, "the key set"));
  ASSIGN_OR_RETURN(const Json json, ParseJson(AsText(text.view()), "the key set"));
  // Go writes an empty list as null.
  if (!json.contains("keys") || !(json["keys"].is_array() || json["keys"].is_null())) {
    return absl::InvalidArgumentError(
        R"(the key set must be JSON like {"keys": [{"kty": "RSA", ...}]}.)");
  }
  std::shared_ptr<KeySet> set(new KeySet(issuer.name));
  const absl::Cleanup tidy = [] { ERR_clear_error(); };
  for (const Json& entry : json["keys"]) {
    try {
      const Jwk jwk(entry);
      Verifier verifier = VerifierFor(issuer);
      if (jwk.AllowAlgorithms(verifier)) set->keys_.push_back({jwk.Text("kid"), verifier});
    } catch (const std::exception&) {
      continue;  // RFC 7517, section 5.
    }
  }
  return set;
}

size_t KeySet::size() const { return keys_.size(); }

absl::StatusOr<Caller> KeySet::Check(std::string_view token) const {
  return ReadToken(token, [this](const Decoded& decoded) -> absl::StatusOr<Caller> {
    if (decoded.has_header_claim("crit"))
      return Refuse(R"(has "crit" headers, which are not supported.)");
    const std::string id = decoded.has_key_id() ? decoded.get_key_id() : "";
    for (const Key& key : keys_) {
      if (!id.empty() && !key.id.empty() && id != key.id) continue;
      std::error_code error;
      key.verifier.verify(decoded, error);
      if (!error) return HolderOf(decoded, issuer_name_);
      if (IsFlawOfClaims(error)) {
        return Refuse(
            "is for another audience. Ask its issuer for the audience that the policy names.");
      }
    }
    return absl::NotFoundError("no key of this set has signed the token.");
  });
}

}  // namespace leafkeep
