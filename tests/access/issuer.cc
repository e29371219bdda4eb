#include "tests/access/issuer.h"

#include <unistd.h>

#include <filesystem>
#include <utility>

#include "absl/strings/escaping.h"
#include "absl/strings/substitute.h"

namespace leafkeep::harness {
namespace {

constexpr size_t kCurveBytes = 32;

// From SEQUENCE { r, s } to the two numbers side by side.
std::string RawEcdsa(std::string_view der) {
  std::string raw;
  for (der.remove_prefix(2); !der.empty(); der.remove_prefix(2 + der[1])) {
    const std::string padded = absl::StrCat(std::string(kCurveBytes, '\0'), der.substr(2, der[1]));
    raw += padded.substr(padded.size() - kCurveBytes);
  }
  return raw;
}

std::string KidOf(const std::string& id) {
  return id.empty() ? "" : absl::Substitute(R"("kid": "$0", )", id);
}

}  // namespace

std::string Base64Url(std::string_view bytes) { return absl::WebSafeBase64Escape(bytes); }

IssuerKey::IssuerKey(std::string id, std::string algorithm, int rsa_bits)
    : id_(std::move(id)), algorithm_(std::move(algorithm)) {
  // Returns the number that ends the public key's DER, but for `trailer` bytes.
  const auto generate = [&](const Strings& options, size_t size, size_t trailer = 0) {
    MustRun(Join({"openssl", "genpkey", "-out", file_, "-algorithm"}, options));
    const std::string der =
        MustRun({"openssl", "pkey", "-in", file_, "-pubout", "-outform", "der"});
    return der.substr(der.size() - trailer - size, size);
  };
  std::string fields;
  if (algorithm_.starts_with("Ed")) {
    fields = absl::Substitute(R"("kty": "OKP", "crv": "Ed25519", "x": "$0")",
                              Base64Url(generate({"ed25519"}, kCurveBytes)));
  } else if (algorithm_ == "ES256") {
    const std::string point = generate({"ec", "-pkeyopt", "group:P-256"}, 2 * kCurveBytes);
    fields = absl::Substitute(R"("kty": "EC", "crv": "P-256", "x": "$0", "y": "$1")",
                              Base64Url(point.substr(0, kCurveBytes)),
                              Base64Url(point.substr(kCurveBytes)));
  } else {
    constexpr size_t kExponentField = 5;
    const std::string modulus = generate({"rsa", "-pkeyopt", absl::StrCat("bits:", rsa_bits)},
                                         rsa_bits / 8, kExponentField);
    fields = absl::Substitute(R"("kty": "RSA", "e": "AQAB", "n": "$0")", Base64Url(modulus));
  }
  jwk_ = absl::Substitute(R"({$0$1})", KidOf(id_), fields);
}

std::string IssuerKey::public_pem() const {
  return MustRun({"openssl", "pkey", "-in", file_, "-pubout"});
}

std::string IssuerKey::Sign(const std::string& payload) const {
  const std::string header = absl::Substitute(R"({$0"alg": "$1"})", KidOf(id_), algorithm_);
  const std::string text = Base64Url(header) + "." + Base64Url(payload);
  Strings line = {"openssl", "pkeyutl", "-sign", "-rawin",
                  "-inkey",  file_,     "-in",   WriteFile(folder_ / "text", text)};
  if (algorithm_ == "PS256")
    line = Join(line, {"-pkeyopt", "rsa_padding_mode:pss", "-pkeyopt", "rsa_pss_saltlen:digest"});
  const std::string signature = MustRun(line);
  return text + "." + Base64Url(algorithm_ == "ES256" ? RawEcdsa(signature) : signature);
}

IssuerSite::IssuerSite() {
  std::filesystem::create_directory(folder_ / ".well-known");
  WriteFile(folder_ / ".well-known/openid-configuration",
            absl::Substitute(R"({"issuer": "$0", "jwks_uri": "$0/keys"})", url()));
}

void IssuerSite::Publish(const Strings& jwks) const {
  PublishText(absl::StrCat(R"({"keys": [)", absl::StrJoin(jwks, ","), "]}"));
}

void IssuerSite::PublishText(const std::string& text) const {
  std::filesystem::rename(WriteFile(folder_ / "next", text), jwks_file());
}

void IssuerSite::Start() {
  const std::string stem = authority_.Issue("/CN=issuer", "IP:127.0.0.1");
  server_.emplace(Strings{"openssl", "s_server", "-WWW", "-accept", address_, "-cert",
                          stem + ".crt", "-key", stem + ".key"},
                  ProcessOptions{.directory = folder_.path()});
  if (!WaitUntil([&] { return close(Connect(address_)) == 0; })) Fail(server_->err());
}

}  // namespace leafkeep::harness
