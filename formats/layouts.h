// One reader for each program's private-key layout. Only private_key.cc calls them.

#ifndef LEAFKEEP_FORMATS_LAYOUTS_H_
#define LEAFKEEP_FORMATS_LAYOUTS_H_

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

#include "formats/identifiers.h"
#include "formats/private_key.h"

namespace leafkeep::formats {

struct KeySource {
  // The algorithm of a file that names `set`. Fails if it names none, or not the user's.
  absl::StatusOr<const Algorithm*> Settle(const std::optional<std::string>& set) const;
  // The error for a file that does not have the format's layout.
  absl::Status Malformed(std::string_view why) const;

  const Registry& registry;
  std::string_view format;
  const Algorithm* named;  // By the user; may be null.
  View bytes;              // Of PKCS #8, what the `privateKey` field holds.
  Identifier identifier;   // Empty without PKCS #8.
  View public_key;         // From a file of its own, unchecked. May be empty.
};

absl::Status NoLeafLeft();
Secret JoinSecret(std::initializer_list<View> parts);

// In xmss_layouts.cc.
absl::StatusOr<PrivateKey> ReadXmssReference(const KeySource& source);
absl::StatusOr<PrivateKey> ReadWolfBootXmss(const KeySource& source);
absl::StatusOr<PrivateKey> ReadBotanXmss(const KeySource& source);
absl::StatusOr<PrivateKey> ReadBouncyCastleXmss(const KeySource& source);

// In lms_layouts.cc.
inline constexpr size_t kHashSigsSize = 64;
absl::StatusOr<PrivateKey> ReadHashSigs(const KeySource& source);
absl::StatusOr<PrivateKey> ReadPyhsslms(const KeySource& source);
absl::StatusOr<PrivateKey> ReadImgtool(const KeySource& source);
absl::StatusOr<PrivateKey> ReadWolfBootLms(const KeySource& source);
absl::StatusOr<PrivateKey> ReadBotanHss(const KeySource& source);
absl::StatusOr<PrivateKey> ReadBouncyCastleHss(const KeySource& source);

}  // namespace leafkeep::formats

#endif  // LEAFKEEP_FORMATS_LAYOUTS_H_
