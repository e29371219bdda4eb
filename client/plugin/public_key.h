// A public key under its standard identifier, and verifying with it in this process.

#ifndef LEAFKEEP_CLIENT_PLUGIN_PUBLIC_KEY_H_
#define LEAFKEEP_CLIENT_PLUGIN_PUBLIC_KEY_H_

#include <optional>
#include <string>

#include "core/bytes.h"
#include "formats/identifiers.h"

namespace leafkeep::plugin {

using formats::kStandardTypeCount;
using formats::StandardType;
using formats::StandardTypeAt;

// SEQUENCE { OID }, for keys and signatures alike.
Bytes IdentifierOf(const StandardType& type);

class PublicKey {
 public:
  // Each gives nothing unless the input is a key of `type`.
  static std::optional<PublicKey> FromBytes(const StandardType& type, View bytes);
  static std::optional<PublicKey> FromInfo(const StandardType& type, View der);

  bool operator==(const PublicKey& other) const {
    return type_ == other.type_ && bytes_ == other.bytes_;
  }

  const StandardType& type() const { return *type_; }
  View bytes() const { return bytes_; }
  // An HSS key shows only its top level. These two take the others to be alike.
  const std::string& set() const { return set_; }
  size_t signature_size() const { return signature_size_; }
  size_t hash_size() const;

  Bytes ToInfo() const;  // A SubjectPublicKeyInfo, in DER.

  bool TakesContext(View context) const;
  bool Verify(View context, View message, View signature) const;

 private:
  PublicKey() = default;

  const StandardType* type_ = nullptr;
  Bytes bytes_;
  std::string set_;
  size_t signature_size_ = 0;
};

}  // namespace leafkeep::plugin

#endif  // LEAFKEEP_CLIENT_PLUGIN_PUBLIC_KEY_H_
