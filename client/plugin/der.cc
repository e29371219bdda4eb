#include "client/plugin/der.h"

#include <charconv>

namespace leafkeep::plugin {

Bytes Element(Tag tag, View contents) {
  const size_t size = contents.size();
  LK_CHECK(size <= 0xffff);
  Bytes head = {static_cast<uint8_t>(tag)};
  if (size >= 0x80) head.push_back(size > 0xff ? 0x82 : 0x81);
  if (size > 0xff) head.push_back(size >> 8);
  head.push_back(size & 0xff);
  return Concat({head, contents});
}

// X.690, section 8.19: each arc in base 128, with the first two as one.
Bytes OidElement(std::string_view dotted) {
  Bytes bytes;
  uint32_t carried = 40 * (dotted.front() - '0');
  for (const char* at = &dotted[1]; at != dotted.end(); carried = 0) {
    uint32_t arc = 0;
    at = std::from_chars(at + 1, dotted.end(), arc).ptr;
    arc += carried;
    for (int shift = 28; shift > 0; shift -= 7) {
      if (arc >> shift != 0) bytes.push_back(0x80 | arc >> shift);
    }
    bytes.push_back(arc & 0x7f);
  }
  return Element(Tag::kOid, bytes);
}

}  // namespace leafkeep::plugin
