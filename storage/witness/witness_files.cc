#include "storage/witness/witness_files.h"

#include <array>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace leafkeep {
namespace {

constexpr std::string_view kLabel = "Leafkeep witness, format 3. Never restore this folder.\n";
constexpr std::string_view kFormat2Label =
    "Leafkeep witness, format 2. Never restore this folder.\n";
constexpr std::string_view kFormat1Label =
    "Leafkeep witness, format 1. Never restore this folder.\n";
constexpr std::string_view kNumberMagic = "LKNUMB01";
constexpr std::string_view kNumberSuffix = ".number";
constexpr std::string_view kLastEventMagic = "LKEVNT01";

Bytes WithChecksum(std::initializer_list<View> parts) {
  return Concat({Concat(parts), Sha256Of(parts)});
}

Bytes Encode(View head, const WitnessIdentity& identity) {
  const uint8_t retired = identity.retired ? 1 : 0;
  return WithChecksum(
      {head, PackIds({identity.id}), View(&retired, 1), PackIds(identity.replaces)});
}

}  // namespace

Bytes EncodeLabel(const Label& label) {
  std::array<uint8_t, 4> owner{};
  StoreBe(label.shadows.owner, owner);
  return Encode(Concat({AsView(kLabel), AsView(label.shadows.path), AsView("\n"), owner}),
                label.identity);
}

// Here and below, writing it again checks all that was not parsed.
std::optional<Label> DecodeLabel(View contents) {
  if (AsText(contents) == kFormat1Label) return Label();
  const bool older = AsText(contents).starts_with(kFormat2Label);
  Reader reader(contents);
  reader.Take(kLabel.size());
  Label label;
  if (!older) {
    label.shadows.path = AsText(reader.Take(AsText(reader.rest()).find('\n')));
    reader.Take(1);
    label.shadows.owner = reader.TakeBe(4);
  }
  label.identity = {.id = reader.TakeBe(8), .retired = reader.TakeBe(1) != 0};
  label.identity.replaces = UnpackIds(reader.Take(reader.rest().size() - sizeof(Digest)));
  const Bytes again = older ? Encode(AsView(kFormat2Label), label.identity) : EncodeLabel(label);
  return Equal(again, contents) ? std::optional(label) : std::nullopt;
}

std::string NumberFileName(const VersionRef& ref) {
  return absl::StrCat(ref.key, "@", ref.version, kNumberSuffix);
}

std::optional<VersionRef> ParseNumberFileName(std::string_view name) {
  const std::pair<std::string, std::string_view> parts =
      absl::StrSplit(absl::StripSuffix(name, kNumberSuffix), '@');
  VersionRef ref{parts.first};
  if (!absl::SimpleAtoi(parts.second, &ref.version) || NumberFileName(ref) != name ||
      !CheckKeyName(ref.key).ok()) {
    return std::nullopt;
  }
  return ref;
}

Bytes EncodeNumberFile(const VersionRef& ref, const Digest& fingerprint) {
  return WithChecksum({AsView(kNumberMagic), fingerprint, AsView(NumberFileName(ref))});
}

Digest DecodeNumberFile(const VersionRef& ref, View contents) {
  Digest fingerprint{};
  if (contents.size() < kNumberMagic.size() + fingerprint.size()) return {};
  Copy(contents.subspan(kNumberMagic.size(), fingerprint.size()), fingerprint);
  return Equal(EncodeNumberFile(ref, fingerprint), contents) ? fingerprint : Digest{};
}

Bytes EncodeLastEvent(uint64_t number) {
  return WithChecksum({AsView(kLastEventMagic), PackIds({number})});
}

uint64_t DecodeLastEvent(View contents) {
  Reader reader(contents);
  reader.Take(kLastEventMagic.size());
  const uint64_t number = reader.TakeBe(8);
  return Equal(EncodeLastEvent(number), contents) ? number : 0;
}

}  // namespace leafkeep
