#include "client/plugin/public_key.h"

#include <charconv>
#include <memory>

#include "core/framing.h"
#include "core/schemes/standard_sets.h"

namespace leafkeep::plugin {
namespace {

using formats::Tag;

// For up to 255 bytes, which is more than any key has.
Bytes Element(Tag tag, View contents) {
  LK_CHECK(contents.size() <= 0xff);
  Bytes head = {static_cast<uint8_t>(tag), 0x81, static_cast<uint8_t>(contents.size())};
  if (contents.size() < 0x80) head.erase(head.begin() + 1);
  return Concat({head, contents});
}

// X.690, section 8.19: each arc in base 128, with the first two as one.
Bytes ArcsOf(std::string_view dotted) {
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
  return bytes;
}

Bytes InfoOf(const StandardType& type, View key) {
  const uint8_t unused_bits[] = {0};
  return Element(Tag::kSequence, Concat({IdentifierOf(type),
                                         Element(Tag::kBitString, Concat({unused_bits, key}))}));
}

std::unique_ptr<const Algorithm> SetOf(const StandardType& type, View key, View signature) {
  return NewStandardSet(
      formats::SetOfKey(type.family, key, signature).value_or(std::string(type.set)));
}

}  // namespace

Bytes IdentifierOf(const StandardType& type) {
  return Element(Tag::kSequence, Element(Tag::kOid, ArcsOf(type.oid)));
}

std::optional<PublicKey> PublicKey::FromBytes(const StandardType& type, View bytes) {
  const std::unique_ptr<const Algorithm> set = SetOf(type, bytes, {});
  if (set == nullptr || set->info().public_key_size != bytes.size()) return std::nullopt;
  PublicKey key;
  key.type_ = &type;
  key.bytes_ = ToBytes(bytes);
  key.set_ = set->info().name;
  key.signature_size_ = set->info().signature_size;
  return key;
}

// DER has one encoding of each key, and the key comes last. So it is the end that encodes to all.
std::optional<PublicKey> PublicKey::FromInfo(const StandardType& type, View der) {
  constexpr size_t kLongestKey = 132;
  constexpr size_t kLeastFraming = 5;
  const size_t around = IdentifierOf(type).size() + kLeastFraming;
  for (size_t start = around; start <= around + 2 && start < der.size(); ++start) {
    const View key = der.subspan(start);
    if (key.size() <= kLongestKey && Equal(InfoOf(type, key), der)) return FromBytes(type, key);
  }
  return std::nullopt;
}

size_t PublicKey::hash_size() const {
  constexpr size_t kBeforeHssRoot = 28;  // The levels, two types and the identifier.
  if (type_->family == formats::kHss) return bytes_.size() - kBeforeHssRoot;
  return (bytes_.size() - (type_->family == formats::kSlhDsa ? 0 : 4)) / 2;
}

Bytes PublicKey::ToInfo() const { return InfoOf(*type_, bytes_); }

bool PublicKey::TakesContext(View context) const {
  return context.size() <= (type_->family == formats::kSlhDsa ? kMaxContextSize : 0);
}

bool PublicKey::Verify(View context, View message, View signature) const {
  const std::unique_ptr<const Algorithm> set = SetOf(*type_, bytes_, signature);
  const std::unique_ptr<Digester> digester = set->StartVerify(bytes_, signature);
  if (digester == nullptr || !TakesContext(context)) return false;
  if (set->info().family->framing != Framing::kNone) digester->Update(PureFrame(context));
  digester->Update(message);
  return set->VerifyDigest(bytes_, digester->Finish(), signature);
}

}  // namespace leafkeep::plugin
