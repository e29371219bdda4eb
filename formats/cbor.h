// CBOR (RFC 8949) on libcbor's streaming functions, which allocate nothing that a file asks for.

#ifndef LEAFKEEP_FORMATS_CBOR_H_
#define LEAFKEEP_FORMATS_CBOR_H_

#include <cstdint>
#include <string_view>

#include "core/bytes.h"

namespace leafkeep::formats {

Bytes CborInteger(int64_t value);
Bytes CborText(std::string_view text);
Bytes CborNull();
// These four are heads, which the contents must follow.
Bytes CborBytes(uint64_t size);
Bytes CborArray(uint64_t items);
Bytes CborMap(uint64_t pairs);
Bytes CborTag(uint64_t tag);

enum class CborType : uint8_t { kOther, kInteger, kBytes, kArray, kMap, kTag, kNull };

struct CborItem {
  CborType type = CborType::kOther;
  int64_t integer = 0;
  uint64_t count = 0;  // Of an array's items or a map's pairs; or a tag's number.
  View bytes;
};

// As with Reader, a read that fails yields nothing and clears ok() for good. It fails on an
// indefinite length.
class CborReader {
 public:
  explicit CborReader(View cbor) : rest_(cbor) {}

  // Of an array, a map or a tag, these two take only the head.
  CborItem Take();
  CborItem Take(CborType type);
  // Also passes over all that is within the item.
  CborItem TakeWhole();

  bool ok() const { return ok_; }
  bool done() const { return ok_ && rest_.empty(); }

 private:
  View rest_;
  bool ok_ = true;
};

}  // namespace leafkeep::formats

#endif  // LEAFKEEP_FORMATS_CBOR_H_
