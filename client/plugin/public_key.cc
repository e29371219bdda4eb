#include "client/plugin/public_key.h"

#include <memory>
#include <utility>

#include "client/plugin/der.h"
#include "core/framing.h"
#include "core/schemes/standard_sets.h"

namespace leafkeep::plugin {
namespace {

Bytes InfoOf(const StandardType& type, View key) {
  const uint8_t unused_bits[] = {0};
  return Element(Tag::kSequence, Concat({KeyIdentifierOf(type),
                                         Element(Tag::kBitString, Concat({unused_bits, key}))}));
}

std::unique_ptr<const Algorithm> SetOf(const StandardType& type, View key, View signature) {
  return NewStandardSet(
      formats::SetOfKey(type.family, key, signature).value_or(std::string(type.set)));
}

}  // namespace

Bytes SignatureIdentifierOf(const StandardType& type) {
  return Element(Tag::kSequence, OidElement(type.oid));
}

Bytes KeyIdentifierOf(const StandardType& type) {
  if (type.curve.empty()) return SignatureIdentifierOf(type);
  return Element(Tag::kSequence, Concat({OidElement(formats::kEcKey), OidElement(type.curve)}));
}

std::optional<PublicKey> PublicKey::FromBytes(const StandardType& type, View bytes) {
  PublicKey key;
  key.type_ = &type;
  key.bytes_ = ToBytes(bytes);
  const auto of = [&](const auto& set) {
    key.set_ = set.name;
    key.signature_size_ = set.signature_size;
    return set.public_key_size == bytes.size() ? std::optional(key) : std::nullopt;
  };
  if (const companions::Set* set = companions::SetNamed(type.set)) return of(*set);
  const std::unique_ptr<const Algorithm> set = SetOf(type, bytes, {});
  return set == nullptr ? std::nullopt : of(set->info());
}

// DER has one encoding of each key, and the key comes last. So it is the end that encodes to all.
std::optional<PublicKey> PublicKey::FromInfo(const StandardType& type, View der) {
  constexpr size_t kLeastFraming = 5;
  constexpr size_t kMostInLengths = 4;
  const size_t around = KeyIdentifierOf(type).size() + kLeastFraming;
  for (size_t start = around; start <= around + kMostInLengths && start < der.size(); ++start) {
    const View key = der.subspan(start);
    if (Equal(InfoOf(type, key), der)) return FromBytes(type, key);
  }
  return std::nullopt;
}

size_t PublicKey::security_bits() const {
  constexpr size_t kBeforeHssRoot = 28;  // The levels, two types and the identifier.
  if (companion() != nullptr) return companion()->security_bits;
  if (type_->family == formats::kHss) return 8 * (bytes_.size() - kBeforeHssRoot);
  return 8 * (bytes_.size() - (type_->family == formats::kSlhDsa ? 0 : 4)) / 2;
}

Bytes PublicKey::ToInfo() const { return InfoOf(*type_, bytes_); }

bool PublicKey::TakesContext(View context) const {
  const bool has_one = type_->family == formats::kSlhDsa || type_->family == formats::kMlDsa;
  return context.size() <= (has_one ? kMaxContextSize : 0);
}

Outcome<bool> PublicKey::Verify(Helper& helper, const Mode& mode, View message,
                                View signature) const {
  if (companion() != nullptr) {
    auto reply = helper.Call({"verify", set_, AsText(bytes_), AsText(signature),
                              mode.fixed_width ? "fixed" : "", AsText(mode.context), mode.prehash,
                              AsText(message)});
    if (!reply.ok()) return reply.failure();
    return reply->size() == 1 && reply->front() == "valid";
  }
  const std::unique_ptr<const Algorithm> set = SetOf(*type_, bytes_, signature);
  std::string flaw = FlawInFrame(set->info(), mode.context, mode.prehash, message.size());
  if (!flaw.empty()) return Failure{"BAD_REQUEST", std::move(flaw)};
  const std::unique_ptr<Digester> digester = set->StartVerify(bytes_, signature);
  if (digester == nullptr) return false;
  digester->Update(CheckedFrame(set->info(), mode.context, mode.prehash));
  digester->Update(message);
  return set->VerifyDigest(bytes_, digester->Finish(), signature);
}

}  // namespace leafkeep::plugin
