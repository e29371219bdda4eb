#include "formats/cbor.h"

#include <cbor.h>

#include <algorithm>

namespace leafkeep::formats {
namespace {

Bytes Head(auto encode, auto... value) {
  Bytes head(9);
  head.resize(encode(value..., head.data(), head.size()));
  return head;
}

struct Found {
  CborItem item;
  bool indefinite = false;
};

CborItem& ItemIn(void* found) { return static_cast<Found*>(found)->item; }

template <bool kNegative>
void OnInteger(void* found, auto magnitude) {
  const auto value = static_cast<int64_t>(std::min<uint64_t>(magnitude, INT64_MAX));
  ItemIn(found) = {.type = CborType::kInteger, .integer = kNegative ? -1 - value : value};
}

template <CborType kType>
void OnHead(void* found, uint64_t count) {
  ItemIn(found) = {.type = kType, .count = count};
}

cbor_callbacks Callbacks() {
  cbor_callbacks on = cbor_empty_callbacks;
  on.uint8 = OnInteger<false>;
  on.uint16 = OnInteger<false>;
  on.uint32 = OnInteger<false>;
  on.uint64 = OnInteger<false>;
  on.negint8 = OnInteger<true>;
  on.negint16 = OnInteger<true>;
  on.negint32 = OnInteger<true>;
  on.negint64 = OnInteger<true>;
  on.array_start = OnHead<CborType::kArray>;
  on.map_start = OnHead<CborType::kMap>;
  on.tag = OnHead<CborType::kTag>;
  on.null = [](void* found) { ItemIn(found).type = CborType::kNull; };
  on.byte_string = [](void* found, cbor_data data, uint64_t size) {
    ItemIn(found) = {.type = CborType::kBytes, .bytes = View(data, size)};
  };
  on.byte_string_start = on.string_start = on.indef_array_start = on.indef_map_start =
      on.indef_break = [](void* found) { static_cast<Found*>(found)->indefinite = true; };
  return on;
}

}  // namespace

Bytes CborInteger(int64_t value) {
  return value < 0 ? Head(cbor_encode_negint, -1 - value) : Head(cbor_encode_uint, value);
}
Bytes CborText(std::string_view text) {
  return Concat({Head(cbor_encode_string_start, text.size()), AsView(text)});
}
Bytes CborNull() { return Head(cbor_encode_null); }
Bytes CborBytes(uint64_t size) { return Head(cbor_encode_bytestring_start, size); }
Bytes CborArray(uint64_t items) { return Head(cbor_encode_array_start, items); }
Bytes CborMap(uint64_t pairs) { return Head(cbor_encode_map_start, pairs); }
Bytes CborTag(uint64_t tag) { return Head(cbor_encode_tag, tag); }

CborItem CborReader::Take() {
  static const cbor_callbacks kCallbacks = Callbacks();
  if (!ok_) return {};
  Found found;
  const cbor_decoder_result result =
      cbor_stream_decode(rest_.data(), rest_.size(), &kCallbacks, &found);
  ok_ = result.status == CBOR_DECODER_FINISHED && !found.indefinite;
  if (!ok_) return {};
  rest_ = rest_.subspan(result.read);
  return found.item;
}

CborItem CborReader::Take(CborType type) {
  const CborItem item = Take();
  ok_ = ok_ && item.type == type;
  return ok_ ? item : CborItem();
}

CborItem CborReader::TakeWhole() {
  const CborItem whole = Take();
  uint64_t left = 0;
  for (CborItem item = whole; ok_; item = Take(), --left) {
    const uint64_t count = std::min<uint64_t>(item.count, rest_.size() + 1);
    if (item.type == CborType::kArray) left += count;
    if (item.type == CborType::kMap) left += 2 * count;
    if (item.type == CborType::kTag) ++left;
    ok_ = left <= rest_.size();
    if (left == 0) break;
  }
  return ok_ ? whole : CborItem();
}

}  // namespace leafkeep::formats
