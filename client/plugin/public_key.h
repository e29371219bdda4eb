// A public key under its standard identifier, and verifying with it.

#ifndef LEAFKEEP_CLIENT_PLUGIN_PUBLIC_KEY_H_
#define LEAFKEEP_CLIENT_PLUGIN_PUBLIC_KEY_H_

#include <optional>
#include <string>
#include <string_view>

#include "client/plugin/helper.h"
#include "core/bytes.h"
#include "formats/identifiers.h"

namespace leafkeep::plugin {

using formats::kStandardTypeCount;
using formats::StandardType;
using formats::StandardTypeAt;

// Each is a SEQUENCE with an OID. They differ only for ECDSA.
Bytes SignatureIdentifierOf(const StandardType& type);
Bytes KeyIdentifierOf(const StandardType& type);

// How a message is signed, beside the key.
struct Mode {
  Bytes context;
  std::string_view prehash;  // A literal. If it is set, the message is that digest.
  bool fixed_width = false;
};

class PublicKey {
 public:
  // Each gives nothing unless the input is a key of `type`. `der` must be short.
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
  size_t security_bits() const;
  const companions::Set* companion() const { return companions::SetNamed(set_); }

  Bytes ToInfo() const;  // A SubjectPublicKeyInfo, in DER.

  bool TakesContext(View context) const;
  // A hash-based key verifies in this process. A companion needs OpenSSL, so `helper` does it.
  Outcome<bool> Verify(Helper& helper, const Mode& mode, View message, View signature) const;

 private:
  PublicKey() = default;

  const StandardType* type_ = nullptr;
  Bytes bytes_;
  std::string set_;
  size_t signature_size_ = 0;
};

}  // namespace leafkeep::plugin

#endif  // LEAFKEEP_CLIENT_PLUGIN_PUBLIC_KEY_H_
