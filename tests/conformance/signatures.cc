#include "tests/conformance/signatures.h"

#include <openssl/evp.h>

#include <algorithm>
#include <array>
#include <memory>
#include <string>

#include "core/framing.h"
#include "core/verifier.h"

namespace leafkeep::conformance {
namespace {

constexpr auto kKnownFields = std::to_array<std::string_view>(
    {"algorithm", "audit_secret", "context", "genuine", "index", "message", "note", "opt_rand",
     "pkcs8", "prehash", "public_key", "secret", "signature", "source", "spki", "valid", "why"});

absl::Status Require(bool holds, std::string_view complaint) {
  return holds ? absl::OkStatus() : absl::UnknownError(complaint);
}

// OpenSSL knows each of these hashes by its name in FIPS 205.
Bytes Digest(const Prehash& prehash, View message) {
  const std::unique_ptr<EVP_MD, decltype(&EVP_MD_free)> hash(
      EVP_MD_fetch(nullptr, std::string(prehash.name).c_str(), nullptr), EVP_MD_free);
  const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> state(EVP_MD_CTX_new(),
                                                                      EVP_MD_CTX_free);
  LK_CHECK(EVP_DigestInit(state.get(), hash.get()) == 1);
  LK_CHECK(EVP_DigestUpdate(state.get(), message.data(), message.size()) == 1);
  Bytes digest(prehash.digest_size);
  LK_CHECK((EVP_MD_xof(hash.get()) ? EVP_DigestFinalXOF(state.get(), digest.data(), digest.size())
                                   : EVP_DigestFinal(state.get(), digest.data(), nullptr)) == 1);
  return digest;
}

std::string_view PrehashOf(const Case& c) {
  return c.Has("prehash") ? std::string_view(c.Text("prehash")) : "";
}

// What a caller hands over: the message, or its pre-hash.
absl::StatusOr<Bytes> MessageOf(const Case& c) {
  if (PrehashOf(c).empty()) return c.Hex("message");
  ASSIGN_OR_RETURN(const Prehash* hash, FindPrehash(PrehashOf(c)));
  return Digest(*hash, c.Hex("message"));
}

bool IsTall(const AlgorithmInfo& info, const Signer& signer) {
  for (int layer = 0; layer < signer.layers(); ++layer) {
    if (signer.ShapeOf(layer).height >= kTallHeight) return info.family->usage == Usage::kStateful;
  }
  return false;
}

}  // namespace

absl::Status CheckSignature(const Case& c, const Target& target, std::optional<ThrowawayKey>& key) {
  for (const auto& [name, value] : c.fields) {
    RETURN_IF_ERROR(Require(std::ranges::count(kKnownFields, name) == 1, "unknown field " + name));
  }
  ASSIGN_OR_RETURN(const Algorithm* algorithm, target.registry.Find(c.Text("algorithm")));
  const AlgorithmInfo& info = algorithm->info();
  ASSIGN_OR_RETURN(const Bytes unframed, MessageOf(c));
  const Bytes context = c.HexOrEmpty("context");
  const Bytes public_key = c.Hex("public_key");
  const Bytes signature = c.Hex("signature");
  const Verdict verdict =
      Verifier(*algorithm, public_key, signature, {context, PrehashOf(c)}).Finish(unframed);
  RETURN_IF_ERROR(Require(verdict.refusal.empty() == (context.size() <= kMaxContextSize),
                          "only an overlong context is to be refused"));

  const bool verified = verdict.valid;
  if (!c.Flag("valid")) return Require(!verified, "an invalid signature verifies");
  RETURN_IF_ERROR(Require(verified, "a valid signature does not verify"));
  RETURN_IF_ERROR(Require(info.name == c.Text("algorithm") &&
                              public_key.size() == info.public_key_size &&
                              signature.size() <= info.signature_size,
                          "the registry gives another name or size"));

  const uint64_t leaf = c.Has("index") ? c.Integer("index") : 0;
  if (c.Has("index")) RETURN_IF_ERROR(Require(verdict.leaf == leaf, "wrong leaf"));
  if (target.verify_only) return absl::OkStatus();

  ASSIGN_OR_RETURN(const Bytes frame, FrameFor(info, context, PrehashOf(c), unframed.size()));
  const Bytes message = Concat({frame, unframed});
  const auto is_genuine = [&](const Signer& signer) {
    const std::unique_ptr<Digester> digester = info.family->usage == Usage::kStateless
                                                   ? signer.StartSign(public_key, leaf)
                                                   : algorithm->StartVerify(public_key, signature);
    digester->Update(message);
    return signer.IsGenuine(leaf, digester->Finish(), signature);
  };
  if (c.Has("audit_secret")) {
    ASSIGN_OR_RETURN(const auto auditor, algorithm->NewSigner(Secret(c.Hex("audit_secret"))));
    RETURN_IF_ERROR(Require(is_genuine(*auditor) == c.Flag("genuine"), "wrong audit verdict"));
  }
  if (!c.Has("secret")) return absl::OkStatus();

  RETURN_IF_ERROR(Require(c.Hex("secret").size() == info.secret_size, "wrong size of secret"));
  if (!key.has_value()) key.emplace(*algorithm, c.Hex("secret"));
  if (!c.Has("opt_rand")) RETURN_IF_ERROR(Require(is_genuine(key->signer()), "not genuine"));
  if (!target.tall && IsTall(info, key->signer())) return Skipped();
  RETURN_IF_ERROR(c.Expect("public_key", key->PublicKey()));
  return c.Expect("signature", key->Sign(leaf, message, c.HexOrEmpty("opt_rand")));
}

}  // namespace leafkeep::conformance
