// DER on OpenSSL's primitives, for structures that OpenSSL has no type for.

#ifndef LEAFKEEP_FORMATS_DER_H_
#define LEAFKEEP_FORMATS_DER_H_

#include <openssl/err.h>

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>

#include "base/openssl.h"
#include "core/bytes.h"

namespace leafkeep::formats {

template <typename T>
Bytes ToDer(int (*encode)(const T*, uint8_t**), const T* object) {
  const int size = encode(object, nullptr);
  LK_CHECK(size > 0);
  Bytes der(size);
  uint8_t* end = der.data();
  LK_CHECK(encode(object, &end) == size);
  return der;
}

// Null unless all of `der` is one such object.
template <typename Owner>
Owner FromDer(auto decode, View der) {
  const uint8_t* end = der.data();
  Owner object(der.empty() ? nullptr : decode(nullptr, &end, std::ssize(der)));
  if (object == nullptr) ERR_clear_error();
  return end == der.data() + der.size() ? std::move(object) : nullptr;
}

// The first byte of an element.
enum class Tag : uint8_t {
  kInteger = 0x02,
  kBitString = 0x03,
  kOctetString = 0x04,
  kOid = 0x06,
  kSequence = 0x30,
  kSet = 0x31,
  kImplicit0 = 0x80,
  kImplicit1 = 0x81,
  kExplicit0 = 0xa0,
  kConstructed1 = 0xa1,
};

// Cuts untrusted DER into elements without copying it, so it may read a secret. As with Reader, a
// read that fails yields nothing and clears ok() for good.
class DerReader {
 public:
  explicit DerReader(View der) : rest_(der) {}

  bool Peek(Tag tag) const { return ok_ && !rest_.empty() && Tag{rest_[0]} == tag; }

  View TakeElement();  // Whatever comes next, with its header.
  View Take(Tag tag);  // The contents.
  DerReader TakeSequence();
  View TakeBits(Tag tag = Tag::kBitString);  // Whole bytes only.
  uint64_t TakeInteger(Tag tag = Tag::kInteger);
  std::string TakeOid();  // In dotted form.

  View rest() const { return rest_; }
  bool ok() const { return ok_; }
  bool done() const { return ok_ && rest_.empty(); }

 private:
  View Fail();
  View Next(size_t& header_size);

  View rest_;
  bool ok_ = true;
};

// The contents of `der` if it is one OCTET STRING, else `der` itself.
View WithoutOctetString(View der);

Bytes Der(Tag tag, std::initializer_list<View> contents);
Bytes DerBits(View bytes);
Bytes DerOid(const std::string& dotted);

// OpenSSL's name for an OID, such as "rsaEncryption", or else the OID.
std::string NameOfOid(const std::string& dotted);

}  // namespace leafkeep::formats

#endif  // LEAFKEEP_FORMATS_DER_H_
