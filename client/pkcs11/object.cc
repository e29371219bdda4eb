#include "client/pkcs11/object.h"

#include <cstdint>
#include <utility>
#include <vector>

#include "client/plugin/der.h"
#include "core/schemes/lms/lms_params.h"

namespace leafkeep::pkcs11 {
namespace {

using Attributes = std::map<ck_attribute_type_t, Bytes>;

Bytes Numbers(const std::vector<Ulong>& numbers) {
  return ToBytes(
      {reinterpret_cast<const uint8_t*>(numbers.data()), numbers.size() * sizeof(Ulong)});
}
Bytes Number(Ulong number) { return Numbers({number}); }
Bytes Flag(bool flag) { return {static_cast<uint8_t>(flag)}; }
Bytes Text(std::string_view text) { return ToBytes(AsView(text)); }

void AddLevels(const plugin::HeldKey& key, bool is_private, Attributes& attributes) {
  std::vector<Ulong> trees;
  std::vector<Ulong> one_time_keys;
  const lms::Params params = lms::ParamsOfName(key.set).value();
  for (const lms::Level& level : params.levels) {
    trees.push_back(level.codes().lms);
    one_time_keys.push_back(level.codes().ots);
  }
  attributes[CKA_HSS_LEVELS] = Number(trees.size());
  attributes[is_private ? CKA_HSS_LMS_TYPES : CKA_HSS_LMS_TYPE] =
      is_private ? Numbers(trees) : Number(trees[0]);
  attributes[is_private ? CKA_HSS_LMOTS_TYPES : CKA_HSS_LMOTS_TYPE] =
      is_private ? Numbers(one_time_keys) : Number(one_time_keys[0]);
}

Ulong ParameterSetOf(const plugin::HeldKey& key) {
  const plugin::PublicKey& public_key = key.public_key;
  // Both kinds are numbered by strength.
  const size_t strength = (public_key.security_bits() - 128) / 64;
  if (public_key.type().family == formats::kMlDsa) return CKP_ML_DSA_44 + strength;
  if (public_key.type().family != formats::kSlhDsa) return LoadBe(public_key.bytes().first(4));
  // Then comes small before fast, then SHA2 before SHAKE.
  return CKP_SLH_DSA_SHA2_128S + 4 * strength + (key.set.ends_with('f') ? 2 : 0) +
         (key.set.starts_with("SLH-DSA-SHAKE") ? 1 : 0);
}

Attributes AttributesOf(const plugin::HeldKey& key, std::string_view label, bool is_private) {
  const plugin::StandardType& key_type = key.public_key.type();
  std::vector<Ulong> mechanisms;
  for (const Mechanism& mechanism : kMechanisms) {
    if (mechanism.Fits(key.public_key)) mechanisms.push_back(mechanism.type);
  }
  Attributes attributes = {
      {CKA_CLASS, Number(is_private ? CKO_PRIVATE_KEY : CKO_PUBLIC_KEY)},
      {CKA_KEY_TYPE, Number(FindMechanism(mechanisms.front())->key_type)},
      {CKA_LABEL, Text(label)},
      {CKA_ID, Text(key.Reference())},
      {CKA_UNIQUE_ID,
       Text((is_private ? "private " : "public ") + std::string(label) + " " + key.version)},
      {CKA_TOKEN, Flag(true)},
      {CKA_ALLOWED_MECHANISMS, Numbers(mechanisms)},
      {CKA_KEY_GEN_MECHANISM, Number(CK_UNAVAILABLE_INFORMATION)},
      {CKA_PUBLIC_KEY_INFO, key.public_key.ToInfo()},
      {CKA_SUBJECT, {}},
      {CKA_START_DATE, {}},
      {CKA_END_DATE, {}},
  };
  const auto set = [&](bool flag, std::initializer_list<ck_attribute_type_t> types) {
    for (const ck_attribute_type_t type : types) attributes[type] = Flag(flag);
  };
  // The key may have been imported, so nothing is claimed of its past.
  set(false, {CKA_PRIVATE, CKA_MODIFIABLE, CKA_COPYABLE, CKA_DESTROYABLE, CKA_DERIVE, CKA_LOCAL});
  if (is_private) {
    set(true, {CKA_SIGN, CKA_SENSITIVE});
    set(false, {CKA_EXTRACTABLE, CKA_ALWAYS_SENSITIVE, CKA_NEVER_EXTRACTABLE, CKA_DECRYPT,
                CKA_SIGN_RECOVER, CKA_UNWRAP, CKA_DECAPSULATE, CKA_WRAP_WITH_TRUSTED,
                CKA_ALWAYS_AUTHENTICATE});
  } else {
    set(true, {CKA_VERIFY});
    set(false, {CKA_ENCRYPT, CKA_VERIFY_RECOVER, CKA_WRAP, CKA_ENCAPSULATE, CKA_TRUSTED});
  }
  const View raw = key.public_key.bytes();
  const bool ecdsa = key_type.family == formats::kEcdsa;
  if (ecdsa || key_type.family == formats::kEd25519) {
    attributes[CKA_EC_PARAMS] = plugin::OidElement(ecdsa ? key_type.curve : key_type.oid);
    if (!is_private) {
      attributes[CKA_EC_POINT] =
          ecdsa ? plugin::Element(plugin::Tag::kOctetString, raw) : ToBytes(raw);
    }
    return attributes;
  }
  if (!is_private) attributes[CKA_VALUE] = ToBytes(raw);
  if (key_type.family == formats::kHss) {
    AddLevels(key, is_private, attributes);
  } else {
    attributes[CKA_PARAMETER_SET] = Number(ParameterSetOf(key));
  }
  return attributes;
}

}  // namespace

Object::Object(plugin::HeldKey key, std::string_view label, bool is_private)
    : key_(std::move(key)),
      is_private_(is_private),
      attributes_(AttributesOf(key_, label, is_private)) {}

size_t Object::signature_size() const {
  const plugin::PublicKey& key = key_.public_key;
  return key.type().family == formats::kEcdsa ? 2 * key.companion()->secret_size
                                              : key_.signature_size;
}

ck_rv_t Object::ValueOf(ck_attribute_type_t type, plugin::Helper& helper, Bytes& value) const {
  if (const auto found = attributes_.find(type); found != attributes_.end()) {
    value = found->second;
    return CKR_OK;
  }
  if (type == CKA_VALUE && is_private_) return CKR_ATTRIBUTE_SENSITIVE;
  if (type != CKA_HSS_KEYS_REMAINING || !is_private_ ||
      key_.public_key.type().family != formats::kHss)
    return CKR_ATTRIBUTE_TYPE_INVALID;
  auto remaining = key_.Remaining(helper);
  if (!remaining.ok())
    return Report(remaining.failure()) == CKR_FUNCTION_REJECTED ? CKR_ATTRIBUTE_SENSITIVE
                                                                : CKR_DEVICE_ERROR;
  value = Number(std::min<uint64_t>(remaining->value_or(UINT32_MAX), UINT32_MAX));
  return CKR_OK;
}

bool Object::Matches(std::span<const ck_attribute> wanted, plugin::Helper& helper) const {
  return std::ranges::all_of(wanted, [&](const ck_attribute& attribute) {
    Bytes value;
    return ValueOf(attribute.type, helper, value) == CKR_OK && Equal(value, ValueIn(attribute));
  });
}

// Section 5.7.5: one attribute's failure does not stop the others.
ck_rv_t Object::Read(std::span<ck_attribute> asked, plugin::Helper& helper) const {
  ck_rv_t result = CKR_OK;
  for (ck_attribute& attribute : asked) {
    Bytes value;
    ck_rv_t outcome = ValueOf(attribute.type, helper, value);
    if (outcome == CKR_OK)
      outcome =
          GiveList<uint8_t>(value, static_cast<uint8_t*>(attribute.value), &attribute.value_len);
    if (outcome == CKR_OK) continue;
    attribute.value_len = CK_UNAVAILABLE_INFORMATION;
    if (result != CKR_DEVICE_ERROR) result = outcome;
  }
  return result;
}

}  // namespace leafkeep::pkcs11
