#include "service/tokens/key_set.h"

#include <openssl/err.h>
#include <openssl/evp.h>

#include <algorithm>
#include <exception>
#include <optional>
#include <utility>

#define JWT_DISABLE_PICOJSON
#include "absl/cleanup/cleanup.h"
#include "absl/strings/escaping.h"
#include "absl/time/clock.h"
#include "base/armor.h"
#include "jwt-cpp/traits/nlohmann-json/defaults.h"
#include "service/access/claims.h"

namespace leafkeep {
namespace {

using Json = nlohmann::json;
using Decoded = jwt::decoded_jwt<jwt::traits::nlohmann_json>;
using Verifier = decltype(jwt::verify());

constexpr size_t kMaxTokenSize = 7 << 10;  // gRPC begins to refuse a call's headers at 8 KiB.
constexpr size_t kMaxKeys = 100;
constexpr int kMinRsaBits = 2048;
constexpr size_t kClockSkewSeconds = 60;  // For the start of a token's life, not its end.

constexpr std::string_view kUntimely =
    "has expired, or is not valid yet. Get a new one, and check the clocks.";

absl::Status Refuse(std::string_view why) { return Error(Reason::kNoIdentity, "the token ", why); }

// The library reports by exceptions, whose texts may quote the token.
template <typename Read>
auto ReadToken(std::string_view token, Read read) -> decltype(read(std::declval<Decoded>())) {
  if (token.size() > kMaxTokenSize) return Refuse("is longer than 7 KiB. Ask for fewer claims.");
  const absl::Cleanup tidy = [] { ERR_clear_error(); };
  try {
    return read(jwt::decode(std::string(token)));
  } catch (const std::exception&) {
    return Refuse(
        R"(is not a signed JWT with "iss", "aud", "sub" and "exp". Give an OIDC ID token.)");
  }
}

std::string Ed25519Pem(const std::string& x) {
  std::string key;
  absl::WebSafeBase64Unescape(x, &key);
  // The twelve bytes of DER before the key make whole digits of base64.
  return absl::StrCat("-----BEGIN PUBLIC KEY-----\nMCowBQYDK2VwAyEA", absl::Base64Escape(key),
                      "\n-----END PUBLIC KEY-----\n");
}

// Allows the algorithms that fit `jwk`, and says whether there are any. Throws on a broken key.
bool AllowAlgorithms(const Json& jwk, Verifier& verifier) {
  namespace algorithm = jwt::algorithm;
  const auto field = [&](const char* name) { return jwk.value(name, ""); };
  bool any = false;
  const auto allow = [&](const auto&... each) {
    const auto allow_one = [&](const auto& one) {
      if (jwk.contains("alg") && field("alg") != one.name()) return;
      verifier.allow_algorithm(one);
      any = true;
    };
    (allow_one(each), ...);
  };
  const std::string curve = field("crv");
  if (jwk.value("use", "sig") != "sig") return false;
  if (field("kty") == "RSA") {
    const std::string pem =
        jwt::helper::create_public_key_from_rsa_components(field("n"), field("e"));
    if (EVP_PKEY_get_bits(jwt::helper::load_public_key_from_string(pem).get()) < kMinRsaBits)
      return false;
    allow(algorithm::rs256(pem), algorithm::rs384(pem), algorithm::rs512(pem),
          algorithm::ps256(pem), algorithm::ps384(pem), algorithm::ps512(pem));
  } else if (field("kty") == "EC" && curve.starts_with("P-")) {
    const std::string pem =
        jwt::helper::create_public_key_from_ec_components(curve, field("x"), field("y"));
    if (curve == "P-256") allow(algorithm::es256(pem));
    if (curve == "P-384") allow(algorithm::es384(pem));
    if (curve == "P-521") allow(algorithm::es512(pem));
  } else if (field("kty") == "OKP" && curve == "Ed25519") {
    allow(algorithm::ed25519(Ed25519Pem(field("x"))));
  }
  return any;
}

// Why a token with a good signature is refused. Nothing for any other failure.
std::optional<std::string_view> FlawOfClaims(std::error_code error) {
  using enum jwt::error::token_verification_error;
  if (error == token_expired) return kUntimely;
  if (error == audience_missmatch || error == claim_value_missmatch || error == missing_claim ||
      error == claim_type_missmatch) {
    return "is for another audience. Ask its issuer for the audience that the policy names.";
  }
  return std::nullopt;
}

absl::StatusOr<TokenHolder> HolderOf(const Decoded& token, std::string_view issuer_name) {
  const absl::Time expiry = absl::FromChrono(token.get_expires_at());
  if (absl::Now() >= expiry) return Refuse(kUntimely);
  const std::string subject = token.get_subject();
  std::string name = absl::StrCat(kTokenPrefix, issuer_name, ":", subject);
  if (subject.empty() || name.size() > kMaxCallerSize) {
    return Refuse(R"(needs a "sub" that makes a caller's name of at most 1,024 bytes.)");
  }
  return TokenHolder{
      {std::move(name), std::make_shared<Claims>(ClaimsOf(Json(token.get_payload_json())))},
      expiry};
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
  std::shared_ptr<KeySet> set(new KeySet(issuer.name));
  const absl::Cleanup tidy = [] { ERR_clear_error(); };
  try {
    const Json json = Json::parse(AsText(text.view()));
    for (const Json& jwk : json.at("keys")) {
      Verifier verifier = jwt::verify()
                              .with_issuer(issuer.url)
                              .with_audience(issuer.audience)
                              .leeway(kClockSkewSeconds);
      if (AllowAlgorithms(jwk, verifier)) set->keys_.push_back({jwk.value("kid", ""), verifier});
      if (set->keys_.size() > kMaxKeys) break;
    }
  } catch (const std::exception&) {
    return absl::InvalidArgumentError(
        R"(the key set is damaged. It must be JSON like {"keys": [{"kty": "RSA", ...}]}.)");
  }
  if (set->keys_.empty() || set->keys_.size() > kMaxKeys) {
    return absl::InvalidArgumentError(
        "the key set needs 1 to 100 signing keys: RSA of 2048 bits or more, P-256, P-384, P-521 or "
        "Ed25519.");
  }
  return set;
}

absl::StatusOr<TokenHolder> KeySet::Check(std::string_view token) const {
  return ReadToken(token, [this](const Decoded& decoded) -> absl::StatusOr<TokenHolder> {
    if (decoded.has_header_claim("crit"))
      return Refuse(R"(has "crit" headers, which are not supported.)");
    const std::string id = decoded.has_key_id() ? decoded.get_key_id() : "";
    bool tried = false;
    for (const Key& key : keys_) {
      if (!id.empty() && !key.id.empty() && id != key.id) continue;
      std::error_code error;
      key.verifier.verify(decoded, error);  // The signature first, and then the claims.
      if (!error) return HolderOf(decoded, issuer_name_);
      if (const auto flaw = FlawOfClaims(error)) return Refuse(*flaw);
      tried = true;
    }
    if (!tried) return absl::NotFoundError("no key has the token's key id.");
    return Refuse("is not signed by a key of its issuer, with RSA, ECDSA or Ed25519.");
  });
}

}  // namespace leafkeep
