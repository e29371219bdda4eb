#include "formats/last_signature.h"

#include <algorithm>
#include <utility>

#include "formats/identifiers.h"
#include "formats/images.h"
#include "formats/key_file.h"
#include "formats/signature.h"

namespace leafkeep::formats {
namespace {

absl::StatusOr<Bytes> SignatureOfImage(View image, size_t size) {
  constexpr uint16_t kSignature = 0x20;
  constexpr uint16_t kSecondSignature = 0x22;  // Of an image that is signed with two algorithms.
  for (const auto& [type, field] : WolfBootFields(image)) {
    // An LMS set's signature is there in HSS form.
    const bool fits = field.size() == size || field.size() == size + sizeof kOneLevelSignature;
    if ((type == kSignature || type == kSecondSignature) && fits) return ToBytes(field);
  }
  return Error(Reason::kBadRequest,
               "the last signature is a wolfBoot image, but its header has no ", "signature of ",
               size, " bytes. Give the newest image that this key signed.");
}

}  // namespace

absl::StatusOr<Bytes> ReadLastSignature(const Algorithm& algorithm, View public_key, View file) {
  const AlgorithmInfo& info = algorithm.info();
  Signature signature;
  if (AsText(file).starts_with(kWolfBootMagic)) {
    ASSIGN_OR_RETURN(signature.bytes, SignatureOfImage(file, info.signature_size));
  } else {
    ASSIGN_OR_RETURN(signature, DecodeSignature(file));
  }
  const size_t spare =
      signature.bytes.size() - std::min(signature.bytes.size(), info.signature_size);
  signature = FitSignature(algorithm, std::move(signature), spare);
  if (!algorithm.LeafOf(signature.bytes).has_value()) {
    return Error(Reason::kBadRequest, "the last signature is not a stateful signature of ",
                 info.name, ". Check the algorithm, or leave it out.",
                 signature.note.empty() ? "" : " ", signature.note);
  }
  if (signature.message.has_value() && !public_key.empty() &&
      !algorithm.Verify(public_key, *signature.message, signature.bytes)) {
    return Error(Reason::kBadRequest, "the last signature's file is too long for a signature, and ",
                 "is not this key's signature followed by its message.",
                 LineEndAdvice(file, info.signature_size));
  }
  return std::move(signature.bytes);
}

}  // namespace leafkeep::formats
