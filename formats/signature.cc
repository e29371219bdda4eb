#include "formats/signature.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "companions/ecdsa.h"
#include "formats/digest.h"
#include "formats/identifiers.h"
#include "formats/key_file.h"

namespace leafkeep::formats {
namespace {

constexpr size_t kCountSize = sizeof kOneLevelSignature;

absl::Status NotASignature(std::string_view content) {
  return Error(Reason::kBadRequest, "the signature file holds ", content, ", not a signature.");
}

bool IsHssFormOf(const AlgorithmInfo& info, View signature) {
  return info.family->name == kLms && signature.size() == info.signature_size + kCountSize &&
         Equal(signature.first(kCountSize), kOneLevelSignature);
}

bool IsLmsFormOf(const AlgorithmInfo& info, View signature) {
  return info.family->name == kHss && info.layers == 1 &&
         signature.size() + kCountSize == info.signature_size;
}

std::string NoteOnSize(const AlgorithmInfo& info, View signature) {
  const size_t size = signature.size();
  const bool varies = info.family->usage == Usage::kFewTime || companions::IsEcdsa(info);
  if (size == 0) return "The signature file is empty.";
  if (size == info.signature_size) return "";
  std::string_view cause = LineEndAdvice(signature, info.signature_size);
  if (size == info.public_key_size) {
    cause = " That is the size of a public key: were the files swapped?";
  } else if (IsHssFormOf(info, signature)) {
    cause = " It seems to be in HSS form: name the HSS set with one level.";
  } else if (IsLmsFormOf(info, signature)) {
    cause = " It seems to be bare LMS: name the LMS set.";
  } else if (cause.empty() && size > info.signature_size && info.family->name.starts_with(kXmss)) {
    cause = " If a message follows it, as in the files of xmss-reference, that is another one.";
  } else if (varies && size < info.signature_size) {
    return "";
  }
  return absl::StrCat("The signature has ", size, " bytes, but one of ", info.name, " has ",
                      varies ? "at most " : "", info.signature_size, ".", cause);
}

void BridgeForms(const AlgorithmInfo& info, Bytes& signature) {
  if (IsHssFormOf(info, signature))
    signature.erase(signature.begin(), signature.begin() + kCountSize);
  if (IsLmsFormOf(info, signature)) signature = Concat({kOneLevelSignature, signature});
}

// In a file of its own, an ECDSA signature may also have the fixed-width form.
void BridgeWidth(const AlgorithmInfo& info, Signature& signature) {
  if (!signature.from_file || !companions::IsEcdsa(info) ||
      companions::ToFixedWidth(info, signature.bytes).has_value()) {
    return;
  }
  signature.bytes = companions::FromFixedWidth(info, signature.bytes).value_or(signature.bytes);
}

bool HasMessageOf(uint64_t size, const AlgorithmInfo& info, View signature) {
  return size > 0 && (info.family->name == kXmss || info.family->name == kXmssMt) &&
         signature.size() == info.signature_size + size;
}

void SplitAndNote(const AlgorithmInfo& info, Signature& signature, uint64_t message_size) {
  BridgeWidth(info, signature);
  if (HasMessageOf(message_size, info, signature.bytes)) {
    signature.message = ToBytes(View(signature.bytes).last(message_size));
    signature.bytes.resize(info.signature_size);
  }
  if (signature.note.empty()) signature.note = NoteOnSize(info, signature.bytes);
}

// The set that the key names. Where it could name two, the size of the signature chooses.
absl::StatusOr<const Algorithm*> Infer(const Registry& registry, const KeyFile& key, View signature,
                                       uint64_t message_size) {
  ASSIGN_OR_RETURN(const std::vector<const Algorithm*> sets, key.Candidates(registry, signature));
  const auto fitting = std::ranges::find_if(sets, [&](const Algorithm* set) {
    return set->info().signature_size == signature.size() ||
           HasMessageOf(message_size, set->info(), signature);
  });
  return fitting != sets.end() ? *fitting : sets.front();
}

}  // namespace

absl::StatusOr<Signature> DecodeSignature(View file) {
  const absl::StatusOr<Payload> payload = Unarmor(file, "The signature file");
  if (!payload.ok()) {
    const std::string_view message = payload.status().message();
    return Signature{.note = std::string(message.substr(message.find(' ') + 1))};
  }
  switch (ContentOf(*payload)) {
    case Content::kPublicKey:
      return NotASignature("a public key");
    case Content::kCertificate:
      return NotASignature("a certificate");
    case Content::kPrivateKey:
    case Content::kEncryptedKey:
      return NotASignature("a private key");
    case Content::kCms:
      return Error(Reason::kBadRequest, "the signature file is CMS, but this takes a raw ",
                   "signature. `leafkeep verify` checks CMS.");
    case Content::kUnknown:
      break;
  }
  Signature signature = {.bytes = ToBytes(payload->bytes.view()), .from_file = true};
  if (payload->armor == Armor::kRaw && !file.empty() && DecodeText(file, "").ok()) {
    if (std::optional<Bytes> printed = ReadChecksumLine(file))
      return Signature{.bytes = *std::move(printed), .from_file = true};
    signature.note =
        "The signature file is text, but not whole hex, base64 or PEM: look for a stray or missing "
        "character.";
  }
  return signature;
}

Signature FitSignature(const Algorithm& algorithm, Signature signature, uint64_t message_size) {
  BridgeForms(algorithm.info(), signature.bytes);
  SplitAndNote(algorithm.info(), signature, message_size);
  return signature;
}

absl::StatusOr<Signature> ReadSignature(const Algorithm& algorithm, View file) {
  ASSIGN_OR_RETURN(Signature signature, DecodeSignature(file));
  return FitSignature(algorithm, std::move(signature));
}

absl::StatusOr<KeyAndSignature> FitToKeyFile(const Registry& registry, std::string_view algorithm,
                                             View key_file, Signature signature,
                                             uint64_t message_size) {
  ASSIGN_OR_RETURN(const KeyFile key, KeyFile::Parse(registry, key_file));
  Bytes& bytes = signature.bytes;
  if (!bytes.empty() && bytes == key.bytes) return NotASignature("the public key");

  const bool named = !algorithm.empty();
  ASSIGN_OR_RETURN(const Algorithm* set,
                   named ? registry.Find(algorithm) : Infer(registry, key, bytes, message_size));
  const AlgorithmInfo& info = set->info();
  ASSIGN_OR_RETURN(Bytes public_key, key.For(*set));

  // One LMS tree has two encodings. A name and a key that agree on one hold the signature to it.
  if (!named || public_key.size() != key.bytes.size()) BridgeForms(info, bytes);
  if (signature.note.empty()) signature.note = Misfit(*set, public_key);
  SplitAndNote(info, signature, message_size);
  if (signature.note.empty() && !named && key.family.empty()) {
    signature.note = absl::StrCat("The raw key was taken for ", info.name, ".");
  }
  if (signature.note.empty() && key.blocks > 1) {
    signature.note = absl::StrCat("Of the ", key.blocks,
                                  " certificates in the key file, only the first was tried.");
  }
  return KeyAndSignature{set, std::move(public_key), std::move(signature), key.prehash};
}

absl::StatusOr<KeyAndSignature> ReadKeyAndSignature(const Registry& registry,
                                                    std::string_view algorithm, View key_file,
                                                    View signature_file) {
  ASSIGN_OR_RETURN(Signature signature, DecodeSignature(signature_file));
  return FitToKeyFile(registry, algorithm, key_file, std::move(signature));
}

absl::StatusOr<Bytes> WriteSignature(const Algorithm& algorithm, View signature,
                                     std::string_view format) {
  const AlgorithmInfo& info = algorithm.info();
  const std::string_view family = info.family->name;
  if (format == "raw" || (format == "lms" && family == kLms)) return ToBytes(signature);
  if (format == "hss" && (family == kLms || family == kHss)) {
    return StandardSignature(algorithm, signature);
  }
  if (format == "lms" && family == kHss && info.layers == 1) {
    return ToBytes(signature.subspan(std::min(kCountSize, signature.size())));
  }
  if (format == "fixed" && companions::IsEcdsa(info)) {
    return companions::ToFixedWidth(info, signature).value_or(ToBytes(signature));
  }
  return Error(Reason::kBadRequest, info.name, " has no signature format \"", format,
               "\". That needs ", format == "fixed" ? "an ECDSA key" : "an LMS key, or an HSS key",
               format == "lms" ? " with one level." : ".");
}

}  // namespace leafkeep::formats
