#include "formats/der.h"

#include <openssl/asn1.h>
#include <openssl/err.h>
#include <openssl/objects.h>

#include <array>

namespace leafkeep::formats {
namespace {

using Object = Owned<ASN1_OBJECT, ASN1_OBJECT_free>;

constexpr int kMalformed = 0x80;  // Flags in the result of ASN1_get_object.
constexpr int kIndefiniteLength = 0x01;

std::string TextOf(const ASN1_OBJECT* object, bool dotted) {
  std::array<char, 128> text = {};
  OBJ_obj2txt(text.data(), text.size(), object, dotted ? 1 : 0);
  return text.data();
}

}  // namespace

View DerReader::Fail() {
  ERR_clear_error();
  ok_ = false;
  return rest_ = {};
}

View DerReader::Next(size_t& header_size) {
  if (rest_.empty()) return Fail();
  const uint8_t* contents = rest_.data();
  long size = 0;  // NOLINT(google-runtime-int): OpenSSL's type.
  int tag = 0;
  int tag_class = 0;
  if ((ASN1_get_object(&contents, &size, &tag, &tag_class, std::ssize(rest_)) &
       (kMalformed | kIndefiniteLength)) != 0) {
    return Fail();
  }
  header_size = contents - rest_.data();
  const View element = rest_.first(header_size + size);
  rest_ = rest_.subspan(element.size());
  return element;
}

View DerReader::TakeElement() {
  size_t header_size = 0;
  return Next(header_size);
}

View DerReader::Take(Tag tag) {
  if (!Peek(tag)) return Fail();
  size_t header_size = 0;
  const View element = Next(header_size);
  return element.subspan(header_size);
}

DerReader DerReader::TakeSequence() {
  DerReader inner(Take(Tag::kSequence));
  inner.ok_ = ok_;
  return inner;
}

View DerReader::TakeBits(Tag tag) {
  const View contents = Take(tag);
  return contents.empty() || contents[0] != 0 ? Fail() : contents.subspan(1);
}

uint64_t DerReader::TakeInteger(Tag tag) {
  const View contents = Take(tag);
  if (contents.empty() || contents.size() > sizeof(uint64_t) || contents[0] >= 0x80) {
    return LoadBe(Fail());
  }
  return LoadBe(contents);
}

std::string DerReader::TakeOid() {
  const View element = TakeElement();
  const uint8_t* start = element.data();
  const Object object(ok_ ? d2i_ASN1_OBJECT(nullptr, &start, std::ssize(element)) : nullptr);
  if (object != nullptr) return TextOf(object.get(), /*dotted=*/true);
  Fail();
  return "";
}

View WithoutOctetString(View der) {
  DerReader reader(der);
  const View contents = reader.Take(Tag::kOctetString);
  return reader.done() ? contents : der;
}

Bytes Der(Tag tag, std::initializer_list<View> contents) {
  const Bytes body = Concat(contents);
  const int first = static_cast<int>(tag);
  std::array<uint8_t, 8> header = {};
  uint8_t* end = header.data();
  ASN1_put_object(&end, (first & V_ASN1_CONSTRUCTED) != 0 ? 1 : 0, static_cast<int>(body.size()),
                  first & V_ASN1_PRIMITIVE_TAG, first & V_ASN1_PRIVATE);
  return Concat({View(header.data(), end), body});
}

Bytes DerBits(View bytes) {
  constexpr uint8_t kNoUnusedBits[] = {0};
  return Der(Tag::kBitString, {kNoUnusedBits, bytes});
}

Bytes DerOid(const std::string& dotted) {
  const Object object(OBJ_txt2obj(dotted.c_str(), /*no_name=*/1));
  LK_CHECK(object != nullptr);
  return Der(Tag::kOid, {View(OBJ_get0_data(object.get()), OBJ_length(object.get()))});
}

std::string NameOfOid(const std::string& dotted) {
  const Object object(OBJ_txt2obj(dotted.c_str(), /*no_name=*/1));
  return object == nullptr ? dotted : TextOf(object.get(), /*dotted=*/false);
}

}  // namespace leafkeep::formats
