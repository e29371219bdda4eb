#include "formats/public_key.h"

#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "formats/identifiers.h"
#include "formats/key_file.h"

namespace leafkeep::formats {
namespace {

Bytes CArray(const AlgorithmInfo& info, View public_key) {
  constexpr size_t kPerLine = 12;
  std::string text = absl::StrCat("/* ", info.name, " */\nconst unsigned char public_key[",
                                  public_key.size(), "] = {");
  for (size_t i = 0; i < public_key.size(); ++i) {
    absl::StrAppend(&text, i % kPerLine == 0 ? "\n    0x" : " 0x", ToHex(public_key.subspan(i, 1)),
                    ",");
  }
  return ToBytes(AsView(text + "\n};\n"));
}

// Nothing if the algorithm lacks the format.
std::optional<Bytes> Encode(const Algorithm& algorithm, View key, std::string_view format,
                            bool prehash) {
  const AlgorithmInfo& info = algorithm.info();
  const std::string_view family = info.family->name;
  if (format == "raw" || (format == "lms" && family == kLms)) return ToBytes(key);
  if (format == "c") return CArray(info, key);
  if (format == "hss" && (family == kLms || family == kHss)) return StandardKey(algorithm, key);
  if (format == "lms" && family == kHss && info.layers == 1) {
    return ToBytes(key.subspan(sizeof kOneLevelKey));
  }
  if (format == "botan") {
    const std::optional<Bytes> identifier = DraftIdentifier(algorithm);
    if (!identifier.has_value()) return std::nullopt;
    return Pem("PUBLIC KEY",
               Der(Tag::kSequence, {*identifier, DerBits(Der(Tag::kOctetString, {key}))}));
  }
  if (format != "pem" && format != "der") return std::nullopt;
  if (const std::optional<Bytes> der = SubjectPublicKeyInfo(algorithm, key, prehash)) {
    return format == "der" ? *der : Pem("PUBLIC KEY", *der);
  }
  if (format == "der") return std::nullopt;
  return Pem(absl::StrCat(kResearchLabel, absl::AsciiStrToUpper(info.name)), key);
}

}  // namespace

bool IsTextFormat(std::string_view format) {
  return format == "pem" || format == "botan" || format == "c";
}

absl::StatusOr<Bytes> WritePublicKey(const Algorithm& algorithm, View public_key,
                                     std::string_view format, bool prehash) {
  const AlgorithmInfo& info = algorithm.info();
  if (const std::string misfit = Misfit(algorithm, public_key); !misfit.empty()) {
    return Error(Reason::kBadRequest, misfit);
  }
  if (std::optional<Bytes> file = Encode(algorithm, public_key, format, prehash))
    return *std::move(file);
  std::vector<std::string_view> formats;
  for (const std::string_view other : kPublicKeyFormats) {
    if (Encode(algorithm, public_key, other, prehash).has_value()) formats.push_back(other);
  }
  return Error(Reason::kBadRequest, info.name,
               info.family->standard ? "" : ", a research scheme with no ASN.1 identifier,",
               " has no format \"", format, "\". Choose from ", absl::StrJoin(formats, ", "), ".");
}

absl::StatusOr<Bytes> ReadPublicKey(const Registry& registry, const Algorithm& algorithm,
                                    View file) {
  ASSIGN_OR_RETURN(const KeyFile parsed, KeyFile::Parse(registry, file));
  ASSIGN_OR_RETURN(Bytes key, parsed.For(algorithm));
  if (const std::string misfit = Misfit(algorithm, key); !misfit.empty()) {
    return Error(Reason::kBadRequest, misfit);
  }
  return key;
}

absl::StatusOr<PublicKey> IdentifyPublicKey(const Registry& registry, std::string_view algorithm,
                                            View file) {
  ASSIGN_OR_RETURN(const KeyFile parsed, KeyFile::Parse(registry, file));
  std::vector<const Algorithm*> sets;
  if (algorithm.empty()) {
    ASSIGN_OR_RETURN(sets, parsed.Candidates(registry, {}));
  } else {
    ASSIGN_OR_RETURN(sets.emplace_back(), registry.Find(algorithm));
  }
  if (sets.size() > 1) {
    return Error(Reason::kBadRequest, "the raw key could be of ", sets[0]->info().name, " or of ",
                 sets[1]->info().name, ". Add --algorithm.");
  }
  ASSIGN_OR_RETURN(Bytes key, ReadPublicKey(registry, *sets[0], file));
  return PublicKey{sets[0], std::move(key), parsed.prehash};
}

}  // namespace leafkeep::formats
