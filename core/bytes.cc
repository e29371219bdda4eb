#include "core/bytes.h"

#include "absl/strings/escaping.h"

namespace leafkeep {

Bytes Concat(std::initializer_list<View> parts) {
  size_t size = 0;
  for (const View part : parts) size += part.size();
  Bytes joined(size);
  Writer writer(joined);
  for (const View part : parts) writer.Put(part);
  return joined;
}

std::string ToHex(View bytes) { return absl::BytesToHexString(AsText(bytes)); }

std::optional<Bytes> FromHex(std::string_view hex) {
  std::string bytes;
  if (!absl::HexStringToBytes(hex, &bytes)) return std::nullopt;
  return ToBytes(AsView(bytes));
}

}  // namespace leafkeep
