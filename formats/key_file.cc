#include "formats/key_file.h"

#include <algorithm>

#include "absl/strings/match.h"
#include "formats/identifiers.h"
#include "formats/private_key.h"

namespace leafkeep::formats {
namespace {

absl::Status PrivateKeyError() {
  return Error(Reason::kBadRequest, "the public key file holds a private key. Keep that file ",
               "secret, and give the public key instead.");
}

// RFC 5280 section 4.1: the key follows the serial number, algorithm, issuer, validity and subject.
View SpkiOfCertificate(View der) {
  DerReader fields = DerReader(der).TakeSequence().TakeSequence();
  if (fields.Peek(Tag::kExplicit0)) fields.TakeElement();
  fields.Take(Tag::kInteger);
  for (int i = 0; i < 4; ++i) fields.Take(Tag::kSequence);
  return fields.TakeElement();
}

absl::StatusOr<KeyFile> ParseSpki(View der) {
  DerReader outer(der);
  DerReader fields = outer.TakeSequence();
  const Identifier identifier = TakeIdentifier(fields);
  View key = fields.TakeBits();
  if (!outer.done() || !fields.done() || identifier.oid.empty()) {
    return Error(Reason::kBadRequest, "the public key file holds damaged DER; copy it again.");
  }
  if (identifier.family.empty()) {
    return Error(Reason::kBadRequest, "the public key is of type ", NameOfOid(identifier.oid),
                 ", which is not one of Leafkeep's algorithms.");
  }
  KeyFile file = {identifier.family, identifier.set, ToBytes(key)};
  if (file.family == kSlhDsa) return file;

  // The raw keys of the other families start with a zero byte, so any tag is a wrapper.
  if (file.set.empty()) {
    file.bytes = ToBytes(WithoutOctetString(key));
  } else {
    DerReader parts = DerReader(key).TakeSequence();  // SEQUENCE { 0, PUB_SEED, root }
    parts.TakeInteger();
    const View pub_seed = parts.Take(Tag::kOctetString);
    file.bytes = XmssPublicKey(file.set, parts.Take(Tag::kOctetString), pub_seed);
  }
  const std::optional<std::string> set = SetOfKey(file.family, file.bytes);
  if (!set.has_value()) {
    return Error(Reason::kBadRequest, "the public key is ", file.family,
                 ", but of no standard parameter set.");
  }
  if (file.family != kHss) file.set = *set;
  return file;
}

// Whether an HSS key of the set `top`, read without a signature, may belong to `info`. Names list
// levels from the top and end in their count, as in HSS-SHA256_M32_H10_W4_H5_W8_L2.
bool SameTopLevel(std::string_view top, const AlgorithmInfo& info) {
  const size_t count = top.rfind('_') + 1;
  return info.name.starts_with(top.substr(0, count)) && info.name.ends_with(top.substr(count));
}

// Whether bare bytes have the layout of some program's private key.
bool IsPrivateKeyFile(const Registry& registry, View bytes) {
  for (const std::string_view family : {kXmss, kXmssMt}) {
    const std::optional<std::string> set = SetOfKey(family, bytes);
    if (set && ReadPrivateKey(registry, "xmss-reference", *set, bytes).ok()) return true;
  }
  return std::ranges::any_of(kPrivateKeyFormats, [&](std::string_view format) {
    return ReadPrivateKey(registry, format, "", bytes).ok();
  });
}

// FIPS 205's private key ends in the public key.
bool IsSizeOfSecret(const AlgorithmInfo& info, size_t size) {
  return size != info.public_key_size &&
         (size == info.secret_size ||
          (info.family->name == kSlhDsa && size == 2 * info.public_key_size));
}

}  // namespace

Content ContentOf(const Payload& payload) {
  if (absl::StrContains(payload.label, "PRIVATE KEY")) return Content::kPrivateKey;
  if (absl::StrContains(payload.label, "PUBLIC KEY")) return Content::kPublicKey;
  if (payload.label == "CERTIFICATE") return Content::kCertificate;

  DerReader outer(payload.bytes.view());
  DerReader fields = outer.TakeSequence();
  if (!outer.done()) return Content::kUnknown;
  if (fields.Peek(Tag::kOid)) {
    return fields.TakeOid() == "1.2.840.113549.1.7.2" ? Content::kCms : Content::kUnknown;
  }
  if (!SpkiOfCertificate(payload.bytes.view()).empty()) return Content::kCertificate;
  const bool has_version = fields.Peek(Tag::kInteger);
  if (has_version) fields.TakeElement();
  if (TakeIdentifier(fields).oid.empty()) return Content::kUnknown;
  fields.Take(has_version ? Tag::kOctetString : Tag::kBitString);
  if (!fields.ok()) return Content::kUnknown;
  return has_version ? Content::kPrivateKey : Content::kPublicKey;
}

absl::StatusOr<KeyFile> KeyFile::Parse(const Registry& registry, View file) {
  ASSIGN_OR_RETURN(const Payload payload, Unarmor(file, "the public key file"));
  const View bytes = payload.bytes.view();
  if (payload.label.starts_with(kResearchLabel)) {
    ASSIGN_OR_RETURN(const Algorithm* algorithm,
                     registry.Find(payload.label.substr(kResearchLabel.size())));
    return KeyFile{algorithm->info().family->name, algorithm->info().name, ToBytes(bytes)};
  }
  switch (ContentOf(payload)) {
    case Content::kPublicKey:
      return ParseSpki(bytes);
    case Content::kCertificate:
      return ParseSpki(SpkiOfCertificate(bytes));
    case Content::kPrivateKey:
      return PrivateKeyError();
    case Content::kCms:
      return Error(Reason::kBadRequest, "the public key file holds a CMS signature, not a key.");
    case Content::kUnknown:
      break;
  }
  if (payload.armor == Armor::kPem) {
    return Error(Reason::kBadRequest, "the public key file is a PEM block labelled ", payload.label,
                 ", not a public key or a certificate.");
  }
  if (IsPrivateKeyFile(registry, bytes)) return PrivateKeyError();
  return KeyFile{.bytes = ToBytes(bytes)};
}

absl::StatusOr<Bytes> KeyFile::For(const Algorithm& algorithm) const {
  const AlgorithmInfo& info = algorithm.info();
  Bytes key = bytes;
  constexpr size_t kCountSize = sizeof kOneLevelKey;
  if (info.family->name == kLms && key.size() == info.public_key_size + kCountSize &&
      Equal(View(key).first(kCountSize), kOneLevelKey)) {
    key.erase(key.begin(), key.begin() + kCountSize);
  } else if (info.family->name == kHss && info.name.ends_with("_L1") &&
             key.size() + kCountSize == info.public_key_size && SetOfKey(kLms, key).has_value()) {
    key = Concat({kOneLevelKey, key});
  }
  if (family.empty()) {
    if (IsSizeOfSecret(info, key.size())) return PrivateKeyError();
    return key;
  }
  const bool agrees = family == kHss ? (info.family->name == kLms || info.family->name == kHss) &&
                                           Misfit(algorithm, key).empty()
                                     : set == info.name;
  if (agrees) return key;
  return Error(Reason::kBadRequest, "the public key is for ",
               set.empty() ? SetOfKey(family, bytes).value_or("HSS") : set, ", not ", info.name,
               ".");
}

std::string Misfit(const Algorithm& algorithm, View public_key) {
  const AlgorithmInfo& info = algorithm.info();
  if (public_key.size() != info.public_key_size) {
    return absl::StrCat("The public key has ", public_key.size(), " bytes, but ", info.name,
                        " needs ", info.public_key_size, ".",
                        public_key.size() == info.signature_size
                            ? " That is the size of a signature: were the files swapped?"
                            : LineEndAdvice(public_key, info.public_key_size));
  }
  const std::string_view family = info.family->name;
  if (!info.family->standard || family == kSlhDsa) return "";
  const std::optional<std::string> set = SetOfKey(family, public_key);
  if (set == info.name || (family == kHss && set.has_value() && SameTopLevel(*set, info)))
    return "";
  return absl::StrCat("The public key's first bytes name ", set.value_or("no known set"), ", not ",
                      info.name, ".");
}

std::string_view LineEndAdvice(View bytes, size_t size) {
  const std::string_view rest = AsText(bytes).substr(std::min(size, bytes.size()));
  return rest == "\n" || rest == "\r\n" ? " A line end seems to have been added to raw bytes." : "";
}

}  // namespace leafkeep::formats
