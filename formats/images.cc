#include "formats/images.h"

#include <ranges>

namespace leafkeep::formats {
namespace {

uint64_t TakeLe(Reader& reader, size_t size) {
  uint64_t value = 0;
  for (const uint8_t byte : std::views::reverse(reader.Take(size))) value = value << 8 | byte;
  return value;
}

// The header up to its digest's field, and then the firmware.
std::optional<HashedParts> OfWolfBoot(View start) {
  Reader reader(start);
  reader.Take(kWolfBootMagic.size());
  const uint64_t firmware_size = TakeLe(reader, 4);
  for (const auto& [type, bytes] : WolfBootFields(start)) {
    const std::string_view hash = type == 0x03   ? "SHA2-256"
                                  : type == 0x13 ? "SHA3-384"
                                  : type == 0x14 ? "SHA2-384"
                                                 : "";
    const uint64_t field_start = bytes.data() - start.data() - 4;
    if (!hash.empty()) return HashedParts{"wolfBoot", {hash}, field_start, firmware_size};
  }
  return std::nullopt;
}

// magic (4) || address (4) || the sizes of the header (2), the protected fields (2) and the
// firmware (4)
std::optional<HashedParts> OfMcuboot(View start) {
  Reader reader(start);
  if (TakeLe(reader, 4) != 0x96f3b83d) return std::nullopt;
  reader.Take(4);
  uint64_t size = 0;
  for (const size_t width : {2, 2, 4}) size += TakeLe(reader, width);
  return HashedParts{"MCUboot", {"SHA2-256", "SHA2-384", "SHA2-512"}, size, 0};
}

}  // namespace

// "WOLF" || the firmware's size (4) || fields, with ff between them as padding || the firmware
// A field is its type (2) || its length (2) || its bytes, and type 0 ends them. All little-endian.
std::vector<WolfBootField> WolfBootFields(View image) {
  std::vector<WolfBootField> fields;
  Reader reader(image);
  reader.Take(8);
  while (reader.ok() && !reader.rest().empty()) {
    if (reader.rest()[0] == 0xff || (image.size() - reader.rest().size()) % 2 != 0) {
      reader.Take(1);
      continue;
    }
    const auto type = static_cast<uint16_t>(TakeLe(reader, 2));
    const View bytes = reader.Take(TakeLe(reader, 2));
    if (type == 0 || !reader.ok()) break;
    fields.push_back({type, bytes});
  }
  return fields;
}

std::optional<HashedParts> HashedPartsOf(View start, uint64_t file_size) {
  std::optional<HashedParts> parts =
      AsText(start).starts_with(kWolfBootMagic) ? OfWolfBoot(start) : OfMcuboot(start);
  return parts && parts->head + parts->tail <= file_size ? parts : std::nullopt;
}

View RaucSignatureIn(View end) {
  constexpr size_t kSizeSize = 8;
  if (end.size() < kSizeSize) return {};
  const View before = end.first(end.size() - kSizeSize);
  const uint64_t size = LoadBe(end.last(kSizeSize));
  return size <= before.size() ? before.last(size) : View();
}

}  // namespace leafkeep::formats
