#include "formats/signature.h"

#include <utility>

#include "formats/identifiers.h"
#include "formats/key_file.h"

namespace leafkeep::formats {
namespace {

constexpr size_t kCountSize = sizeof kOneLevelSignature;

absl::Status NotASignature(std::string_view content) {
  return Error(Reason::kBadRequest, "the signature file holds ", content, ", not a signature.");
}

absl::StatusOr<Signature> Decode(View file) {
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
      return NotASignature("a private key");
    case Content::kCms:
      return Error(Reason::kBadRequest, "the signature file is CMS, but this command takes a raw ",
                   "signature. Check it with a CMS verifier, such as Bouncy Castle's.");
    case Content::kUnknown:
      break;
  }
  Signature signature = {.bytes = ToBytes(payload->bytes.view())};
  if (payload->armor == Armor::kRaw && !file.empty() && DecodeText(file, "").ok()) {
    signature.note =
        "The signature file is text, but not whole hex, base64 or PEM: look for a stray or missing "
        "character.";
  }
  return signature;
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
  const bool varies = info.family->usage == Usage::kFewTime;
  if (size == 0) return "The signature file is empty.";
  if (size == info.signature_size) return "";
  std::string_view cause = LineEndAdvice(signature, info.signature_size);
  if (size == info.public_key_size) {
    cause = " That is the size of a public key: were the files swapped?";
  } else if (IsHssFormOf(info, signature)) {
    cause = " It seems to be in HSS form: name the HSS set with one level.";
  } else if (IsLmsFormOf(info, signature)) {
    cause = " It seems to be bare LMS: name the LMS set.";
  } else if (varies && size < info.signature_size) {
    return "";
  }
  return absl::StrCat("The signature has ", size, " bytes, but one of ", info.name, " has ",
                      varies ? "at most " : "", info.signature_size, ".", cause);
}

// The set that the key names. Where it could name two, the size of the signature chooses.
absl::StatusOr<const Algorithm*> Infer(const Registry& registry, const KeyFile& key,
                                       View signature) {
  if (!key.set.empty()) return registry.Find(key.set);
  const Algorithm* best = nullptr;
  for (const std::string_view family : {kHss, kLms, kXmss, kXmssMt}) {
    if (!key.family.empty() && key.family != family) continue;
    const std::optional<std::string> set = SetOfKey(family, key.bytes, signature);
    if (!set.has_value()) continue;
    ASSIGN_OR_RETURN(const Algorithm* algorithm, registry.Find(*set));
    if (algorithm->info().public_key_size != key.bytes.size()) continue;
    if (best == nullptr || algorithm->info().signature_size == signature.size()) {
      best = algorithm;
    }
  }
  if (best != nullptr) return best;
  if (key.bytes.empty()) return Error(Reason::kBadRequest, "the public key file is empty.");
  return Error(Reason::kBadRequest, "the public key file holds ", key.bytes.size(),
               " bytes that do not tell their algorithm. Add --algorithm, or give the key as PEM.");
}

}  // namespace

absl::StatusOr<Signature> ReadSignature(const Algorithm& algorithm, View file) {
  ASSIGN_OR_RETURN(Signature signature, Decode(file));
  if (signature.note.empty()) signature.note = NoteOnSize(algorithm.info(), signature.bytes);
  return signature;
}

absl::StatusOr<KeyAndSignature> ReadKeyAndSignature(const Registry& registry,
                                                    std::string_view algorithm, View key_file,
                                                    View signature_file) {
  ASSIGN_OR_RETURN(Signature signature, Decode(signature_file));
  ASSIGN_OR_RETURN(const KeyFile key, KeyFile::Parse(registry, key_file));
  Bytes& bytes = signature.bytes;
  if (!bytes.empty() && bytes == key.bytes) return NotASignature("the public key");

  const bool named = !algorithm.empty();
  ASSIGN_OR_RETURN(const Algorithm* set,
                   named ? registry.Find(algorithm) : Infer(registry, key, bytes));
  const AlgorithmInfo& info = set->info();
  ASSIGN_OR_RETURN(Bytes public_key, key.For(*set));

  // One LMS tree has two encodings. A name and a key that agree on one hold the signature to it.
  if (!named || public_key.size() != key.bytes.size()) {
    if (IsHssFormOf(info, bytes)) bytes.erase(bytes.begin(), bytes.begin() + kCountSize);
    if (IsLmsFormOf(info, bytes)) bytes = Concat({kOneLevelSignature, bytes});
  }
  if (signature.note.empty()) signature.note = Misfit(*set, public_key);
  if (signature.note.empty()) signature.note = NoteOnSize(info, bytes);
  if (signature.note.empty() && !named && key.family.empty()) {
    signature.note = absl::StrCat("The raw key was taken for ", info.name, ".");
  }
  return KeyAndSignature{set, std::move(public_key), std::move(signature)};
}

}  // namespace leafkeep::formats
