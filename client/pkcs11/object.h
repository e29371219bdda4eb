// A key's two objects, and their attributes.

#ifndef LEAFKEEP_CLIENT_PKCS11_OBJECT_H_
#define LEAFKEEP_CLIENT_PKCS11_OBJECT_H_

#include <map>
#include <string>
#include <string_view>

#include "client/pkcs11/mechanisms.h"
#include "client/plugin/held_key.h"

namespace leafkeep::pkcs11 {

// Immutable.
class Object {
 public:
  Object(plugin::HeldKey key, std::string_view label, bool is_private);

  bool operator==(const Object& other) const { return attributes_ == other.attributes_; }

  const plugin::HeldKey& key() const { return key_; }
  size_t signature_size() const;  // Here ECDSA has its fixed width.
  bool is_private() const { return is_private_; }

  // These two ask the daemon for CKA_HSS_KEYS_REMAINING, and for nothing else.
  bool Matches(std::span<const ck_attribute> wanted, plugin::Helper& helper) const;
  ck_rv_t Read(std::span<ck_attribute> asked, plugin::Helper& helper) const;

 private:
  ck_rv_t ValueOf(ck_attribute_type_t type, plugin::Helper& helper, Bytes& value) const;

  const plugin::HeldKey key_;
  const bool is_private_;
  std::map<ck_attribute_type_t, Bytes> attributes_;
};

inline View ValueIn(const ck_attribute& attribute) {
  return {static_cast<const uint8_t*>(attribute.value), attribute.value_len};
}

}  // namespace leafkeep::pkcs11

#endif  // LEAFKEEP_CLIENT_PKCS11_OBJECT_H_
